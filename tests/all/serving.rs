//! The server: the same answers as the command, and only for its own page.

use std::{io::Write, net::TcpStream};

use serde_json::{Value, json};

use crate::support::{Folder, assert_says};

fn reading(token: &str) -> Option<Value> {
    Some(json!({
        "token": token,
        "kind": "torpor",
        "cells": {"creature": "rex", "level": "150", "rate": "3.05", "note": "<b>"},
    }))
}

#[test]
fn the_page_and_the_command_give_the_same_figures() {
    let folder = Folder::empty();
    let server = folder.serve("");
    for (query, line) in [
        (
            "tame?creature=rex&level=150&food=prime:5&food=meat&elixir=on&taming-speed=2",
            "tame rex 150 --food prime:5 --food meat --elixir --taming-speed 2",
        ),
        (
            "knockout?level=90&creature=argy&zone=head&interval=7&game=ase",
            "knockout argy 90 --zone head --interval 7 --game ase",
        ),
        (
            "damage?attacker=62&melee-damage=400&armor=25&single-player=true",
            "damage 62 --melee-damage 400 --armor 25 --single-player",
        ),
        ("suggest", "suggest"),
    ] {
        assert_eq!(
            server.json(&format!("GET /api/{query}"), None)["result"],
            folder.json(line)
        );
    }
    let (status, message) = server.send("GET /api/tame?creature=rex&level=0", &[], "");
    assert_eq!(
        (status, message.starts_with("a level can't be")),
        (400, true)
    );
}

#[test]
fn a_reading_sent_twice_is_stored_once_and_undo_takes_only_that_one() {
    let folder = Folder::empty();
    let server = folder.serve("");
    for token in ["a", "a", "b"] {
        server.json("POST /api/log", reading(token));
    }
    folder.ok("log torpor rex 5 --rate 0.83");
    server.json("POST /api/undo", Some(json!({"token": "a"})));
    let rows = folder.json("check")["rows"].clone();
    assert_eq!(
        [&rows[0]["observed"], &rows[1]["observed"], &rows[2]],
        [&json!(3.05), &json!(0.83), &Value::Null]
    );
}

#[test]
fn edits_made_while_it_runs_are_picked_up() {
    let folder = Folder::empty();
    let server = folder.serve("");
    let torpor =
        || server.json("GET /api/tame?creature=rex&level=1", None)["result"]["max_torpor"].clone();
    assert_eq!(torpor(), 1550.0);
    folder.write("custom.toml", "[[creature]]\nname = 'Rex'\ntorpor = 10");
    assert_eq!(torpor(), 10.0);
}

#[test]
fn other_sites_paths_and_huge_bodies_are_turned_away() {
    let folder = Folder::started();
    let server = folder.serve("");
    let (body, as_json) = (
        reading("a").unwrap().to_string(),
        "Content-Type: application/json",
    );
    let rebound = format!("Host: elsewhere.example:{}", server.port);
    for header in [
        &rebound,
        "Origin: http://elsewhere.example",
        "Origin: null",
        "Origin: http://127.0.0.1:1",
        "Sec-Fetch-Site: same-site",
    ] {
        assert_eq!(
            server.send("POST /api/log", &[header, as_json], &body).0,
            403,
            "{header}"
        );
        assert_eq!(
            server.send("GET /api/choices", &[header], "").0,
            403,
            "{header}"
        );
    }
    assert_eq!(
        server
            .send("POST /api/log", &["Content-Type: text/plain"], &body)
            .0,
        415
    );
    assert_eq!(
        server
            .send("POST /api/log", &[as_json], &" ".repeat(66_000))
            .0,
        413
    );
    assert!(!folder.path("measurements/logged-torpor.csv").exists());
    for path in [
        "/measurements/torpor.csv",
        "/../Cargo.toml",
        "/report/../measurements/torpor.csv",
    ] {
        assert_eq!(server.send(&format!("GET {path}"), &[], "").0, 404);
    }
    let (status, message) = server.send(
        "GET /api/tame?creature=rex&level=1&constants=measurements/torpor.csv",
        &[],
        "",
    );
    assert_eq!(status, 400);
    assert_says(message, &["unknown field `constants`"]);
}

#[test]
fn on_a_network_every_request_needs_the_token() {
    let folder = Folder::empty();
    let server = folder.serve("--lan");
    let token = server.address.split_once("?token=").unwrap().1;
    for path in [
        "/",
        "/main.js",
        "/api/choices",
        "/?token=",
        "/?token=00000000000000000000000000000000",
    ] {
        assert_eq!(
            server.send(&format!("GET {path}"), &[], "").0,
            403,
            "{path}"
        );
    }
    assert_eq!(server.send(&format!("GET /?token={token}"), &[], "").0, 200);
    assert_eq!(
        server
            .send(
                "GET /api/choices",
                &[&format!("Cookie: a=b; tamefit-{}={token}", server.port)],
                ""
            )
            .0,
        200
    );
}

#[test]
fn stalled_clients_hold_up_no_one() {
    let folder = Folder::empty();
    let server = folder.serve("");
    let half = format!(
        "POST /api/log HTTP/1.1\r\nHost: 127.0.0.1:{}\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\
            \r\n{{",
        server.port
    );
    let stall = |length: usize| {
        let mut stream = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
        stream
            .write_all(&half.as_bytes()[..length])
            .map(|()| stream)
            .unwrap()
    };
    let _stalled: Vec<_> = (0..20)
        .flat_map(|_| [stall(10), stall(half.len())])
        .collect();
    server.json("POST /api/log", reading("a"));
}

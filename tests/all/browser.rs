//! The page, used in headless Chromium through `chromedriver`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{thread, time::Duration};

use serde_json::{Value, json};

use crate::support::{Folder, Server, assert_says};

struct Browser {
    driver: Server,
    session: String,
}

impl Browser {
    fn open(address: &str) -> Self {
        let mut process = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut said = BufReader::new(process.stdout.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        let port = said
            .find_map(|line| {
                line.split_once("successfully on port ")?
                    .1
                    .trim_end_matches('.')
                    .parse()
                    .ok()
            })
            .unwrap();
        let driver = Server {
            process,
            address: String::new(),
            port,
        };
        let mut flags = vec![
            "--headless",
            "--window-size=1280,1400",
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
        ];
        // Chromium won't start as root with its sandbox on.
        flags.extend(
            Command::new("id")
                .arg("-u")
                .output()
                .is_ok_and(|user| user.stdout == b"0\n")
                .then_some("--no-sandbox"),
        );
        let options = json!({
            "capabilities": {"alwaysMatch": {"timeouts": {"implicit": 10_000}, "goog:chromeOptions": {"args": flags}}},
        });
        let session = driver.json("POST /session", Some(options))["value"]["sessionId"]
            .as_str()
            .unwrap()
            .to_owned();
        let browser = Self { driver, session };
        browser.call("url", json!({"url": address}));
        browser
    }

    #[track_caller]
    fn call(&self, command: &str, body: Value) -> Value {
        self.driver.json(
            &format!("POST /session/{}/{command}", self.session),
            Some(body),
        )["value"]
            .take()
    }

    fn script(&self, script: &str) -> Value {
        self.call("execute/sync", json!({"script": script, "args": []}))
    }

    #[track_caller]
    fn on(&self, selector: &str, command: &str, body: Value) {
        let found = self.call(
            "element",
            json!({"using": "css selector", "value": selector}),
        );
        self.call(
            &format!(
                "element/{}/{command}",
                found
                    .as_object()
                    .unwrap()
                    .values()
                    .next()
                    .unwrap()
                    .as_str()
                    .unwrap()
            ),
            body,
        );
    }

    #[track_caller]
    fn click(&self, selector: &str) {
        self.on(selector, "click", json!({}));
    }

    #[track_caller]
    fn fill(&self, selector: &str, text: &str) {
        self.on(selector, "clear", json!({}));
        self.on(selector, "value", json!({"text": text}));
    }

    /// Waits until the page or its title shows `text`.
    #[track_caller]
    fn shows(&self, text: &str) {
        let shown = || {
            self.script("return document.title + ' ' + document.body.innerText")
                .as_str()
                .unwrap()
                .to_owned()
        };
        (0..200)
            .take_while(|_| !shown().contains(text))
            .for_each(|_| thread::sleep(Duration::from_millis(50)));
        assert_says(shown(), &[text]);
    }

    /// Stops the page's clock at so many seconds past a fixed moment, until the next reload.
    fn set_clock(&self, seconds: f64) {
        self.script(&format!("Date.now = () => 1e12 + {seconds} * 1000"));
    }

    fn time_a_lap(&self, level: u32, start: &str, end: &str) {
        self.fill("[name=level]", &level.to_string());
        for seconds in [0.0, 300.0] {
            self.set_clock(seconds);
            self.click("#press");
        }
        self.fill("#presses li:first-child input", start);
        self.fill("#presses li:last-child input", end);
        self.click("#lap-actions .primary");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.driver
            .send(&format!("DELETE /session/{}", self.session), &[], "");
    }
}

#[test]
#[ignore = "needs chromedriver"]
fn timed_readings_reach_the_csv_and_a_refit_changes_the_calculator() {
    let folder = Folder::started();
    let server = folder.serve("");
    let browser = Browser::open(&server.address);
    browser.shows("wakes in 1h 24m");
    browser.click("header a[href='#measure']");
    browser.shows("Drop if pool");
    // Simulated readings from the published curve.
    browser.time_a_lap(150, "15000", "14249.5");
    browser.shows("Logged in measurements/logged-torpor.csv, line 2");
    browser.click("#finish");
    for (level, start, end, line) in [
        (5, "1900", "1653", "line 3"),
        (150, "14000", "13249.9", "line 4"),
        (5, "1800", "1552.9", "line 5"),
    ] {
        browser.time_a_lap(level, start, end);
        browser.shows(line);
        browser.click("#finish");
    }
    assert_says(
        folder.read("measurements/logged-torpor.csv"),
        &["asa,Rex,150,15000,14249.5,300,"],
    );

    browser.click("header a[href='#fit']");
    browser.click("#refit");
    browser.shows("ASA torpor follows the published curve");
    browser.click("header a[href='#tame']");
    browser.fill("[name=level]", "150");
    browser.shows("wakes in 1h 42m");
    assert_says(
        browser.script("return location.search"),
        &["creature=Rex&level=150"],
    );
}

#[test]
#[ignore = "needs chromedriver"]
fn a_dosed_timer_runs_across_a_reload_to_its_alarm_and_a_correction_is_logged() {
    let folder = Folder::empty();
    let server = folder.serve("");
    // A level 1 Spino has 850 torpor, and loses 2.1333 a second: 6:38 in all.
    let browser = Browser::open(&format!("{}?creature=spino&level=1", server.address));
    browser.shows("Spino, level 1");
    browser.set_clock(0.0);
    browser.click("#start-timer");
    browser.shows("6:38");
    browser.set_clock(100.0);
    browser.click(".doses button");
    browser.shows("5:26");

    browser.call("refresh", json!({}));
    browser.set_clock(200.0);
    browser.shows("3:46");
    assert_eq!(browser.script("return document.title"), "tamefit");
    browser.set_clock(370.0);
    browser.shows("⏰ Spino 1 is waking");

    browser.fill(".timer [name=torpor]", "168\n");
    browser.shows("168.0 of 850.0");
    browser.click(".offer button");
    browser.shows("Logged in");
    assert_says(
        folder.read("measurements/logged-torpor.csv"),
        &["asa,Spino,1,,,,2,"],
    );
}

#[test]
#[ignore = "needs chromedriver"]
fn a_reading_waits_out_a_fault_and_its_note_stays_text() {
    const NOTE: &str = "<script>document.title='run'</script><img src=x>";
    let folder = Folder::started();
    let server = folder.serve("");
    let browser = Browser::open(&format!("{}#feeding", server.address));
    browser.shows("Effectiveness %");
    folder.write("custom.toml", "half typed");
    for (name, text) in [
        ("food", "prime"),
        ("effectiveness", "91.6"),
        ("note", &format!("{NOTE}\n")),
    ] {
        browser.fill(&format!("[data-kind=feeding] [name={name}]"), text);
    }
    browser.shows("Not saved yet");
    browser.call("refresh", json!({}));
    folder.write("custom.toml", "");
    browser.shows("Logged in");
    browser.shows(NOTE);
    assert_eq!(
        folder
            .read("measurements/logged-feeding.csv")
            .lines()
            .count(),
        2
    );

    folder.ok("fit");
    browser.call("url", json!({"url": format!("{}report", server.address)}));
    browser.click("#rows summary");
    browser.shows(NOTE);
    assert_eq!(
        browser.script("return document.querySelectorAll('script, img').length"),
        0
    );
}

#[test]
#[ignore = "needs chromedriver"]
fn a_run_keeps_its_creature_and_an_undone_lap_stays_out() {
    let folder = Folder::empty();
    let server = folder.serve("");
    let browser = Browser::open(&format!("{}#measure", server.address));
    browser.shows("Drop if pool");
    browser.time_a_lap(150, "15000", "14086.3");
    browser.shows("Logged in");
    browser.click("#rows button");
    browser.set_clock(400.0);
    browser.click("#press");
    browser.fill("[name=creature]", "giga");
    browser.fill("#presses li:last-child input", "13781.7\n");
    browser.shows("Logged in");
    let rows = folder.read("measurements/logged-torpor.csv");
    assert!(
        rows.lines().count() == 2 && rows.contains("Rex,150,14086.3,13781.7,100,"),
        "{rows}"
    );
}

#[test]
#[ignore = "needs chromedriver"]
fn a_shared_address_wins_over_remembered_rates_and_a_dose_waits_out_a_fault() {
    let folder = Folder::empty();
    folder.ok("remember --torpor-drain 2");
    let server = folder.serve("");
    let browser = Browser::open(&format!(
        "{}?creature=spino&level=1&game=asa",
        server.address
    ));
    browser.shows("wakes in 6m 38s");
    browser.set_clock(0.0);
    browser.click("#start-timer");
    browser.shows("6:38");
    folder.write("custom.toml", "half typed");
    browser.set_clock(100.0);
    browser.click(".doses button");
    browser.shows("Not counted yet");
    folder.write("custom.toml", "");
    browser.shows("5:26");
    browser.fill(".timer [name=torpor]", "9999\n");
    browser.shows("above this Spino's maximum");
    browser.shows("5:26");
}

//! Adding rows, and never losing or damaging one.

use std::{fs, process::Stdio};

use tamefit::workspace::Workspace;

use crate::support::{CATALOGS, Folder, assert_near, assert_says};

const LAP: &str = "log torpor rex 150 --torpor-start 15000 --torpor-end 14634.5";
const FILE: &str = "measurements/logged-torpor.csv";

fn rows(folder: &Folder) -> usize {
    folder.json("check")["rows"].as_array().unwrap().len()
}

#[test]
fn a_row_is_stamped_and_answered_with_its_prediction() {
    let folder = Folder::empty();
    folder.ok("remember --game ase --torpor-drain 2");
    assert_near(
        &folder.json(&format!("{LAP} --seconds 1:13"))["rows"][0]["predicted"],
        2.0 * 2.5016,
        1e-3,
    );
    assert_says(
        folder.read(FILE),
        &["\nase,Rex,150,15000,14634.5,73,,,,2,,,20"],
    );
    folder.ok("remember --forget");
    assert_near(
        &folder.json("check")["rows"][0]["predicted"],
        2.0 * 2.5016,
        1e-3,
    );
}

#[test]
fn every_kind_can_be_logged() {
    let folder = Folder::empty();
    folder.ok("log hunger rex 150 --food-start 9000 --food-end 8950 --seconds 2m");
    folder.ok("log knockout rex 150 --weapon xbow --hits 98");
    folder.ok("log feeding rex 150 --food prime:5 --food meat:115 --effectiveness 57.8%");
    assert_says(
        folder.read("measurements/logged-feeding.csv"),
        &["Raw Prime Meat:5 + Raw Meat:115,57.8,,120,yes"],
    );
    folder.ok("check --max-error 0.1");
}

#[test]
fn the_impossible_is_refused_and_a_likely_slip_is_named() {
    let folder = Folder::empty();
    for (line, cause) in [
        (
            "log torpor rex 150 --torpor-start 100 --torpor-end 200 --seconds 9",
            "torpor rose",
        ),
        (
            "log torpor rex 1 --torpor-start 2000 --torpor-end 200 --seconds 9",
            "above the maximum",
        ),
        (
            "log torpor rex 150 --rate 3 --hits 2",
            "a torpor row has no hits",
        ),
        (
            "log torpor rex 150 --rate 3 --date 2999-01-01",
            "in the future",
        ),
        (
            "log feeding rex 150 --food meat --effectiveness 90 --bonus-levels 80",
            "more than half",
        ),
        (LAP, "also needs --seconds"),
    ] {
        assert_says(folder.refusal(line), &[cause]);
    }
    assert!(!folder.path("measurements").exists());
    assert_says(
        folder.ok(&format!("{LAP} --seconds 1200")),
        &["looks like a slip", "10 times too long"],
    );
    assert!(!folder.ok(&format!("{LAP} --seconds 120")).contains("slip"));
}

#[test]
fn undo_takes_back_the_last_rows_in_turn_and_no_others() {
    let folder = Folder::started();
    folder.ok(&format!("{LAP} --seconds 120"));
    let before = folder.read(FILE);
    folder.ok(&format!("{LAP} --seconds 121 --note \"two\nlines\""));
    folder.ok("log knockout rex 150 --weapon bow --hits 170");
    assert_says(folder.ok("log --undo"), &["logged-knockout.csv"]);
    folder.ok("log --undo");
    assert_eq!(folder.read(FILE), before);
    folder.write(FILE, before.replace(',', ";").replace('\n', "\r\n"));
    folder.ok("log --undo");
    assert_says(folder.refusal("log --undo"), &["no logged row"]);
    assert_eq!(rows(&folder), 22);
}

#[test]
fn a_file_that_a_spreadsheet_saved_keeps_its_bytes() {
    let resaves: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace(',', ";").replace('.', ",").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            text.lines()
                .map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\r\n")
                .collect::<String>()
                .into()
        },
        |text| text.trim_end().into(),
    ];
    for resave in resaves {
        let folder = Folder::empty();
        folder.ok(&format!("{LAP} --seconds 120"));
        let saved = resave(&folder.read(FILE));
        folder.write(FILE, &saved);
        folder.ok(&format!("{LAP} --seconds 120.5"));
        assert!(fs::read(folder.path(FILE)).unwrap().starts_with(&saved));
        assert_eq!(rows(&folder), 2);
    }
}

#[test]
fn fifty_at_once_give_fifty_whole_rows() {
    let folder = Folder::empty();
    let start = |number| {
        folder
            .command(&format!("{LAP} --seconds {}", 100 + number))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let running: Vec<_> = (0..50).map(start).collect();
    assert!(
        running
            .into_iter()
            .all(|mut process| process.wait().unwrap().success())
    );
    assert_eq!(rows(&folder), 50);
}

#[test]
#[cfg(unix)]
fn a_write_that_is_cut_short_leaves_no_half_row() {
    let folder = Folder::empty();
    folder.ok(&format!("{LAP} --seconds 120"));
    let before = folder.read(FILE);
    let script = format!(
        "ulimit -f 1; exec \"$0\" {LAP} --seconds 121 --note {}",
        "x".repeat(5000)
    );
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", &script, env!("CARGO_BIN_EXE_tamefit")])
        .current_dir(folder.path(""));
    assert!(!limited.output().unwrap().status.success());
    assert_eq!((folder.read(FILE), rows(&folder)), (before, 1));
}

#[test]
fn a_note_is_no_formula_and_reads_back_as_typed() {
    let (folder, notes) = (
        Folder::empty(),
        [
            "=1+1",
            "+1",
            "-1",
            "-",
            "@SUM(A1)",
            "'=quoted",
            "'plain",
            "a, \"b\"; é",
        ],
    );
    for note in notes {
        assert!(
            folder
                .command(&format!("{LAP} --seconds 120 --note"))
                .arg(note)
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let stored = csv::Reader::from_path(folder.path(FILE))
        .unwrap()
        .into_records()
        .map(Result::unwrap);
    stored.for_each(|record| {
        assert!(
            record
                .iter()
                .all(|cell| !cell.starts_with(['=', '+', '-', '@']))
        )
    });
    let rows = Workspace::open(folder.path(""))
        .unwrap()
        .rows(&Default::default(), &CATALOGS)
        .unwrap();
    assert_eq!(
        rows.torpor
            .iter()
            .map(|row| &*row.details.as_ref().unwrap().note)
            .collect::<Vec<_>>(),
        notes
    );
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs util-linux's script for a terminal"]
fn the_stopwatch_keeps_its_laps_through_an_undo_and_ctrl_c() {
    use std::io::{BufRead, BufReader, Write};

    let (folder, mut terminal) = (Folder::empty(), std::process::Command::new("script"));
    let command = format!("exec '{}' log torpor", env!("CARGO_BIN_EXE_tamefit"));
    terminal
        .args(["-qc", &command, "/dev/null"])
        .current_dir(folder.path(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut terminal = terminal.spawn().unwrap();
    let (mut keys, mut screen) = (
        terminal.stdin.take().unwrap(),
        BufReader::new(terminal.stdout.take().unwrap()),
    );
    let lap = ("q finishes):", "\n");
    let setting_up = [
        ("creature:", "rexx\n"),
        ("creature:", "rex\n"),
        ("level:", "150\n"),
        ("start:", "\n"),
        ("moment:", "15000\n"),
    ];
    let timing = [
        lap,
        ("lap):", "1490\n"),
        ("finishes):", "u\n"),
        lap,
        ("lap):", "14900\n"),
        lap,
        ("lap):", "14800\n"),
        lap,
        ("lap):", "\x03"),
    ];
    for (prompt, answer) in setting_up.into_iter().chain(timing) {
        let mut shown = Vec::new();
        while !shown.ends_with(prompt.as_bytes()) {
            assert!(
                screen.read_until(b':', &mut shown).unwrap() > 0,
                "{}",
                String::from_utf8_lossy(&shown)
            );
        }
        std::thread::sleep(std::time::Duration::from_millis(30));
        keys.write_all(answer.as_bytes()).unwrap();
    }
    terminal.wait().unwrap();
    assert_says(
        folder.read(FILE),
        &["Rex,150,15000,14900,", "Rex,150,14900,14800,"],
    );
    assert_eq!(rows(&folder), 2);
}

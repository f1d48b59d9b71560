//! Tables as people really save and type them.

use std::fs;

use tamefit::measurement::Measurements;

use crate::support::{CATALOGS, Folder, assert_near, assert_says, in_repository};

const HEADER: &str = "creature,level,torpor_start,torpor_end,seconds";
const CLEAN: &str = "creature,level,torpor_start,torpor_end,seconds\nRex,150,15000,14746,83.4\nRaptor,5,200.5,180,60\n";

fn fingerprints(rows: &Measurements) -> Vec<u64> {
    rows.torpor.iter().map(|row| row.fingerprint).collect()
}

fn read(text: &str) -> Measurements<'static> {
    Measurements::parse("t.csv", text, &CATALOGS).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn refusal(text: &str) -> String {
    Measurements::parse("t.csv", text, &CATALOGS)
        .expect_err(text)
        .to_string()
}

#[test]
fn every_usual_way_of_writing_a_table_reads_the_same() {
    let variants = [
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', ";").replace('.', ",").replace("15000", "15.000").replace("14746", "14 746,0"),
        CLEAN.replace("15000", "\"15,000\"").replace("14746", "\"14,746.0\""),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().to_uppercase(),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("Creature, level and torpor\n\n{}", CLEAN.replace('\n', "\n\n,,,,\n")),
        CLEAN.lines().map(|line| format!(",{},,\n", line.replace(',', " , "))).collect(),
        CLEAN.replace(HEADER, "Dino,Lvl,\"Torpor\nStart\",TorporEnd,Time (s)"),
        CLEAN.replace("Raptor", &format!("{HEADER}\n# another day\nraptor")),
        CLEAN.replace("83.4", "1:23.4").replace(",60", ",0:01:00"),
        CLEAN.replace("83.4", "1m23.4s").replace(",60", ",1 min"),
        "seconds,name,torpor_end,level,creature,torpor_start\n83.4,Tiny,14746,150,t-rex,15000\n60,,180,5,Raptor,200.5"
            .to_owned(),
    ];
    let expected = read(CLEAN);
    assert_near(
        expected.torpor.iter().next().unwrap().reading.per_second,
        254.0 / 83.4,
        1e-12,
    );
    for variant in variants {
        assert_eq!(
            fingerprints(&read(&variant)),
            fingerprints(&expected),
            "{variant}"
        );
    }
}

#[test]
fn encodings_and_spreadsheets_read_the_same_and_leftovers_are_passed_over() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let latin_note = [
        CLEAN
            .replace("seconds", "seconds,note")
            .trim_end()
            .as_bytes(),
        b",caf\xe9",
    ]
    .concat();
    let sheet = |name: &str| fs::read(in_repository("tests/fixtures").join(name)).unwrap();
    let files = [
        ("a.csv", utf16),
        ("a.CSV", format!("\u{feff}{CLEAN}").into()),
        ("a.csv", latin_note),
        ("a.xlsx", sheet("simulated.xlsx")),
        ("a.ods", sheet("simulated.ods")),
    ];
    for (name, bytes) in files {
        let folder = Folder::empty();
        folder.write(&format!("measurements/{name}"), bytes);
        ["~$a.xlsx", ".~lock.a.csv#", "a.csv.bak", "README.md"]
            .iter()
            .for_each(|name| folder.write(&format!("measurements/{name}"), "junk"));
        let rows = &folder.json("check")["rows"];
        assert_near(&rows[0]["observed"], 254.0 / 83.4, 1e-12);
        assert_near(&rows[1]["observed"], 20.5 / 60.0, 1e-12);
        if name == "a.xlsx" {
            assert_eq!(
                (&rows[0]["line"], &rows[2]["observed"]),
                (&5.into(), &91.6.into())
            );
        }
    }
}

#[test]
fn every_bad_row_is_reported_at_its_true_line_and_nothing_is_written() {
    let rows = [
        "Rexx,150,100,90,10",
        "",
        "Rex,0,100,90,10",
        "Rex,150,90,100,10",
        "Rex,1,9999,90,10",
        "Rex,150,100,90,soon",
        "Rex,150,NaN,90,1",
    ];
    let folder = Folder::with_rows(&format!("{HEADER}\r\n{}", rows.join("\r\n")));
    let expected = [
        ":2: there is no ASA creature",
        ":4: level can't be",
        ":5: torpor rose",
        ":6: torpor_start 9999 is above",
        ":7: seconds",
        ":8: torpor_start",
    ];
    assert_says(folder.refusal("fit"), &expected);
    assert!(!folder.path("constants.toml").exists() && !folder.path("reports").exists());
}

#[test]
fn line_numbers_hold_deep_into_a_long_file() {
    let long = format!(
        "{HEADER}\n{}Rex,150,1,2,3\n",
        "Rex,150,15000,14746,83.4\r\n\n".repeat(60_000)
    );
    assert!(refusal(&long).starts_with("t.csv:120002: torpor rose"));
}

#[test]
fn what_is_ambiguous_or_would_lose_rows_is_named() {
    let feeding = |row: &str| format!("game,creature,level,food,count,effectiveness,date\n{row}");
    for (table, cause) in [
        (
            "creature;level;rate\nGiga;150;1,550".to_owned(),
            "\"1,550\" is ambiguous",
        ),
        (
            format!("{HEADER}\nRex,150,\"1,550\",1000,60"),
            "\"1,550\" is ambiguous",
        ),
        (
            format!("{HEADER}\nRex,150,1550,5,1000,60"),
            "6 cells, but the header has 5",
        ),
        (
            format!("{HEADER},note\nRex,150,900,800,60,\"big\nRex,150,900,800,60,"),
            "quote opens here",
        ),
        (
            format!("{HEADER},torpor_drian\nRex,150,900,800,60,2"),
            "\"torpor_drian\" looks like a misspelt torpor_drain",
        ),
        (
            HEADER.replace("seconds", "secnds"),
            "Rename \"secnds\" to seconds",
        ),
        (HEADER.replace("seconds", "time (min)"), "no column seconds"),
        (
            format!("{HEADER},note\nRex,150,900,800,60,{}", "x".repeat(30_000)),
            "longer than the limit",
        ),
        ("Rex,150,900,800,60".to_owned(), "no header"),
        (feeding("asa,Rex,150,meat,3,0.986,"), "Write 98.6"),
        (feeding("asa,Rex,150,meat,9999999,98,"), "count can't be"),
        (
            feeding("asa,Rex,150,meat:2 + prime:2,3,98,"),
            "count is 3, but food lists 4",
        ),
        (
            feeding("ase,Rex,150,meat,3,98,03/10/2020"),
            "is ambiguous: a patch",
        ),
        (feeding("ase,Rex,150,meat,3,98,2020-08-15"), "patch 313.5"),
        (feeding("ase,Rex,150,meat,3,98,2020-13-45"), "not a date"),
        (
            "creature,level,weapon,hits,weapon_damage\nRex,150,bow,9,2".to_owned(),
            "Write 200",
        ),
    ] {
        assert_says(refusal(&table), &["t.csv:", cause]);
    }
}

#[test]
fn the_date_sets_the_hidden_multiplier_however_it_is_spelt() {
    let spellings = [
        ("2016-12-22", 1.0),
        ("23.12.2016", 2.0),
        ("3/26/2018", 2.0),
        ("03/04/18", 2.0),
        ("26 Mar 2018", 2.0),
        ("March 26th, 2018", 2.0),
    ];
    for (date, hidden) in spellings.into_iter().chain([
        ("2018-03-26T10:00:00Z", 2.0),
        ("43185", 2.0),
        ("Feb 2016", 1.0),
        ("20210101", 4.0),
        ("", 4.0),
    ]) {
        let rows = read(&format!(
            "game;creature;level;food;effectiveness;date\nase;Rex;150;kibble;98,6%;{date}"
        ));
        let reading = &rows.feeding.iter().next().unwrap().reading;
        assert_eq!(
            (reading.rates.hidden_multiplier.get(), reading.effectiveness),
            (hidden, Some(98.6)),
            "{date}"
        );
    }
}

#[test]
fn a_pasted_row_counts_once_in_its_own_file_or_another() {
    let folder = Folder::with_rows(&format!("{CLEAN}Raptor,5,200.5,180,60\n"));
    folder.write(
        "measurements/z copy.csv",
        CLEAN.replace(',', ";") + "Rex;5;1000;900;100",
    );
    let expected = [
        "rows.csv:4: this row is also in this file",
        "z copy.csv:2: 2 rows",
        "also in measurements/rows.csv",
    ];
    assert_says(folder.run("check").err, &expected);
    assert_eq!(folder.json("check")["rows"].as_array().unwrap().len(), 3);
}

#[test]
fn two_real_readings_count_twice() {
    let count = |column: &str, [first, second]: [&str; 2]| {
        let table = format!(
            "creature,level,weapon,hits,{column}\nRex,150,bow,172,{first}\nRex,150,bow,172,{second}"
        );
        read(&table).knockout.len()
    };
    for label in ["run", "source", "id"] {
        assert_eq!(
            [["a", "b"], ["a", "a"], ["", "a"]].map(|cells| count(label, cells)),
            [2, 1, 1]
        );
    }
    assert_eq!(count("date", ["2026-03-26", "2026-03-27"]), 2);
    assert_eq!(count("date", ["2026-03-26", "26.03.2026"]), 1);

    let same_rate = "creature,level,torpor_start,torpor_end,seconds\nRex,150,15000,14970,10\nRex,150,15000,14100,300";
    assert_eq!(read(same_rate).torpor.len(), 2);
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let folder = Folder::with_rows("");
    fs::File::options()
        .write(true)
        .open(folder.path("measurements/rows.csv"))
        .unwrap()
        .set_len(300 << 20)
        .unwrap();
    assert_says(folder.refusal("fit"), &["rows.csv", "limit of 256 MiB"]);
}

#[test]
fn mangled_tables_never_panic() {
    use rand::RngExt;
    const PIECES: [&str; 14] = [
        ",", ";", "\"", "\n", "\r", "é", ":", "-", "e9", "0", ".", "%", " ", "+",
    ];
    let mut random = crate::simulated::Player::new(3).random;
    let tables = [
        CLEAN,
        "game,creature,level,food,count,effectiveness,seconds,date\nase,Rex,150,prime:2 + meat,3,98.6,6m,26 Mar 2018\n",
    ];
    let mut readable = 0;
    for round in 0..1500 {
        let mut text = tables[round % 2].to_owned();
        for _ in 0..random.random_range(1..4) {
            let at = text.floor_char_boundary(random.random_range(30..text.len()));
            text.insert_str(at, PIECES[random.random_range(0..PIECES.len())]);
        }
        if let Ok(rows) = Measurements::parse("t.csv", &text, &CATALOGS) {
            readable += 1;
            assert!(
                !tamefit::fit::fit(&rows).constants.to_toml().contains("nan"),
                "{text}"
            );
        }
    }
    assert!((50..1450).contains(&readable));
}

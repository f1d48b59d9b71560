//! Sheets as people keep them, other calculators' columns, and giving rows back.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, assert_says, in_repository};

fn with_case(name: &str) -> Folder {
    let folder = Folder::empty();
    folder.copy_in(
        in_repository("tests/fixtures/files").join(name),
        &format!("measurements/{name}"),
    );
    folder
}

fn column(folder: &Folder, line: &str, key: &str) -> Vec<Value> {
    folder.json(line)["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row[key].clone())
        .collect()
}

fn rates(table: &str) -> Vec<Value> {
    column(&Folder::with_rows(table), "check", "observed")
}

#[test]
fn what_would_be_misread_is_refused_with_its_cause() {
    for (name, phrase) in [
        ("typed-5-00.xlsx", ":2: seconds 5:00 is ambiguous"),
        (
            "server-rate-column.csv",
            "\"Server rate\" may hold a server's rate",
        ),
        (
            "uncached-formula.xlsx",
            ":2: torpor_drain is a formula that was saved with no value",
        ),
        (
            "month.xlsx",
            "a patch changed taming speed between 2016-12-01 and 2016-12-31",
        ),
        ("windows-1252.csv", "Windows-1252"),
        ("far-cell.xlsx", ":5000: creature is empty"),
        ("far-cell.ods", ":5003: creature is empty"),
        ("repeated-rows.ods", "unpacks to more than the limit"),
    ] {
        assert_says(with_case(name).refusal("check"), &[phrase]);
    }
    let total = Folder::with_rows("creature,level,rate\nRex,1,0.7\nTotal,1,0.7");
    assert_says(total.refusal("check"), &["\"Total\" starts a summary"]);
}

#[test]
fn cells_are_read_as_their_owner_sees_them() {
    for name in ["pct-pad.xlsx", "pct-two.xlsx", "pct-literal.xlsx"] {
        assert_eq!(column(&with_case(name), "check", "observed"), [70.0]);
    }
    assert_eq!(
        column(&with_case("commented-rows.csv"), "check", "line"),
        [2]
    );
    assert_eq!(
        rates("no,creature,level,rate\n#1,Rex,1,0.7\n# 2,Rex,2,0.8"),
        [0.7]
    );
    assert_eq!(
        column(&with_case("game-version-column.csv"), "check", "game"),
        ["ase"; 2]
    );
    for predicted in column(&with_case("merged.xlsx"), "check", "predicted") {
        assert_near(&predicted, 2.0 * 2.5016, 1e-3);
    }
    assert_says(
        with_case("hidden.xlsx").run("check").err,
        &["row 3 is hidden", "[old]: this sheet is hidden"],
    );
    let about_one = "check measurements/level-and-rate.csv --set creature=Spino --set game=ase";
    assert_eq!(
        column(&with_case("level-and-rate.csv"), about_one, "creature"),
        ["Spino"; 11]
    );
    assert_says(
        with_case("time-only-tame.csv").ok("check"),
        &["fits a taming speed of 1"],
    );
}

#[test]
fn an_ods_has_its_merges_percentages_times_and_hidden_rows_read() {
    let text = |text: &str| {
        format!(
            "<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let percent = "<table:table-cell office:value-type='percentage' office:value='0.552'><text:p>55%</text:p></table:table-cell>";
    let with_time = |stored: &str, shown: &str| {
        let header = ["game", "creature", "level", "food", "effectiveness", "time"]
            .map(text)
            .concat();
        let game = text("ase").replace(
            "office:value-type",
            "table:number-rows-spanned='2' office:value-type",
        );
        let rest = |level| {
            text("Rex<office:annotation><text:p>big</text:p></office:annotation>")
                + &text(level)
                + &text("Raw<text:s/>Meat")
                + percent
        };
        let time = format!(
            "<table:table-cell office:value-type='time' office:time-value='{stored}'><text:p>{shown}</text:p></table:table-cell>"
        );
        let content = format!(
            "<table:table table:name='S'><table:table-row>{header}</table:table-row><table:table-row>{game}{}{time}</table:table-row>\
             <table:table-row table:visibility='collapse'><table:covered-table-cell/>{}</table:table-row></table:table>",
            rest("150"),
            rest("149")
        );
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        archive
            .start_file("content.xml", zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
        let folder = Folder::empty();
        folder.write("measurements/a.ods", archive.finish().unwrap().into_inner());
        folder
    };
    let folder = with_time("PT04H20M00S", "04:20:00");
    assert_eq!(column(&folder, "check", "observed"), [55.2, 15_600.0, 55.2]);
    assert_eq!(column(&folder, "check", "game"), ["ase"; 3]);
    assert_says(folder.run("check").err, &["row 3 is hidden"]);
    assert_says(
        with_time("PT04H20M00S", "4:20").refusal("check"),
        &["4:20 is ambiguous"],
    );
}

#[test]
fn a_running_log_gives_laps_with_one_run_to_a_creature() {
    let [csv, xlsx] = ["running-log.csv", "running-log.xlsx"]
        .map(|name| column(&with_case(name), "check", "observed"));
    assert!(csv == xlsx && csv.len() == 32);
    assert_near(&csv[0], (14636.5 - 14496.9) / 56.0, 1e-9);
    let folder = with_case("running-log.csv");
    folder.ok("export measurements");
    let exported = folder.read("exported/tamefit-torpor.csv");
    assert_eq!(exported.matches("19:00:00 14636.5").count(), 4);

    for (log, expected) in [
        ("time,torpor\n0:00,900\n1:40,800\n3:20,600", &[1.0, 2.0][..]),
        ("time (mm:ss),torpor\n1:40,800\n3:20,600", &[2.0]),
        ("seconds,food\n0,900\n100,850", &[0.5]),
        ("time,torpor\n23:59:10,900\n0:00:50,800", &[1.0]),
        ("time,torpor\n11:59:10 AM,900\n12:00:50 PM,800", &[1.0]),
        (
            "time,torpor\n2026-01-01 19:00:00,900\n2026-01-01 19:01:40,800\n2026-01-02 19:05:00,700",
            &[1.0],
        ),
        ("time,torpor\n0,900\n100,800\n200,950\n300,650", &[1.0, 3.0]),
        ("time,torpor\n0,900\n50,n/a\n100,800", &[1.0]),
    ] {
        let (header, rows) = log.split_once('\n').unwrap();
        let rows = rows.replace('\n', "\n,,");
        assert_eq!(
            rates(&format!("creature,level,{header}\nRex,1,{rows}")),
            expected,
            "{log}"
        );
    }
    assert_eq!(
        rates("dino;lvl;time;torpor\nRex;1;0;900,5\nSpino;1;0;800\nRex;1;10,5;890\nSpino;1;20;760"),
        [1.0, 2.0]
    );
    assert_says(
        Folder::with_rows("creature,level,time,torpor\nRex,1,19:00,900\nRex,1,19:05,700")
            .refusal("check"),
        &["rows.csv:2: time \"19:00\" is ambiguous"],
    );
}

#[test]
fn a_reading_that_is_in_no_lap_is_named() {
    let warnings = |rows: &str| {
        let log = format!("creature,level,time,torpor\n{rows}");
        Folder::with_rows(&log).run("check").err
    };
    let lap = "Rex,1,100,800\nRex,1,200,700";
    assert_eq!(warnings(lap), "");
    for (rows, line) in [
        (format!("Rexx,1,0,900\n{lap}"), 2),
        (format!("Rex,1,500,900\n{lap}"), 2),
        (format!("{lap}\nRex,1,20000,600"), 4),
        (format!("{lap}\nSpino,1,0,600"), 4),
    ] {
        assert_says(
            warnings(&rows),
            &[&format!("rows.csv:{line}: no other reading")],
        );
    }
}

#[test]
fn each_ignored_column_is_named_once() {
    let table = |rate| {
        format!("creature,level,rate,Weather,Server,taming_speed,# mine\nRex,1,{rate},rain,7,3,x")
    };
    let folder = Folder::with_rows(&table(0.72));
    folder.write("measurements/second.csv", table(0.73));
    assert_eq!(
        folder.run("check").err,
        "warning: measurements/rows.csv: the columns \"Server\", \"Weather\" and \"taming_speed\" are ignored\n"
    );
    let stated = "check measurements/server-rate-column.csv --set torpor_drain=0.5";
    assert_says(
        with_case("server-rate-column.csv").run(stated).err,
        &["\"Server rate\" is ignored"],
    );
}

#[test]
fn what_is_no_table_of_measurements_is_passed_over_and_rows_without_a_header_are_not() {
    let folder = with_case("README.txt");
    folder.copy_in(
        in_repository("tests/fixtures/files/shopping.xlsx"),
        "measurements/shopping.xlsx",
    );
    folder.write("measurements/list.csv", "item,count,notes\nkibble,17,soon");
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", folder.path("measurements/link.csv")).unwrap();
    folder.ok("log torpor rex 150 --rate 3.05");
    let run = folder.run("fit");
    assert_eq!(
        (run.status, run.err.matches("is passed over").count()),
        (0, 3 + usize::from(cfg!(unix)))
    );
    assert_says(
        Folder::with_rows("Rex,150,15000,14086.3,300").refusal("fit"),
        &["no header"],
    );
    let titled = |lines| {
        Folder::with_rows(
            &("A title\n".repeat(lines) + "creature,level,rate,torpor_drain\nRex,1,0.7,1"),
        )
    };
    titled(100).ok("check");
    assert_says(titled(101).refusal("check"), &["100 lines of title"]);
}

#[test]
fn a_table_with_no_game_is_ambiguous_where_ase_is_played() {
    let folder = Folder::with_rows("creature,level,rate\nRex,150,2.5\nRex,1,0.7");
    folder.ok("remember --game ase");
    assert_eq!(
        folder
            .refusal("fit")
            .matches("rows.csv:2: rows with no game")
            .count(),
        1
    );
    folder.write(
        "measurements/sources.toml",
        "[[source]]\nname = 'rows.csv'\ngame = 'ase'",
    );
    assert_eq!(column(&folder, "check", "game"), ["ase"; 2]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_failure_around_the_work_is_told_as_it_is() {
    let folder = Folder::empty();
    let full = std::fs::File::create("/dev/full").unwrap();
    let logged = folder
        .command("log torpor rex 150 --rate 3")
        .stdout(full)
        .output()
        .unwrap();
    assert!(
        logged.status.success()
            && String::from_utf8_lossy(&logged.stderr).contains("the row is saved")
    );

    let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(7200);
    let copy = |ending: &str| format!("reports/.fit.json.{ending}");
    let users_own = ["backup", "Backup", "BACKUP", "270104", "old001"];
    for ending in users_own.into_iter().chain(["a1B2c3"]) {
        folder.write(&copy(ending), "half");
        let file = std::fs::File::open(folder.path(&copy(ending))).unwrap();
        file.set_modified(long_ago).unwrap();
    }
    folder.ok("fit");
    for ending in users_own {
        assert_eq!(folder.read(&copy(ending)), "half");
    }
    assert!(!folder.path("reports/.fit.json.a1B2c3").exists());

    folder.write("imported", "a file where a folder should be");
    assert_says(folder.refusal("tame rex 1"), &["imported: can't read it"]);
}

#[test]
fn another_calculator_is_scored_beside_ours_on_the_same_rows() {
    let folder = Folder::with_rows(
        "game,creature,level,rate,Theirs\nase,Rex,1,0.725,0.825\nase,Spino,1,2,2.3\nase,Raptor,1,9,",
    );
    let scores = folder.json("check --predicted theirs")["predictors"].clone();
    let scores = scores.as_array().unwrap();
    let named: Vec<Value> = scores
        .iter()
        .map(|score| json!([score["name"], score["quantity"], score["rows"]]))
        .collect();
    assert_eq!(
        named,
        ["theirs", "tamefit", "published"].map(|name| json!([name, "drain", 2]))
    );
    assert_near(&scores[0]["bias"], 0.2, 1e-9);
    assert_near(&scores[0]["rmse"], 0.05_f64.sqrt(), 1e-9);
    assert_near(&scores[1]["bias"], 0.1333 / 2.0, 1e-4);
    assert_says(
        folder.refusal("check --predicted ours"),
        &["no row has a prediction in a column \"ours\""],
    );

    let tames = Folder::with_rows(
        "creature,level,food,effectiveness,time,Theirs\nRex,150,meat,55.2,4:20:00,4h 30m",
    );
    assert_says(tames.refusal("check --predicted theirs"), &["theirs=time"]);
    assert_near(
        &tames.json("check --predicted theirs=time")["predictors"][0]["bias"],
        600.0,
        1e-9,
    );
}

#[test]
fn exported_rows_are_the_workspaces_own_and_fit_as_they_did() {
    let folder = Folder::started();
    folder.write("measurements/mine.csv", "Dino;Lvl;Torpor Start;Torpor End;Time;exclude;note\nrex;150;15.000,0;14.746,0;1:23,4;;=1+1\nrex;1;900;1;1;yes;\nargy;20;1000;901,5;200;;");
    folder.write(
        "measurements/tames.csv",
        "creature,level,food,effectiveness,date\nRex,150,meat,55.2%,26 Mar 2026",
    );
    folder.write(
        "measurements/sources.toml",
        "[[source]]\nname = 'mine.csv'\ntorpor_drain = 1.125",
    );
    let files = folder.json("export measurements --out give")["files"].clone();
    assert_eq!(
        [&files[0]["rows"], &files[1]["rows"], &files[2]],
        [&json!(2), &json!(1), &Value::Null]
    );
    assert_says(
        folder.read("give/tamefit-torpor.csv"),
        &[
            "asa,Rex,150,15000,14746,83.4,,,,1.1250,",
            ",mine.csv,",
            "'=1+1",
        ],
    );
    let rows = |files: &str| {
        ["observed", "predicted"].map(|key| column(&folder, &format!("check {files}"), key))
    };
    assert_eq!(
        rows("give/tamefit-torpor.csv give/tamefit-feeding.csv"),
        rows("measurements/mine.csv measurements/tames.csv")
    );
    assert_says(
        Folder::started().refusal("export measurements"),
        &["no rows of its own"],
    );
}

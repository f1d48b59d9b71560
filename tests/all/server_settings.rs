//! A server's own files, and what their settings do to the answers.

use tamefit::game::ServerFiles;

use crate::support::{Folder, assert_near, assert_says, in_repository};

fn with_settings_files() -> Folder {
    let folder = Folder::empty();
    for name in [
        "utf16-GameUserSettings.ini",
        "lowercase-Game.ini",
        "singleplayer-Game.ini",
    ] {
        folder.copy_in(in_repository("tests/fixtures").join(name), name);
    }
    folder
}

#[test]
fn server_files_give_their_rates_and_nothing_else() {
    let folder = with_settings_files();
    for (flags, expected) in [
        ("--settings utf16-GameUserSettings.ini", [3.0, 2.0, 1.0]),
        ("--settings lowercase-Game.ini", [1.0, 1.5, 0.5]),
        (
            "--settings utf16-GameUserSettings.ini --settings lowercase-Game.ini",
            [3.0, 3.0, 0.5],
        ),
        ("--settings singleplayer-Game.ini", [2.5, 1.0, 0.99999]),
        (
            "--settings utf16-GameUserSettings.ini --taming-speed 7",
            [7.0, 2.0, 1.0],
        ),
    ] {
        let rates = &folder.json(&format!("tame rex 1 {flags}"))["rates"];
        for (key, expected) in ["taming_speed", "food_drain", "torpor_drain"]
            .into_iter()
            .zip(expected)
        {
            assert_near(&rates[key], expected, 1e-6);
        }
        let run = folder.run(&format!("tame rex 1 {flags}"));
        assert!(!(run.out + &run.err).to_lowercase().contains("password"));
    }
    let conflict = folder
        .run("tame rex 1 --settings lowercase-Game.ini --settings singleplayer-Game.ini")
        .err;
    assert_says(
        conflict,
        &[
            "WildDinoTorporDrainMultiplier is 0.5 at lowercase-Game.ini:4",
            "singleplayer-Game.ini:3",
        ],
    );
}

#[test]
fn a_key_in_the_wrong_file_is_named_and_ignored_as_the_game_does() {
    let mut files = ServerFiles::default();
    files
        .read(
            "Game.ini",
            "[/Script/ShooterGame.ShooterGameMode]\nTamingSpeedMultiplier=5",
        )
        .unwrap();
    assert_eq!(files.settings().taming_speed, None);
    assert_says(&files.warnings[0], &["Game.ini:2", "GameUserSettings.ini"]);
    let error = files
        .read("x.ini", "[ServerSettings]\nTamingSpeedMultiplier=hunter2")
        .unwrap_err()
        .to_string();
    assert!(error.starts_with("x.ini:2") && !error.contains("hunter2"));
}

#[test]
fn remembered_rates_stand_in_for_flags_but_never_for_stored_rows() {
    let folder = Folder::started();
    let checked = folder.json("check");
    folder.ok("remember --game ase --taming-speed 2");
    assert_eq!(
        folder.json("tame rex 150 --food meat")["plans"][0]["foods"][0]["count"],
        65
    );
    assert_eq!(
        folder.json("tame rex 150 --food meat --taming-speed 1")["plans"][0]["foods"][0]["count"],
        130
    );
    assert_eq!(folder.json("check"), checked);
    folder.ok("remember --forget");
    assert_eq!(folder.json("tame rex 150")["game"], "asa");
}

fn with_case(name: &str) -> Folder {
    let folder = Folder::empty();
    folder.copy_in(in_repository("tests/fixtures/settings").join(name), name);
    folder
}

#[test]
fn wild_stats_and_class_resistances_are_applied_and_remembered() {
    let folder = with_case("wild-stats-Game.ini");
    let bolts = |line: &str| {
        folder.json(&format!("knockout {line} 150 --weapon crossbow"))["results"][0].clone()
    };
    assert!(bolts("rex")["death_chance"].as_f64() < Some(0.001));
    let run = folder.run("remember --settings wild-stats-Game.ini");
    assert_says(
        run.out,
        &[
            "wild health ×0.2",
            "wild food ×3",
            "speed leveling",
            "1 class resistance",
        ],
    );
    assert_says(run.err, &["Game.ini:4", "DinoWild[2] is ignored"]);
    assert!(bolts("rex")["death_chance"].as_f64() > Some(0.999));
    assert_eq!(
        [
            &bolts("rex")["damage_per_hit"],
            &bolts("spino")["damage_per_hit"]
        ],
        [70.0, 35.0]
    );
    // A bolt of 35 × 1.3 kills a level 3 Dodo unless a point went to health: one stat in seven, with speed.
    let dodo = folder.json("knockout dodo 3 --weapon crossbow --weapon-damage 130 --wild-health 1");
    assert_near(
        &dodo["results"][0]["death_chance"],
        (6.0_f64 / 7.0).powi(2),
        1e-9,
    );
    let first_wait = |flags: &str| {
        folder.json(&format!("tame ichthy 150 {flags}"))["plans"][0]["first_wait"]["low"]
            .as_f64()
            .unwrap()
    };
    assert!(first_wait("") > 2.0 * first_wait("--wild-food 1"));
}

#[test]
fn the_microsoft_stores_section_is_read() {
    let run = with_case("store-Game.ini").run("tame rex 1 --settings store-Game.ini");
    assert_says(run.out, &["taming speed ×2.5, torpor drain ×3"]);
    assert_eq!(run.err, "");
}

#[test]
fn tamed_damage_reaches_a_scorpions_sting_and_its_logged_row() {
    let folder = with_case("tamed-damage-GameUserSettings.ini");
    let settings = "--settings tamed-damage-GameUserSettings.ini";
    let hits =
        |line: &str| folder.json(&format!("knockout rex 150 {line}"))["results"][0]["hits"].clone();
    assert_eq!(
        [
            hits("--weapon scorpion"),
            hits(&format!("--weapon scorpion {settings}"))
        ],
        [343, 115]
    );
    assert_eq!(hits(&format!("--weapon crossbow {settings}")), 98);
    assert_eq!(
        folder.json(&format!("damage rex {settings}"))["damage"],
        186.0
    );
    assert_eq!(
        folder.json(&format!("damage 62 {settings}"))["note_codes"][0],
        "rates_not_applied"
    );
    folder.ok(&format!(
        "log knockout rex 150 --weapon scorpion --hits 115 {settings}"
    ));
    assert_eq!(folder.json("check")["rows"][0]["predicted"], 115.0);
}

#[test]
fn a_key_above_the_first_section_is_ignored_unless_there_is_none() {
    let folder = with_case("no-section-Game.ini");
    let run = folder.run("tame rex 1 --settings no-section-Game.ini");
    assert_says(
        run.err,
        &["Game.ini:1: WildDinoTorporDrainMultiplier is ignored"],
    );
    assert!(!run.out.contains("torpor drain ×"));
    folder.write("dynamic.ini", "TamingSpeedMultiplier=2");
    assert_eq!(
        folder.json("tame rex 1 --settings dynamic.ini")["rates"]["taming_speed"],
        2.0
    );
}

#[test]
fn every_rate_may_be_zero() {
    let folder = with_case("zero-GameUserSettings.ini");
    assert_says(
        folder.ok("tame rex 150 --settings zero-GameUserSettings.ini"),
        &["6 Exceptional Kibble"],
    );
    for (line, phrase) in [
        (
            "knockout rex 150 --settings zero-GameUserSettings.ini",
            "do no damage",
        ),
        ("tame rex 150 --torpor-drain 0", "never wakes"),
        ("tame rex 150 --taming-speed 0", "Nothing can be tamed"),
        ("tame rex 150 --food-drain 0", "never gets hungry"),
        (
            "tame ichthy 150 --food meat --passive-interval 0",
            "then 0s after each",
        ),
        (
            "knockout rex 150 --weapon crossbow --wild-health 0",
            ">99.9%",
        ),
        (
            "log feeding rex 150 --food meat --effectiveness 55.2 --torpor-drain 0",
            "logged-feeding.csv",
        ),
    ] {
        assert_says(folder.ok(line), &[phrase]);
    }
    assert_says(
        folder.refusal("log torpor rex 150 --rate 3 --torpor-drain 0"),
        &["can't have fallen"],
    );
    assert_says(
        folder.refusal("suggest --torpor-drain 0"),
        &["torpor drain of 0"],
    );
}

#[test]
fn a_launch_script_overrides_the_files_and_shows_nothing_else() {
    let folder = with_case("start.bat");
    let run = folder.run("tame rex 1 --settings start.bat");
    assert_says(&run.out, &["taming speed ×4, food drain ×2"]);
    assert!(run.err.is_empty() && !run.out.contains("PRIV"));
    folder.write(
        "GameUserSettings.ini",
        "[ServerSettings]\nTamingSpeedMultiplier=9",
    );
    let both = folder.run("tame rex 1 --settings start.bat --settings GameUserSettings.ini");
    assert_says(
        both.err,
        &["is 9 at GameUserSettings.ini:2 but 4 at start.bat:1; using 4"],
    );

    for (script, speed) in [
        (
            "REM start x ?TamingSpeedMultiplier=8\nstart x \"Map?listen?tamingspeedmultiplier=3\" -log",
            3.0,
        ),
        (
            "set \"Rate=5\"\nstart x Map?TamingSpeedMultiplier=%RATE%?Port=7777 ^\n -log",
            5.0,
        ),
        (
            "#!/bin/sh\nexport SPEED=\"6\"\n[ -f x ] && ./x Map?TamingSpeedMultiplier=${SPEED}",
            6.0,
        ),
    ] {
        folder.write("run.sh", script);
        assert_eq!(
            folder.json("tame rex 1 --settings run.sh")["rates"]["taming_speed"],
            speed
        );
    }
    folder.write("run.sh", "./x Map?TamingSpeedMultiplier=$PRIVATE");
    let refusal = folder.refusal("tame rex 1 --settings run.sh");
    assert!(refusal.contains("run.sh:1: TamingSpeedMultiplier") && !refusal.contains("PRIV"));
}

#[test]
fn a_setting_that_no_answer_allows_for_is_named_once_unless_it_is_official() {
    let mut files = ServerFiles::default();
    let by_class =
        "TamedDinoClassDamageMultipliers=(ClassName=\"Rex_Character_BP_C\",Multiplier=2)\n";
    let text =
        format!("DinoDamageMultiplier=1.000\nbDisableDinoTaming=False\n{by_class}{by_class}");
    files.read("dynamic.ini", &text).unwrap();
    let [only] = &files.warnings[..] else {
        panic!("{:?}", files.warnings)
    };
    assert_says(
        only,
        &["dynamic.ini:3: TamedDinoClassDamageMultipliers is not applied"],
    );
}

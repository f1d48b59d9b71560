//! Names, server settings, imports and a user's own figures.

use serde_json::json;
use tamefit::game::{Game, Narcotic, ServerFiles, Weapon};

use crate::support::{CATALOGS, Folder, assert_near, assert_says, in_repository};

#[test]
fn names_are_found_as_players_type_them() {
    for (typed, name) in [
        ("REX", "Rex"),
        ("argy", "Argentavis"),
        ("dire wolf", "Direwolf"),
        ("Spinosaurus", "Spino"),
        ("Quetzalcoatlus", "Quetzal"),
        ("tek trike", "Tek Triceratops"),
        ("x argy", "X-Argentavis"),
        ("rex", "Rex"),
    ] {
        assert_eq!(CATALOGS.asa.find(typed).unwrap().name, name);
    }
    assert_says(CATALOGS.asa.find("mega").unwrap_err(), &["Did you mean"]);
    assert!(CATALOGS.ase.find("Deinotherium").is_err() && CATALOGS.asa.find("VR Rex").is_err());
}

#[test]
fn every_short_form_leads_to_its_own_name() {
    let aliases = std::fs::read_to_string(in_repository("data/aliases.csv")).unwrap();
    for (name, shorts) in aliases
        .lines()
        .skip(2)
        .filter_map(|line| line.split_once(','))
    {
        for short in shorts.split('|') {
            let mut foods = CATALOGS
                .asa
                .creatures()
                .iter()
                .filter_map(|creature| Some(&creature.find_food(short).ok()?.name));
            let others = [
                CATALOGS.asa.find(short).map(|c| &c.name),
                Weapon::find(short).map(|w| &w.name),
                Narcotic::find(short).map(|n| &n.name),
            ];
            assert!(
                others.into_iter().flatten().any(|found| found == name)
                    || foods.any(|found| found == name),
                "{short} isn't {name}"
            );
        }
    }
}

#[test]
fn variants_eat_as_their_species_and_algae_is_only_in_asa() {
    assert_eq!(
        CATALOGS.ase.find("X-Rex").unwrap().foods,
        CATALOGS.ase.find("Rex").unwrap().foods
    );
    let eats_algae = |game| {
        CATALOGS
            .of(game)
            .find("anky")
            .unwrap()
            .find_food("Archelon Algae")
            .is_ok()
    };
    assert_eq!([Game::Asa, Game::Ase].map(eats_algae), [true, false]);
}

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

/// A value file for an invented mod.
pub fn mod_file(tag: &str, name: &str) -> String {
    let taming = json!({"violent": true, "affinityNeeded0": 1000, "affinityIncreasePL": 10, "torporDepletionPS0": 2,
        "tamingIneffectiveness": 1, "foodConsumptionBase": 0.002, "foodConsumptionMult": 250});
    let species = |path: &str, variants: &[&str], torpor: u32| {
        json!({
            "name": name,
            "blueprintPath": path,
            "variants": variants,
            "taming": taming,
            "fullStatsRaw": [[100, 0.2], null, [torpor, 0.06]],
        })
    };
    json!({
        "mod": {"tag": tag, "ASA": true},
        "species": [species("/m", &["Mission"], 1), species("/Mod/Real", &[], 500)],
    })
    .to_string()
}

#[test]
fn a_mod_imports_past_its_mission_copy_and_can_be_given_a_diet() {
    let folder = Folder::empty();
    folder.write("mod.json", mod_file("../../Test", "Testosaur"));
    folder.ok("import mod.json");
    folder.ok("import mod.json");
    assert!(folder.path("imported/asa-mod-test.json").exists());
    assert_near(
        &folder.json("tame testosaur 101")["max_torpor"],
        3500.0,
        1e-9,
    );
    folder.write(
        "custom.toml",
        "[[creature]]\nname = 'Testosaur'\ngame = 'asa'\ndiet = 'Rex'",
    );
    assert_near(
        &folder.json("tame testosaur 100 --food meat")["plans"][0]["seconds"],
        10.0 * 50.0 / 0.5,
        1e-9,
    );
}

#[test]
fn a_mods_own_rex_leaves_the_games_alone() {
    let folder = Folder::empty();
    folder.write("mod.json", mod_file("Big", "Rex"));
    folder.ok("import mod.json");
    assert_eq!(
        [
            &folder.json("tame rex 1")["max_torpor"],
            &folder.json("tame \"Rex (Big)\" 1")["max_torpor"]
        ],
        [1550.0, 500.0]
    );
}

#[test]
fn a_bad_value_file_imports_nothing() {
    let folder = Folder::empty();
    folder.write("good.json", mod_file("Good", "Testosaur"));
    folder.write("bad.json", "{\n\"species\": 7}");
    assert_says(
        folder.refusal("import good.json bad.json"),
        &["bad.json:2", "not a value file"],
    );
    assert!(!folder.path("imported").exists());
}

#[test]
fn a_creature_known_to_one_game_can_be_customised_without_naming_the_game() {
    let folder = Folder::started();
    folder.write("mod.json", mod_file("Test", "Testosaur"));
    folder.ok("import mod.json");
    folder.write(
        "custom.toml",
        "[[creature]]\nname = 'Testosaur'\ndiet = 'Rex'\n[[food]]\nname = 'Archelon Algae'\naffinity = 1",
    );
    folder.ok("fit");
    folder.ok("tame rex 1 --game ase");
    assert_eq!(
        folder.json("tame testosaur 100 --food meat")["plans"][0]["foods"][0]["count"],
        10
    );
}

#[test]
fn custom_figures_add_and_correct_and_slips_are_placed() {
    let folder = Folder::empty();
    folder.write(
        "custom.toml",
        "[[creature]]\nname = 'Mini Rex'\nlike = 'Rex'\ntorpor = 10\n\n[[food]]\nname = 'kibble'\nfood_value = 50",
    );
    let tame = folder.json("tame \"mini rex\" 1");
    assert_eq!(tame["max_torpor"], 10.0);
    assert_near(&tame["plans"][0]["feed_interval"], 120.0, 1e-3);
    for (text, phrase) in [
        ("name = 'Rex'\ntorpor = -1", "torpor of -1"),
        ("name = 'Rex'\ntorpr = 1", "torpr"),
        ("name = 'Rexx'", "Did you mean Rex"),
    ] {
        folder.write("custom.toml", format!("\n[[creature]]\n{text}"));
        assert_says(folder.refusal("tame rex 1"), &["custom.toml:2", phrase]);
    }
}

#[test]
fn a_workspace_in_the_first_released_formats_opens_whole() {
    let workspace = in_repository("tests/fixtures/format-1");
    let ask = |line: &str| Folder::empty().json(&format!("-C \"{}\" {line}", workspace.display()));
    let tame = ask("tame testosaur 150 --food meat");
    assert_near(&tame["torpor_drain"], 2.0 * 4.2011, 1e-3);
    assert_eq!(tame["plans"][0]["foods"][0]["count"], 7);
    assert_near(&ask("tame bulbdog 1")["torpor_drain"], 0.3, 1e-6);
    assert_eq!(ask("check")["rows"].as_array().unwrap().len(), 5);
}

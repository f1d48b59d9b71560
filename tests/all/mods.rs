//! Importing value files.

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, assert_says, shared};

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

/// A mod whose one creature has been changed into several.
fn changed_mod(tag: &str, change: impl FnOnce(&Value) -> Vec<Value>) -> String {
    let mut file: Value = serde_json::from_str(&mod_file(tag, "Testosaur")).unwrap();
    file["species"] = change(&file["species"][1]).into();
    file.to_string()
}

fn with(species: &Value, changes: Value) -> Value {
    let mut species = species.clone();
    species
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    species
}

#[test]
fn odd_entries_are_skipped_by_name_and_every_other_blueprint_can_be_looked_up() {
    let folder = Folder::empty();
    let torpor = |torpor: u32| json!([[100, 0.2], null, [torpor, 0.06]]);
    let unflagged = json!({"affinityNeeded0": 1000, "tamingIneffectiveness": 1});
    let file = changed_mod("Test", |usual| {
        vec![
            usual.clone(),
            with(usual, json!({"blueprintPath": "/Mod/Same.Same"})),
            with(
                usual,
                json!({"blueprintPath": "/Mod/Big.Big", "fullStatsRaw": torpor(900)}),
            ),
            with(
                usual,
                json!({"blueprintPath": "/Mod/Ice.Ice", "variants": ["Snow"], "fullStatsRaw": torpor(700)}),
            ),
            with(
                usual,
                json!({"name": "Numb", "blueprintPath": "/a", "fullStatsRaw": torpor(0)}),
            ),
            with(usual, json!({"name": "Garbled", "blueprintPath": 7})),
            with(
                usual,
                json!({"name": "Hatched", "blueprintPath": "/b", "taming": unflagged, "breeding": {}}),
            ),
            with(
                usual,
                json!({"name": "Monster", "blueprintPath": "/c", "taming": unflagged}),
            ),
        ]
    });
    folder.write("mod.json", file);
    assert_says(
        folder.ok("import mod.json"),
        &[
            "\"Numb\" has a torpor of 0",
            "incomplete: \"Garbled\"",
            "breedable: \"Monster\"",
        ],
    );
    let found = folder.json("creatures testosaur")["creatures"].clone();
    let found: Vec<_> = found
        .as_array()
        .unwrap()
        .iter()
        .map(|c| (c["name"].as_str().unwrap(), c["torpor"].as_f64().unwrap()))
        .collect();
    assert_eq!(
        found,
        [
            ("Testosaur", 500.0),
            ("Testosaur (Big)", 900.0),
            ("Testosaur (Snow)", 700.0)
        ]
    );
    assert_eq!(folder.json("tame hatched 1")["code"], "own_method");
    assert_says(
        folder.ok("tame testosaur 1"),
        &["It is knocked out and fed", "--diet"],
    );
}

#[test]
fn no_import_overwrites_another_files() {
    let folder = Folder::empty();
    let origins = [
        json!({"id": "ASA", "official": true}),
        json!({"id": "1", "tag": "Winter", "official": true, "ASA": true}),
        json!({"id": "2", "tag": "Winter", "ASA": true}),
        json!({"id": "3", "tag": "win_ter", "ASA": true}),
    ];
    for _again in 0..2 {
        for (number, origin) in origins.iter().enumerate() {
            let name = json!({"name": format!("Testosaur {number}"), "blueprintPath": format!("/{number}")});
            let file = changed_mod("", |usual| vec![with(usual, name)]);
            folder.write(
                "mod.json",
                with(
                    &serde_json::from_str(&file).unwrap(),
                    json!({"mod": origin}),
                )
                .to_string(),
            );
            folder.ok("import mod.json");
        }
        assert_eq!(
            folder.json("creatures testosaur")["creatures"]
                .as_array()
                .unwrap()
                .len(),
            4
        );
        assert_eq!(folder.path("imported").read_dir().unwrap().count(), 4);
    }
}

#[test]
fn a_creature_made_from_another_keeps_its_resistances_and_attacks() {
    let folder = Folder::empty();
    folder.write("mod.json", mod_file("Big", "Dunkleosteus"));
    folder.ok("import mod.json");
    folder.write("custom.toml", "[[creature]]\nname = 'Tank'\nlike = 'Dunkleosteus'\n[[creature]]\nname = 'Tanker'\nlike = 'Tank'");
    for name in ["tank", "tanker", "\"Dunkleosteus (Big)\""] {
        let bolts = &folder.json(&format!("knockout {name} 100 --weapon crossbow"))["results"][0];
        assert_near(&bolts["damage_per_hit"], 35.0 * 0.275, 1e-9);
        assert_eq!(folder.json(&format!("damage {name}"))["damage"], 60.0);
    }
    assert_eq!(
        folder.json("knockout tank 100 --weapon crossbow")["results"][0]["hits"],
        185
    );
}

#[test]
#[ignore = "needs the reference data"]
fn shared_mod_cases_lose_nothing() {
    let folder = Folder::empty();
    let import = |path: &str| folder.ok(&format!("import \"{}\"", shared(path).display()));
    import("ark-data/ASA-values.json");
    let games_own = folder.read("imported/asa-game.json");
    assert_says(import("cases/mods/official-mod.json"), &["Reindeer"]);
    assert_eq!(folder.read("imported/asa-game.json"), games_own);
    assert_says(
        import("cases/mods/torpor-zero.json"),
        &["Alpha Allosaurus", "\"Apex Scout\" has a torpor of 0"],
    );
    import("cases/mods/own-method.json");
    assert_eq!(folder.json("tame nothosaurus 100")["code"], "own_method");
    assert_eq!(folder.json("tame reindeer 1")["max_torpor"], 175.0);
}

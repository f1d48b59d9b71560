//! Importing the game's own files.

pub mod build;
mod damaged;
mod real;

use std::fs;

use serde_json::Value;

use crate::mods::mod_file;
use crate::support::{Folder, assert_near, assert_says};
use build::Dino;

/// The new rows of an import: torpor, feeding and wild.
fn new_rows(import: &Value) -> [u64; 3] {
    let rows = import["saves"]["rows"].as_array().unwrap();
    ["torpor", "feeding", "wild"].map(|kind| {
        let of_kind = rows.iter().find(|rows| rows["kind"] == kind);
        of_kind.map_or(0, |rows| rows["new"].as_u64().unwrap())
    })
}

fn files_in(folder: &Folder, name: &str) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(folder.path(name))
        .into_iter()
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}

#[test]
fn every_kind_of_file_is_known_by_its_content_and_checks_out_exactly() {
    let in_ase = Dino {
        class: "Rex_Character_BP_C",
        ..Dino::tamed_rex(1)
    };
    let folder = Folder::empty();
    build::world(
        &folder.path("13"),
        13,
        &[Dino::wild_rex(1, 20)],
        &[Dino::tamed_rex(2)],
    );
    build::world(
        &folder.path("14 #?%.txt"),
        14,
        &[Dino::wild_rex(3, 30), Dino::tamed_rex(4)],
        &[Dino::wild_rex(5, 1)],
    );
    build::world(&folder.path("plain"), 14, &[Dino::wild_rex(6, 150)], &[]);
    folder.write(
        "zipped",
        build::gzipped(&fs::read(folder.path("plain")).unwrap()),
    );
    folder.write(
        "cluster",
        build::cluster_file(
            &[Dino::tamed_rex(7), Dino::tamed_rex(8)],
            &[Dino::tamed_rex(9)],
        ),
    );
    folder.write("pods", build::pod_backup(&[Dino::tamed_rex(10)]));
    folder.write("traps", build::dino_storage(&[in_ase]));
    folder.write("library.json", build::library());
    for (file, rows) in [
        ("13", [1, 1, 2]),
        ("14 #?%.txt", [1, 1, 3]),
        ("zipped", [0, 0, 1]),
        ("cluster", [2, 3, 3]),
        ("pods", [1, 1, 1]),
        ("traps", [0, 1, 1]),
        ("library.json", [0, 1, 1]),
    ] {
        assert_eq!(
            new_rows(&folder.json(&format!("import \"{file}\""))),
            rows,
            "{file}"
        );
    }
    folder.ok("check --max-error 0.001");
    assert_says(
        folder.read("measurements/imported-feeding.csv"),
        &["asa,Rex,100,0.239999995,40,,save", ",40,yes,save"],
    );
}

#[test]
fn a_creature_counts_once_across_backups_and_imports_and_nothing_private_is_kept() {
    let folder = Folder::empty();
    let dinos = [Dino::tamed_rex(1), Dino::tamed_rex(2)];
    folder.write(
        "saves/PRIVATE/0002abcdef0002abcdef0002abcdef00",
        build::cluster_file(&dinos[..1], &[]),
    );
    build::world(&folder.path("saves/PRIVATE.ark"), 14, &[], &dinos);
    build::world(&folder.path("saves/PRIVATE.bak"), 14, &dinos, &[]);
    folder.write("saves/notes.txt", "PRIVATE");
    folder.write("saves/PRIVATE.sav", &build::pod_backup(&dinos)[..300]);

    let first = folder.run("import saves");
    assert_says(
        &first.out,
        &[
            "Found 2 creatures in 2 ASA worlds and 1 cluster",
            "1 file that the game didn't",
            "1 file that can't be read",
        ],
    );
    assert_eq!(new_rows(&folder.json("import saves")), [0; 3]);
    assert_eq!(
        folder
            .read("measurements/imported-torpor.csv")
            .lines()
            .count(),
        3
    );
    assert_eq!(files_in(&folder, "saves").len(), 5);

    let printed = [
        first.out,
        first.err,
        folder.ok("fit"),
        folder.ok("check --json"),
    ]
    .concat();
    let stored = ["measurements", "reports"]
        .iter()
        .flat_map(|name| files_in(&folder, name));
    let written: String = stored
        .map(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned())
        .collect();
    for secret in ["PRIV", "0002abcdef"] {
        assert!(!printed.contains(secret) && !written.contains(secret));
    }
}

#[test]
fn a_mods_creatures_count_once_its_value_file_is_imported() {
    let folder = Folder::empty();
    let values = mod_file("Test", "Testosaur");
    let dino = Dino {
        class: "/Mod/Real_C",
        ..Dino::wild_rex(1, 1)
    };
    build::world(&folder.path("world"), 14, &[dino], &[]);
    folder.write("mod.json", values);
    assert_eq!(
        folder.json("import world")["saves"]["skipped"][0]["code"],
        "unknown_creature"
    );
    assert_eq!(new_rows(&folder.json("import world mod.json")), [0, 0, 1]);
}

#[test]
fn frenetic_bends_neither_the_curve_nor_a_figure_and_shortens_the_sleep() {
    let frenetic = |id: u32, gene_trait, factor: f32| {
        let dino = Dino::wild_rex(id, 10 * id);
        Dino {
            gene_trait,
            torpor: [dino.torpor[0], factor * dino.torpor[1]],
            ..dino
        }
    };
    let mut dinos: Vec<Dino> = (1..=5)
        .map(|id| frenetic(id, "Frenetic[0]", 1.075))
        .collect();
    dinos.push(frenetic(6, "Frenetic[2]", 1.2));
    let folder = Folder::empty();
    folder.write("pods", build::pod_backup(&dinos));
    assert_says(
        folder.ok("import pods"),
        &["Skipped 1 torpor rate: a higher tier"],
    );
    let fit = folder.json("fit");
    assert!(
        fit["sources"]
            .as_array()
            .unwrap()
            .iter()
            .all(|source| source["status"] == "sound")
    );
    assert_near(&folder.json("tame rex 150")["torpor_drain"], 3.04578, 1e-4);

    let tame = folder.json("tame rex 150 --frenetic");
    assert_near(&tame["torpor_drain"], 1.075 * 3.04578, 1e-4);
    assert_eq!(tame["rates"]["torpor_drain"], 1.0);
    let pace = |flag: &str| {
        folder.json(&format!("knockout rex 150 --weapon crossbow {flag}"))["results"][0]["slowest_interval"].as_f64()
    };
    assert!(pace("--frenetic") < pace(""));
    assert_says(
        folder.refusal("tame rex 150 --frenetic --game ase"),
        &["no traits"],
    );
}

#[test]
fn rates_of_one_species_that_disagree_are_reported_and_not_used() {
    let folder = Folder::started();
    assert_says(
        folder.ok("fit"),
        &["Fire Wyvern's own figure (1.500 and 25.00)"],
    );
    assert!(folder.json("tame \"fire wyvern\" 150")["torpor_drain"].is_null());
}

#[test]
fn inferred_rows_are_checked_and_never_fitted() {
    let table = |inferred: &str| {
        let row = |x: f64| {
            format!(
                "Rex,150,{x},{},{inferred},save\n",
                (75.0 * (-x).exp()).floor()
            )
        };
        let rows: String = (1..30).map(|step| row(0.05 * f64::from(step))).collect();
        format!("creature,level,ineffectiveness_sum,bonus_levels,inferred,origin\n{rows}")
    };
    for (inferred, adopted) in [("no", "exponential"), ("yes", "published")] {
        let folder = Folder::with_rows(&table(inferred));
        assert_eq!(
            folder.json("fit measurements/rows.csv")["fits"][1]["adopted"],
            adopted
        );
        assert_eq!(folder.run("check --max-error 1").status, 1);
    }
}

#[test]
fn check_holds_affinity_points_and_meals_against_the_game_data() {
    let header = "game,creature,level,required_affinity,health_points,stamina_points,speed_points";
    let folder = Folder::with_rows(&format!(
        "{header}\nase,Argentavis,151,,50,50,50\nasa,Rex,10,5500,,,"
    ));
    // 130 raw meat; 5 prime and 115 raw; and no whole meal.
    let tames = [0.8125, 5.0 * 1.25 / 600.0 + 115.0 * 1.25 / 200.0, 0.8127]
        .map(|x| format!("Rex,150,{x},41\n"));
    let more_meat = [(140, 123.0), (130, 115.0)]
        .map(|(level, count)| format!("Rex,{level},{},36\n", count * 1.25 / 200.0));
    folder.write(
        "measurements/tames.csv",
        format!(
            "creature,level,ineffectiveness_sum,bonus_levels\n{}{}",
            tames.concat(),
            more_meat.concat()
        ),
    );
    let check = folder.json("check");
    let affinity = check["rows"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["quantity"] == "required_affinity")
        .unwrap();
    assert_eq!(affinity["predicted"], 4950.0);
    assert_near(&check["wild_points"][0]["predicted"], 1.0 / 6.0, 1e-12);
    assert_eq!(check["wild_points"][0]["mismatches"][0]["observed"], 3);
    let meals = &check["whole_meals"][0];
    assert_eq!(
        [&meals["tames"], &meals["one_food"], &meals["two_foods"]],
        [5, 3, 1]
    );
}

#[test]
fn files_that_give_no_measurement_get_a_plain_statement() {
    let folder = Folder::empty();
    build::world(&folder.path("newer"), 15, &[], &[]);
    assert_says(folder.ok("import newer"), &["version 15 isn't read"]);
    for (bytes, statement) in [
        (&b"\x09\0\x40\x1f\0\0"[..], "ASE's worlds aren't read"),
        (b"\x01\0\0\0\x01\0\0\0", "hold no creature"),
        (b"\x21\0\0\0", "ARK Mobile"),
        (b"[Dino Data]\nTamerString=PRIVATE", "exports aren't read"),
    ] {
        folder.write("file", bytes);
        assert_says(
            folder.ok("import file"),
            &[statement, "No measurement was added"],
        );
    }
    folder.write("file", "shopping");
    assert_says(folder.refusal("import file"), &["none of the game's files"]);
    assert!(!folder.path("measurements").exists());
}

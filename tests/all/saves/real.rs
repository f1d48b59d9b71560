//! Real files from public repositories, against the values that another reader found in them.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use tamefit::save::{SavedCreature, Stage, read_file};

use crate::support::{Folder, assert_near, in_repository, shared};

type Record = BTreeMap<String, String>;

fn records(path: std::path::PathBuf) -> Vec<Record> {
    csv::Reader::from_path(path)
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

/// Asserts that each expected row matches a creature of its own in its sample.
fn assert_all_read(table: &str, matches: impl Fn(&Record, &SavedCreature) -> bool) {
    let mut unmatched: BTreeMap<String, Vec<SavedCreature>> = BTreeMap::new();
    for row in records(shared(&format!("saves/expected/{table}.csv"))) {
        let read = || {
            read_file(&shared(&format!("saves/{}", row["sample"])))
                .unwrap()
                .creatures
        };
        let creatures = unmatched.entry(row["sample"].clone()).or_insert_with(read);
        let stage = row.get("state").map(|state| match state.as_str() {
            "wild" => Stage::Wild,
            "wild baby" => Stage::WildBaby,
            "tamed" => Stage::Tamed,
            _ => Stage::Raised,
        });
        let is_it = |creature: &SavedCreature| {
            creature.blueprint.rsplit('.').next() == Some(&row["blueprint"])
                && stage.is_none_or(|stage| stage == creature.stage)
                && matches(&row, creature)
        };
        let found = creatures
            .iter()
            .position(is_it)
            .unwrap_or_else(|| panic!("{row:?} wasn't read"));
        creatures.swap_remove(found);
    }
}

fn is(row: &Record, column: &str, value: impl Into<f64>) -> bool {
    let expected: f64 = row[column].parse().unwrap();
    (value.into() - expected).abs() <= 1e-6 * expected.abs()
}

#[test]
#[ignore = "needs the reference data"]
fn shared_saves_give_every_expected_value() {
    assert_all_read("rates", |row, creature| {
        let has_figures = creature.drain.is_some_and(|drain| {
            is(row, "max_torpor", drain.max_torpor) && is(row, "rate", drain.per_second)
        });
        has_figures && row["traits"].contains("Frenetic") == creature.frenetic.is_some()
    });
    assert_all_read("affinity", |row, creature| {
        is(row, "base_level", creature.base_level)
            && creature
                .required_affinity
                .is_some_and(|needed| is(row, "required_affinity", needed))
    });
    assert_all_read("tames", |row, creature| {
        is(row, "level_after", creature.base_level)
            && creature
                .ineffectiveness_sum
                .is_some_and(|x| is(row, "x", x))
    });
    assert_all_read("points", |row, creature| {
        let stats = [
            "health", "stamina", "oxygen", "food", "weight", "melee", "speed", "crafting",
        ];
        stats
            .into_iter()
            .zip([0, 1, 3, 4, 7, 8, 9, 11])
            .all(|(column, stat)| is(row, column, creature.points[stat]))
    });
}

#[test]
#[ignore = "needs the reference data"]
fn shared_saves_give_the_bundled_rows_and_nothing_private() {
    let folder = Folder::empty();
    for sample in records(shared("saves/index.csv")) {
        let file = shared(&format!("saves/{}", sample["sample"]));
        let printed = folder.ok(&format!(
            "import \"{}\" --source {}",
            file.display(),
            sample["source"]
        ));
        assert!(!printed.contains("PRIV"));
    }
    for kind in ["torpor", "feeding", "wild"] {
        let imported = folder.read(&format!("measurements/imported-{kind}.csv"));
        let bundled =
            fs::read_to_string(in_repository(&format!("measurements/saves-{kind}.csv"))).unwrap();
        let annotated = fs::read_to_string(in_repository(&format!("measurements/{kind}.csv")))
            .unwrap_or_default();
        let is_annotated = |row: &&str| {
            row.contains(",save,") && annotated.contains(row.rsplit(',').next().unwrap())
        };
        assert!(
            imported
                .lines()
                .filter(|row| !is_annotated(row))
                .eq(bundled.lines()),
            "{kind}"
        );
        assert!(!imported.contains("PRIV"));
    }
    let tames = records(folder.path("measurements/imported-feeding.csv"));
    assert_eq!(
        tames
            .iter()
            .filter(|row| row["inferred"].is_empty())
            .count(),
        163
    );
    assert_eq!(
        folder.json("fit")["fits"][0]["rows"],
        Folder::started().json("fit")["fits"][0]["rows"]
    );
}

#[test]
fn the_bundled_rows_bear_out_the_calculator() {
    let rates = ["torpor", "saves-torpor"]
        .map(|table| records(in_repository(&format!("measurements/{table}.csv"))))
        .concat();
    let distinct: HashSet<_> = rates
        .iter()
        .map(|row| (&row["creature"], &row["rate"]))
        .collect();
    assert!(distinct.len() >= 150);

    let fit = Folder::started().json("fit");
    assert_near(
        &fit["fits"][0]["models"][2]["parameters"]["exponent"]["value"],
        0.625,
        1e-5,
    );
    for effectiveness in [&fit["fits"][1], &fit["fits"][3]] {
        let [published, exponential, linear] =
            [0, 3, 4].map(|model| effectiveness["models"][model]["rmse"].as_f64().unwrap());
        assert!(1.3 * published < exponential.min(linear));
    }

    let check = Folder::empty().json(&format!("-C \"{}\" check", in_repository("").display()));
    let exact = check["rows"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["observed"] == row["predicted"]);
    let count = |quantity: &str| {
        exact
            .clone()
            .filter(|row| row["quantity"] == quantity)
            .count()
    };
    assert_eq!(
        [count("required_affinity"), count("bonus_levels")],
        [622, 522]
    );
}

//! Agreement with Crumplecorn's calculator, and with the data that the tables come from.

use std::{collections::HashMap, fs, path::PathBuf};

use tamefit::calculator::{Calculator, KnockoutInput, TameInput};
use tamefit::game::{Game, Portion, Weapon, generate_tables};
use tamefit::model::{Constants, Curve};

use crate::support::{CATALOGS, Folder, assert_near, in_repository, shared};

fn rows(path: PathBuf) -> Vec<HashMap<String, String>> {
    let rows: Vec<_> = csv::Reader::from_path(path)
        .unwrap()
        .into_deserialize()
        .map(Result::unwrap)
        .collect();
    assert!(rows.len() > 20);
    rows
}

fn assert_tames_agree(path: PathBuf) {
    let (published, mut stepwise) = (Constants::published(), Constants::published());
    stepwise.ase.effectiveness.curve = Curve::named("stepwise", &[1.0, 2.0]).unwrap();
    for row in rows(path) {
        println!("{row:?}");
        let tame = |constants| {
            let mut calculator = Calculator::new(Game::Ase, constants);
            calculator.rates.taming_speed = row["taming_speed"].parse().unwrap();
            let input = TameInput {
                meal: Portion::parse_meal(&row["food"]).unwrap(),
                ..TameInput::default()
            };
            calculator
                .tame(
                    CATALOGS.ase.find(&row["creature"]).unwrap(),
                    row["level"].parse().unwrap(),
                    &input,
                )
                .unwrap()
        };
        let (found, figure) = (tame(&published), |column: &str| {
            row[column].parse::<f64>().unwrap()
        });
        let (plan, doses) = (&found.plans[0], found.plans[0].narcotics.unwrap().0);
        assert_eq!(
            [plan.foods[0].count, doses[0], doses[1]],
            ["count", "narcotics", "narcoberries"].map(|c| figure(c) as u64)
        );
        assert_near(
            plan.seconds,
            figure("seconds"),
            0.006 + 1e-6 * figure("seconds"),
        );
        assert_near(found.max_torpor, figure("max_torpor"), 0.051);
        assert_near(
            found.torpor_drain,
            figure("torpor_drain"),
            1e-6 * figure("torpor_drain").max(1.0),
        );
        assert_near(plan.effectiveness, figure("effectiveness_hyperbolic"), 1e-4);
        assert_near(
            tame(&stepwise).plans[0].effectiveness,
            figure("effectiveness_stepwise"),
            1e-4,
        );
    }
}

fn assert_knockouts_agree(path: PathBuf) {
    for row in rows(path) {
        println!("{row:?}");
        let [weapon_damage, melee_damage] =
            ["weapon_damage", "melee_damage"].map(|column| row[column].parse().unwrap());
        let input = KnockoutInput {
            weapon: Weapon::find(&row["weapon"]).ok(),
            weapon_damage,
            melee_damage,
            ..KnockoutInput::default()
        };
        let (creature, level) = (
            CATALOGS.ase.find(&row["creature"]).unwrap(),
            row["level"].parse().unwrap(),
        );
        let found = &Calculator::new(Game::Ase, &Constants::published())
            .knockout(creature, level, &input)
            .unwrap()
            .results[0];
        assert_eq!(found.hits, row["hits"].parse().ok());
        assert_near(
            found.torpor_per_hit,
            row["torpor_per_hit"].parse().unwrap(),
            1e-4,
        );
        assert_near(
            found.damage_per_hit,
            row["damage_per_hit"].parse().unwrap(),
            1e-4,
        );
    }
}

#[test]
fn a_sample_of_crumplecorns_answers_agrees() {
    assert_tames_agree(in_repository("tests/fixtures/crumplecorn-tames.csv"));
    assert_knockouts_agree(in_repository("tests/fixtures/crumplecorn-knockouts.csv"));
}

#[test]
#[ignore = "needs the reference data"]
fn shared_answers_of_crumplecorn_all_agree() {
    assert_tames_agree(shared("reference/tames.csv"));
    assert_knockouts_agree(shared("reference/knockouts.csv"));
}

#[test]
#[ignore = "needs the reference data"]
fn shared_value_files_give_the_committed_tables() {
    let [ase, asa, diets] = ["values", "ASA-values", "tamingFoodData"]
        .map(|name| fs::read_to_string(shared(&format!("ark-data/{name}.json"))).unwrap());
    for table in generate_tables(&ase, &asa, &diets).unwrap() {
        assert!(
            table.text == fs::read_to_string(in_repository("data").join(table.name)).unwrap(),
            "{} is stale",
            table.name
        );
    }
}

#[test]
#[ignore = "needs the reference data"]
fn shared_value_files_import() {
    let folder = Folder::empty();
    let before = folder.json("tame rex 150");
    for name in ["mod-antrodemus", "values", "ASA-values", "tamingFoodData"] {
        folder.ok(&format!(
            "import \"{}\"",
            shared(&format!("ark-data/{name}.json")).display()
        ));
    }
    assert_near(
        &folder.json("tame Antrodemus 100")["max_torpor"],
        4858.0,
        1e-6,
    );
    assert_eq!(folder.json("tame rex 150"), before);
}

//! The tables under `data/`: reading those compiled in, and generating them from value files.

use std::{collections::BTreeMap, sync::Arc, sync::LazyLock};

use serde::{Deserialize, Serialize};

use super::bundled::rows;
use super::{Catalog, Creature, Food, Game, Import, value_file};
use crate::error::Result;

/// ASA has these under other names and blueprints.
const REPLACED_IN_ASA: [&str; 2] = ["Chalk Golem", "Ice Golem"];

#[derive(Serialize, Deserialize)]
struct DietRow {
    diet: String,
    food: String,
    food_value: f64,
    affinity: f64,
    stack: Option<u32>,
    unconfirmed: Option<bool>,
    assumed: Option<bool>,
    only_in: Option<Game>,
}

pub(super) fn creatures(game: Game) -> Vec<Creature> {
    static DIETS: LazyLock<Vec<DietRow>> =
        LazyLock::new(|| rows(include_str!("../../data/diets.csv")));
    let food = |row: &DietRow| Food {
        name: row.food.clone(),
        food_value: row.food_value,
        affinity: row.affinity,
        stack: row.stack.unwrap_or(1),
        unconfirmed: row.unconfirmed.unwrap_or(false),
        assumed: row.assumed.unwrap_or(false),
    };
    let in_game = |row: &&DietRow| row.only_in.is_none_or(|only| only == game);
    let diets: BTreeMap<&str, Arc<[Food]>> = DIETS
        .chunk_by(|a, b| a.diet == b.diet)
        .map(|rows| {
            (
                rows[0].diet.as_str(),
                rows.iter().filter(in_game).map(food).collect(),
            )
        })
        .collect();
    let mut creatures: Vec<Creature> = rows(match game {
        Game::Asa => include_str!("../../data/creatures-asa.csv"),
        Game::Ase => include_str!("../../data/creatures-ase.csv"),
    });
    for creature in &mut creatures {
        creature.foods = creature
            .diet
            .as_deref()
            .and_then(|diet| diets.get(diet))
            .cloned()
            .unwrap_or_default();
    }
    creatures
}

/// A file for `data/`.
#[derive(Debug)]
pub struct GeneratedTable {
    /// Its file name.
    pub name: &'static str,
    /// Its contents.
    pub text: String,
}

/// Makes the creature and diet tables from the text of Smart Breeding's `values.json`,
/// `ASA-values.json` and `tamingFoodData.json`.
pub fn generate_tables(
    ase_values: &str,
    asa_values: &str,
    food_data: &str,
) -> Result<Vec<GeneratedTable>> {
    let mut ase = Catalog::new(Game::Ase, Vec::new());
    let ase_version = import_into(&mut ase, ase_values)?;
    let mut inherited = ase.creatures().to_vec();
    inherited.retain(|creature| !REPLACED_IN_ASA.contains(&creature.name.as_str()));
    for creature in &mut inherited {
        creature.wild_stats = value_file::asa_wild_stats(creature.stats_present, None);
        creature.apply_known_method(Game::Asa);
    }
    let mut asa = Catalog::new(Game::Asa, inherited);
    let asa_version = import_into(&mut asa, asa_values)?;
    import_into(&mut ase, food_data)?;
    let food_version = import_into(&mut asa, food_data)?;
    ase.assume_reported_diets();
    asa.assume_reported_diets();

    // Creatures that eat alike share one diet, named after the one with the shortest name.
    let mut eaters: Vec<&Creature> = asa
        .creatures()
        .iter()
        .filter(|creature| !creature.foods.is_empty())
        .collect();
    eaters.sort_by_key(|creature| (creature.name.len(), &creature.name));
    let diet_of = |name: &str| {
        let foods = &asa.find(name).ok()?.foods;
        eaters
            .iter()
            .find(|eater| eater.foods == *foods)
            .map(|eater| eater.name.clone())
    };
    let creature_rows = |catalog: &Catalog| {
        let with_diet = |creature: &Creature| Creature {
            diet: diet_of(&creature.name),
            ..creature.clone()
        };
        let mut rows: Vec<Creature> = catalog.creatures().iter().map(with_diet).collect();
        rows.sort_by(|a, b| a.name.cmp(&b.name));
        rows
    };
    let in_ase = |food: &Food| {
        food.assumed
            || ase
                .creatures()
                .iter()
                .any(|eater| eater.foods.iter().any(|own| own.name == food.name))
    };
    let mut diet_rows = Vec::new();
    for eater in eaters
        .iter()
        .filter(|eater| diet_of(&eater.name).as_ref() == Some(&eater.name))
    {
        diet_rows.extend(eater.foods.iter().map(|food| DietRow {
            diet: eater.name.clone(),
            food: food.name.clone(),
            food_value: food.food_value,
            affinity: food.affinity,
            stack: (food.stack > 1).then_some(food.stack),
            unconfirmed: food.unconfirmed.then_some(true),
            assumed: food.assumed.then_some(true),
            only_in: (!in_ase(food)).then_some(Game::Asa),
        }));
    }
    diet_rows.sort_by(|a, b| a.diet.cmp(&b.diet));
    Ok(vec![
        table(
            "creatures-ase.csv",
            &format!("ASE {ase_version}"),
            &creature_rows(&ase),
        ),
        table(
            "creatures-asa.csv",
            &format!("ASA {asa_version}"),
            &creature_rows(&asa),
        ),
        table("diets.csv", &format!("Diets {food_version}"), &diet_rows),
    ])
}

fn import_into(catalog: &mut Catalog, value_file: &str) -> Result<String> {
    let import = Import::from_value_file(value_file, catalog)?;
    let version = import.version.clone();
    catalog.add_import(import);
    Ok(version)
}

fn table(name: &'static str, version: &str, rows: &[impl Serialize]) -> GeneratedTable {
    let credit = format!("# {version}. Generated: README.md in this folder has the credits.\n");
    let mut writer = csv::Writer::from_writer(credit.into_bytes());
    rows.iter()
        .try_for_each(|row| writer.serialize(row))
        .expect("flat rows serialise into memory");
    let bytes = writer.into_inner().expect("writing into memory can't fail");
    GeneratedTable {
        name,
        text: String::from_utf8_lossy(&bytes).into_owned(),
    }
}

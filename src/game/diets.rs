//! Foods that the game data leaves out: some that it misses, and the diets of newer creatures.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use super::{Catalog, Creature, Food, bundled, names};

/// A food is a usual one if so many creatures take it with the very same figures.
const USUAL_EATERS: usize = 8;

#[derive(Deserialize)]
struct FoodRow {
    creature: String,
    food: String,
    food_value: f64,
    affinity: f64,
}

#[derive(Deserialize)]
struct ReportedDiet {
    creature: String,
    foods: String,
    like: Option<String>,
}

static REPORTED_DIETS: LazyLock<Vec<ReportedDiet>> =
    LazyLock::new(|| bundled::rows(include_str!("../../data/reported-diets.csv")));

impl FoodRow {
    fn to_food(&self) -> Food {
        Food::new(&self.food, self.food_value, self.affinity)
    }
}

/// Adds to each diet, by its eater's name, the foods that it is known to miss.
pub(super) fn add_missing_foods(diets: &mut BTreeMap<String, Vec<Food>>) {
    let missing: Vec<FoodRow> = bundled::rows(include_str!("../../data/missing-foods.csv"));
    for (eater, foods) in diets {
        for row in names::rows_about(eater, &missing, |row| &row.creature) {
            if !foods.iter().any(|food| food.name == row.food) {
                foods.push(row.to_food());
            }
        }
    }
}

impl Creature {
    fn reported_diet(&self) -> Option<&'static ReportedDiet> {
        names::rows_about(self.name_on_record(), &REPORTED_DIETS, |row| &row.creature).pop()
    }

    /// What it is reported to eat where the game data has no diet for it, the best first.
    pub fn reported_foods(&self) -> Vec<&'static str> {
        let foods = self.reported_diet().map_or("", |diet| &diet.foods);
        foods.split_terminator('|').collect()
    }
}

impl Catalog {
    /// Gives each creature that is fed, and has no diet, its reported foods with assumed figures.
    /// A food that has no figures to assume is left out.
    pub(super) fn assume_reported_diets(&mut self) {
        let usual = self.usual_foods();
        let unusual: Vec<FoodRow> = bundled::rows(include_str!("../../data/reported-foods.csv"));
        for position in 0..self.creatures().len() {
            let creature = &self.creatures()[position];
            if !creature.rules.is_fed() || !creature.foods.is_empty() {
                continue;
            }
            let like = creature
                .reported_diet()
                .and_then(|diet| self.find(diet.like.as_ref()?).ok());
            let mut foods = like.map_or(Vec::new(), |like| like.foods.to_vec());
            for name in creature.reported_foods() {
                let is_own = |row: &&FoodRow| {
                    row.food == name && [&creature.name, ""].contains(&&*row.creature)
                };
                match (
                    unusual.iter().find(is_own),
                    usual.iter().find(|food| food.name == name),
                ) {
                    (Some(own), _) => foods.push(own.to_food()),
                    (None, Some(food)) => foods.extend(with_better_kibbles(food, &usual)),
                    (None, None) => {}
                }
            }
            self.creatures_mut()[position].foods = foods.iter().map(Food::as_assumed).collect();
        }
    }

    /// Each usual food, with its commonest figures. A kibble has those for a creature that it suits.
    fn usual_foods(&self) -> Vec<Food> {
        let mut eaters: Vec<(&Food, usize)> = Vec::new();
        for food in self
            .creatures()
            .iter()
            .flat_map(|creature| creature.foods.iter())
        {
            match eaters.iter_mut().find(|(known, _)| *known == food) {
                Some((_, count)) => *count += 1,
                None => eaters.push((food, 1)),
            }
        }
        eaters.retain(|&(_, count)| count >= USUAL_EATERS);
        eaters.sort_by(|a, b| a.0.name.cmp(&b.0.name).then(b.1.cmp(&a.1)));
        eaters.dedup_by(|a, b| a.0.name == b.0.name);
        let mut usual: Vec<Food> = eaters.into_iter().map(|(food, _)| food.clone()).collect();
        // The top tier suits every creature, so it has the figures of a kibble that suits.
        if let Some(top) = usual.iter().max_by_key(|food| food.kibble_tier()).cloned() {
            for kibble in usual.iter_mut().filter(|food| food.kibble_tier().is_some()) {
                kibble.food_value = top.food_value;
                kibble.affinity = top.affinity;
            }
        }
        usual
    }
}

/// A creature that takes one tier of kibble takes each above it.
fn with_better_kibbles(food: &Food, usual: &[Food]) -> Vec<Food> {
    let is_better =
        |other: &&Food| food.kibble_tier().is_some() && other.kibble_tier() > food.kibble_tier();
    [food]
        .into_iter()
        .chain(usual.iter().filter(is_better))
        .cloned()
        .collect()
}

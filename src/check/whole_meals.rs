//! How many saved tames a whole meal explains.
//!
//! No file names the food or the server's rates. But if the game data is right, then at some usual
//! multiplier a whole number of items tames the creature and gives exactly the x that was stored.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use crate::game::{Game, Method, Rates};
use crate::measurement::{Feeding, Measurements, Row};

/// Only so many tames of a game are tried.
const MOST_TAMES: usize = 5000;
/// The first of two foods is tried up to this count.
const MOST_OF_FIRST: u32 = 200;
/// Two foods could match by chance, so they are tried only at multipliers that so many of the source's
/// one-food tames have.
const FEWEST_ALIKE: usize = 3;

/// The saved tames of one game.
#[derive(Debug, Clone, Serialize)]
pub struct WholeMeals {
    /// The game.
    pub game: Game,
    /// How many have a stored x and a known diet.
    pub tames: usize,
    /// How many of them one food explains.
    pub one_food: usize,
    /// How many more two foods explain.
    pub two_foods: usize,
}

struct Tame {
    source: u64,
    x: f64,
    ineffectiveness: f64,
    needed: f64,
    /// For each way of taming it, the different affinities of one feed, before multipliers.
    menus: Vec<Vec<f64>>,
}

/// For each game that has tames with a stored x.
pub fn whole_meals(all: &Measurements) -> Vec<WholeMeals> {
    let of_game = |game: Game| {
        let tames: Vec<Tame> = all
            .feeding
            .iter()
            .filter(|row| row.game == game)
            .filter_map(Tame::of)
            .take(MOST_TAMES)
            .collect();
        let mut multipliers: Vec<f64> = [1.0, 2.0, Rates::HIDDEN_TODAY]
            .iter()
            .flat_map(|hidden| Rates::USUAL_SPEEDS.map(|speed| speed * hidden))
            .collect();
        multipliers.sort_by(f64::total_cmp);
        multipliers.dedup();

        let mut uses: BTreeMap<(u64, usize), usize> = BTreeMap::new();
        let mut unexplained = Vec::new();
        for tame in &tames {
            let fitting: Vec<usize> = (0..multipliers.len())
                .filter(|&index| tame.fits_one_food(multipliers[index]))
                .collect();
            for &index in &fitting {
                *uses.entry((tame.source, index)).or_default() += 1;
            }
            if fitting.is_empty() {
                unexplained.push(tame);
            }
        }
        let fits_two_foods = |tame: &&&Tame| {
            let mut of_source = uses.range((tame.source, 0)..(tame.source, multipliers.len()));
            of_source.any(|(&(_, index), &uses)| {
                uses >= FEWEST_ALIKE && tame.fits_two_foods(multipliers[index])
            })
        };
        (!tames.is_empty()).then(|| WholeMeals {
            game,
            tames: tames.len(),
            one_food: tames.len() - unexplained.len(),
            two_foods: unexplained.par_iter().filter(fits_two_foods).count(),
        })
    };
    Game::ALL.into_iter().filter_map(of_game).collect()
}

impl Tame {
    fn of(row: &Row<Feeding>) -> Option<Self> {
        let creature = row.creature;
        let x = row.reading.ineffectiveness_sum?;
        let menu = |method: Method| {
            let by_hand = creature
                .passive_affinity
                .filter(|_| method == Method::Passive)
                .unwrap_or(1.0);
            let mut affinities: Vec<f64> = creature
                .foods
                .iter()
                .map(|food| food.affinity * f64::from(food.stack) * by_hand)
                .collect();
            affinities.sort_by(f64::total_cmp);
            affinities.dedup();
            affinities
        };
        (creature.rules.is_fed() && creature.foods.iter().any(|food| !food.assumed)).then(|| Self {
            source: row.source.key,
            x,
            ineffectiveness: creature.ineffectiveness,
            needed: creature.affinity_needed(row.reading.level),
            menus: creature.methods().map(menu).collect(),
        })
    }

    /// Whether the tame's x is that of `first` feeds of one affinity, and enough of `last` to finish.
    fn fits(&self, first: u32, of_first: f64, last: f64) -> bool {
        let rest = ((self.needed - f64::from(first) * of_first) / last * (1.0 - 1e-9)).ceil();
        let x = self.ineffectiveness * (f64::from(first) / of_first + rest / last);
        // The game sums x in single precision, and a library keeps 1 ÷ (1 + x) in it.
        rest >= 1.0 && (x - self.x).abs() < 5e-6 * self.x + 1e-7
    }

    fn fits_one_food(&self, multiplier: f64) -> bool {
        self.menus
            .iter()
            .flatten()
            .any(|affinity| self.fits(0, 1.0, affinity * multiplier))
    }

    fn fits_two_foods(&self, multiplier: f64) -> bool {
        let fits_pair = |first: f64, last: f64| {
            let mut counts =
                (1..=MOST_OF_FIRST).take_while(|&count| f64::from(count) * first < self.needed);
            counts.any(|count| self.fits(count, first, last))
        };
        self.menus.iter().any(|menu| {
            menu.iter().any(|first| {
                menu.iter()
                    .any(|last| fits_pair(first * multiplier, last * multiplier))
            })
        })
    }
}

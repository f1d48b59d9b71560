//! How creatures' levels fell among their stats, beside the game data's number of stats that take them.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::game::{Creature, Game};
use crate::measurement::Measurements;

/// A stat with no points is taken to get none if chance would leave one empty less often than this.
const RARE: f64 = 1e-4;

/// The points of one game's creatures.
#[derive(Debug, Clone, Serialize)]
pub struct WildPoints {
    /// The game.
    pub game: Game,
    /// How many creatures.
    pub rows: usize,
    /// How many points they have.
    pub points: u64,
    /// The share of those in health.
    pub observed: f64,
    /// The share that the game data predicts.
    pub predicted: f64,
    /// The species whose points fall among another number of stats than the game data has.
    pub mismatches: Vec<StatMismatch>,
}

/// A species whose points contradict the game data.
#[derive(Debug, Clone, Serialize)]
pub struct StatMismatch {
    /// Its name.
    pub creature: String,
    /// How many of it show this.
    pub rows: usize,
    /// The number of stats that have points.
    pub observed: usize,
    /// The number that the game data gives.
    pub predicted: usize,
}

struct Species<'a> {
    creature: &'a Creature,
    rows: usize,
    /// By stat, health first.
    points: [u64; 8],
}

pub(super) fn wild_points(all: &Measurements) -> Vec<WildPoints> {
    let of_game = |game: Game| {
        let mut by_name: BTreeMap<&str, Species> = BTreeMap::new();
        for row in all
            .wild
            .iter()
            .filter(|row| row.game == game && row.creature.wild_stats > 0)
        {
            let Some(points) = row.reading.points else {
                continue;
            };
            let species = by_name.entry(&row.creature.name).or_insert(Species {
                creature: row.creature,
                rows: 0,
                points: [0; 8],
            });
            species.rows += 1;
            for (sum, count) in species.points.iter_mut().zip(points) {
                *sum += u64::from(count);
            }
        }
        let species = by_name.values();
        let points: u64 = species.clone().map(Species::total).sum();
        let expected: f64 = species
            .clone()
            .map(|species| species.total() as f64 / f64::from(species.creature.wild_stats))
            .sum();
        (points > 0).then(|| WildPoints {
            game,
            rows: species.clone().map(|species| species.rows).sum(),
            points,
            observed: species
                .clone()
                .map(|species| species.points[0])
                .sum::<u64>() as f64
                / points as f64,
            predicted: expected / points as f64,
            mismatches: species.filter_map(Species::mismatch).collect(),
        })
    };
    Game::ALL.into_iter().filter_map(of_game).collect()
}

impl Species<'_> {
    fn total(&self) -> u64 {
        self.points.iter().sum()
    }

    fn mismatch(&self) -> Option<StatMismatch> {
        let observed = self.points.iter().filter(|&&points| points > 0).count();
        let predicted = usize::from(self.creature.wild_stats);
        let chance_of_an_empty_stat =
            predicted as f64 * (1.0 - 1.0 / predicted as f64).powf(self.total() as f64);
        let is_wrong =
            observed > predicted || (observed < predicted && chance_of_an_empty_stat < RARE);
        is_wrong.then(|| StatMismatch {
            creature: self.creature.name.clone(),
            rows: self.rows,
            observed,
            predicted,
        })
    }
}

//! Simulated readings for tests, benchmarks and the accuracy study. None of them is a measurement.
//!
//! The figures and formulas here are written out on purpose, so that they don't come from the code under test.

#![allow(dead_code, reason = "each test, benchmark and study uses a part")]

pub mod mistakes;
pub mod tribe;

use std::fmt::Write;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use tamefit::{fit::Advice, game::Catalogs};

pub const TORPOR_HEADER: &str = "creature,level,torpor_start,torpor_end,seconds,note\n";
pub const FEEDING_HEADER: &str = "creature,level,food,count,effectiveness\n";

/// A name, torpor at level 1, and drain per second at level 1.
pub type Species<'a> = (&'a str, f64, f64);

pub const SPECIES: [Species; 5] = [
    ("Ankylosaurus", 420.0, 0.3),
    ("Raptor", 180.0, 0.3),
    ("Doedicurus", 800.0, 0.75),
    ("Rex", 1550.0, 0.725),
    ("Spino", 850.0, 2.1333332),
];

/// A name, its ineffectiveness, a food, and that food's affinity at official rates.
const MEALS: [(&str, f64, &str, f64); 4] = [
    ("Rex", 1.25, "Raw Meat", 200.0),
    ("Rex", 1.25, "Raw Prime Meat", 600.0),
    ("Carnotaurus", 1.875, "Raw Meat", 200.0),
    ("Pteranodon", 3.125, "Raw Meat", 200.0),
];

pub fn power(exponent: f64, coefficient: f64) -> impl Fn(f64) -> f64 + Copy {
    move |level| 1.0 + (level - 1.0).powf(exponent) / coefficient
}

pub fn published(level: f64) -> f64 {
    power(0.800403041, 22.39671632)(level)
}

pub fn pool(level: f64) -> f64 {
    (1.0 + 0.06 * (level - 1.0)).powf(0.625)
}

pub fn linear(level: f64) -> f64 {
    1.0 + 0.01819 * level
}

/// A player with a stopwatch.
pub struct Player {
    pub random: ChaCha8Rng,
    /// The standard deviation of each press, in seconds.
    pub reaction: f64,
    /// The standard deviation of the server's pace, as a share.
    pub lag: f64,
    /// The share of readings whose time is mistyped.
    pub slips: f64,
}

impl Player {
    pub fn new(seed: u64) -> Self {
        Self {
            random: ChaCha8Rng::seed_from_u64(seed),
            reaction: 0.3,
            lag: 0.0,
            slips: 0.0,
        }
    }

    pub fn normal(&mut self, deviation: f64) -> f64 {
        deviation * self.random.sample::<f64, _>(StandardNormal)
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        *items.choose(&mut self.random).unwrap()
    }

    pub fn wild_level(&mut self) -> f64 {
        5.0 * f64::from(self.random.random_range(1..=30))
    }

    /// The readings that `advice` asks for, each with its game in front.
    pub fn follow(
        &mut self,
        advice: &Advice,
        catalogs: &Catalogs,
        curve: impl Fn(f64) -> f64,
    ) -> String {
        let mut rows = String::new();
        for next in &advice.suggestions {
            let creature = catalogs.of(advice.game).find(&next.creature).unwrap();
            let species = (
                &*creature.name,
                creature.torpor,
                creature.torpor_rate.unwrap(),
            );
            let reading = self.reading(species, next.level.into(), next.seconds, &curve);
            rows += &format!("{},{reading}", advice.game);
        }
        rows
    }

    /// An exponent and a coefficient that give 3.2 to 4.4 times the level-1 drain at level 150.
    pub fn random_power_curve(&mut self) -> (f64, f64) {
        let exponent = self.random.random_range(0.72..0.9);
        (
            exponent,
            149_f64.powf(exponent) / self.random.random_range(2.2..3.4),
        )
    }

    /// One row, timed for about `seconds` or until the creature has nearly woken.
    pub fn reading(
        &mut self,
        (name, torpor, drain): Species,
        level: f64,
        seconds: f64,
        curve: impl Fn(f64) -> f64,
    ) -> String {
        let rate = drain * curve(level);
        let start = torpor * (1.0 + 0.06 * (level - 1.0)) * self.random.random_range(0.7..1.0);
        let elapsed = seconds.min(0.9 * start / rate);
        let timed = elapsed * (1.0 + self.normal(self.lag)) + self.normal(self.reaction)
            - self.normal(self.reaction);
        let slipped = self.random.random_bool(self.slips);
        let (timed, note) = if slipped {
            (timed * self.pick(&[0.1, 0.6, 1.5, 10.0]), "slip")
        } else {
            (timed, "")
        };
        format!(
            "{name},{level},{start:.1},{:.1},{timed:.2},{note}\n",
            start - rate * elapsed
        )
    }

    /// A row of a random species, level and length.
    pub fn random_reading(&mut self, species: &[Species], curve: impl Fn(f64) -> f64) -> String {
        let (species, level) = (self.pick(species), self.wild_level());
        let seconds =
            self.pick(&[10.0, 20.0, 30.0, 60.0, 120.0, 300.0]) * self.random.random_range(0.9..1.1);
        self.reading(species, level, seconds, curve)
    }

    pub fn torpor_table_of(
        &mut self,
        species: &[Species],
        rows: usize,
        curve: impl Fn(f64) -> f64 + Copy,
    ) -> String {
        (0..rows).fold(TORPOR_HEADER.to_owned(), |table, _| {
            table + &self.random_reading(species, curve)
        })
    }

    pub fn torpor_table(&mut self, rows: usize, curve: impl Fn(f64) -> f64 + Copy) -> String {
        self.torpor_table_of(&SPECIES, rows, curve)
    }

    /// Effectiveness read to a tenth after up to `most_items`, under `share(k, count)`.
    pub fn feeding_table(
        &mut self,
        rows: usize,
        most_items: u32,
        share: impl Fn(f64, f64) -> f64,
    ) -> String {
        let mut table = FEEDING_HEADER.to_owned();
        for _ in 0..rows {
            let (name, ineffectiveness, food, affinity) = self.pick(&MEALS);
            let count = self.random.random_range(1..=most_items);
            let percent = 100.0 * share(ineffectiveness / affinity, count.into());
            writeln!(table, "{name},150,{food},{count},{percent:.1}").unwrap();
        }
        table
    }
}

pub fn hyperbolic(scale: f64) -> impl Fn(f64, f64) -> f64 + Copy {
    move |k, count| 1.0 / (1.0 + scale * k * count)
}

/// A table with one more column in front, whose cells are these in turn.
pub fn in_turn(column: &str, cells: &[&str], table: &str) -> String {
    let cells = [column].into_iter().chain(cells.iter().copied().cycle());
    cells
        .zip(table.lines())
        .map(|(cell, row)| format!("{cell},{row}\n"))
        .collect()
}

//! The kinds of row, as values that are known to be possible.

use std::sync::Arc;

use serde::Serialize;

use crate::game::{
    Amount, Creature, Game, Level, Method, Multiplier, Percent, Portion, Rates, Weapon,
};

/// One row of a table.
#[derive(Debug, Clone)]
pub struct Row<'a, T> {
    /// What was measured.
    pub reading: T,
    /// The creature that it was measured on.
    pub creature: &'a Creature,
    /// The game.
    pub game: Game,
    /// Who took the reading.
    pub origin: Origin,
    /// Its table, as an index into the list of files.
    pub file: u16,
    /// Its line in that table.
    pub line: u32,
    /// A hash of its figures, the same however the table was saved.
    pub fingerprint: u64,
    /// Its text columns, if it has any.
    pub details: Option<Box<Details>>,
}

/// Who took a reading.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// A player, with reaction time, server lag and a display that shows tenths.
    #[default]
    Player,
    /// The game itself, which wrote it into a save file.
    Save,
}

/// A row's text columns; empty where it has none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Details {
    /// Shared by the rows of one knock-out.
    pub run: Box<str>,
    /// As year-month-day, or as typed where day and month can't be told apart.
    pub date: Box<str>,
    /// Where the reading comes from.
    pub source: Box<str>,
    /// Anything else.
    pub note: Box<str>,
}

/// How fast torpor or food fell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fall {
    /// The wild level; fractional where it was derived from the maximum torpor.
    pub level: f64,
    /// Points lost per second.
    pub per_second: f64,
    /// The server's multiplier on that.
    pub multiplier: Multiplier,
    /// The first reading; 0 for a ready rate.
    pub start: f32,
    /// The points lost between the two readings; 0 for a ready rate.
    pub drop: f32,
}

/// Effectiveness after some feeding.
#[derive(Debug, Clone)]
pub struct Feeding {
    /// The wild level.
    pub level: Level,
    /// What was eaten. A portion without a count is as many as the tame took.
    pub meal: Arc<[Portion]>,
    /// In percent.
    pub effectiveness: f64,
    /// Whether the last item ended the tame.
    pub finished: bool,
    /// How it was fed.
    pub method: Method,
    /// Whether a Sanguine Elixir was used.
    pub elixir: bool,
    /// The bonus levels shown.
    pub bonus_levels: Option<u32>,
    /// How long the feeding took.
    pub seconds: Option<f64>,
    /// The narcotics used.
    pub narcotics: Option<u32>,
    /// The server's rates.
    pub rates: Rates,
}

/// The hits that knocked a creature out.
#[derive(Debug, Clone)]
pub struct Hits {
    /// The wild level.
    pub level: Level,
    /// The weapon.
    pub weapon: &'static Weapon,
    /// How many it took.
    pub hits: u32,
    /// The weapon's damage stat.
    pub weapon_damage: Percent,
    /// The attacker's melee stat.
    pub melee_damage: Percent,
    /// Where they landed.
    pub zone: Option<String>,
    /// Seconds between them.
    pub interval: Option<Amount>,
    /// The server's rates.
    pub rates: Rates,
}

impl Fall {
    /// How long it was timed; `None` for a ready rate.
    pub fn seconds(&self) -> Option<f64> {
        (self.drop > 0.0).then(|| f64::from(self.drop) / self.per_second)
    }

    /// The rate that an official server would have shown.
    pub fn official_rate(&self) -> f64 {
        self.per_second / self.multiplier.get()
    }
}

impl Feeding {
    /// How many items were eaten, if every portion was counted.
    pub fn count(&self) -> Option<u64> {
        self.meal.iter().map(|portion| portion.count).sum()
    }
}

impl<T> Row<'_, T> {
    /// A hash that the rows of one knock-out share, if this row belongs to a run.
    pub(crate) fn run(&self) -> Option<u64> {
        let run = self
            .details
            .as_ref()
            .map(|details| &*details.run)
            .filter(|run| !run.is_empty())?;
        Some(mix_text(mix_text(0, &self.creature.name), run))
    }
}

/// The rows of one kind, in the batches that they were read in.
#[derive(Debug)]
pub struct Rows<'a, T> {
    pub(crate) batches: Vec<Vec<Row<'a, T>>>,
}

impl<T> Default for Rows<'_, T> {
    fn default() -> Self {
        Self {
            batches: Vec::new(),
        }
    }
}

impl<'a, T> Rows<'a, T> {
    /// Each row, in the order read.
    pub fn iter(&self) -> impl Iterator<Item = &Row<'a, T>> + Clone {
        self.batches.iter().flatten()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.batches.iter().map(Vec::len).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn append(&mut self, mut other: Self, first_file: u16) {
        if first_file > 0 {
            other
                .batches
                .iter_mut()
                .flatten()
                .for_each(|row| row.file += first_file);
        }
        self.batches.append(&mut other.batches);
    }
}

/// Folds a word into a hash with SplitMix64's finaliser. Fingerprints are stored, so this must never change.
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let z = (hash ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

pub(super) fn mix_text(hash: u64, text: &str) -> u64 {
    let word = |bytes: &[u8]| {
        bytes
            .iter()
            .fold(0, |word, &byte| word << 8 | u64::from(byte))
    };
    text.as_bytes().chunks(8).map(word).fold(hash, mix)
}

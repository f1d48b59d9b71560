//! What every kind of row has beside its reading.

use std::sync::Arc;

use jiff::civil::Date;
use serde::Serialize;

use super::hash::mix_text;
use super::{Column, Prediction};
use crate::game::{Creature, Game};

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
    /// The server that it was taken on.
    pub source: Arc<Source>,
    /// The day, if its date names just one.
    pub day: Option<Date>,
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

/// One server, as one person measured it.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// Its rows' `source` cell, or else their file's path below `measurements/`.
    pub name: Arc<str>,
    /// Whether the name is a file's.
    pub is_file: bool,
    /// Whether its rows' rates were read from the server's settings.
    pub rates_checked: bool,
    /// A hash of its name, whatever the letter case.
    pub(crate) key: u64,
}

impl Source {
    pub(super) fn new(name: &str, is_file: bool, rates_checked: bool) -> Self {
        Self {
            name: name.into(),
            is_file,
            rates_checked,
            key: mix_text(0, &name.to_lowercase()),
        }
    }
}

/// A row's text columns; empty where it has none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Details {
    /// Shared by the rows of one knock-out.
    pub run: Box<str>,
    /// Its date as typed, where that may mean more than one day.
    pub vague_date: Box<str>,
    /// Anything else.
    pub note: Box<str>,
    /// What `log` called it.
    pub id: Box<str>,
    /// What other calculators predict for it.
    pub predictions: Box<[Prediction]>,
    /// Every cell in its plain form, if the reader keeps them.
    pub(super) cells: Box<[(Column, String)]>,
}

impl<T> Row<'_, T> {
    /// A number that differs from day to day, and is 0 for no day.
    pub(crate) fn day_number(&self) -> u64 {
        self.day.map_or(0, |day| {
            (day.year() as u64) << 16 | (day.month() as u64) << 8 | day.day() as u64
        })
    }

    /// A hash that the rows of one knock-out share, if this row belongs to a run.
    pub(crate) fn run(&self) -> Option<u64> {
        let run = &self.details.as_ref()?.run;
        (!run.is_empty()).then(|| mix_text(mix_text(0, &self.creature.name), run))
    }
}

/// The rows of one kind.
#[derive(Debug)]
pub struct Rows<'a, T> {
    /// A long table is read in pieces, side by side. Joining them would double the memory needed.
    pub(super) pieces: Vec<Vec<Row<'a, T>>>,
}

impl<T> Default for Rows<'_, T> {
    fn default() -> Self {
        Self { pieces: Vec::new() }
    }
}

impl<'a, T> Rows<'a, T> {
    /// Each row, in the order read.
    pub fn iter(&self) -> impl Iterator<Item = &Row<'a, T>> + Clone {
        self.pieces.iter().flatten()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.pieces.iter().map(Vec::len).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All the rows, in slices that suit being worked side by side.
    pub(crate) fn slices(&self) -> impl Iterator<Item = &[Row<'a, T>]> {
        self.pieces.iter().map(Vec::as_slice)
    }

    /// Adds rows whose files come after `earlier_files` others.
    pub(super) fn append(&mut self, mut other: Self, earlier_files: u16) {
        if earlier_files > 0 {
            for row in other.pieces.iter_mut().flatten() {
                row.file += earlier_files;
            }
        }
        self.pieces.append(&mut other.pieces);
    }
}

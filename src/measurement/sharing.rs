//! Rows as clean tables, to share or to contribute.

use rustc_hash::FxHashSet;

use super::entry::header_line;
use super::{Column, Entry, Kind, Measurements, Row, Rows};

/// The rows of one kind as CSV.
#[derive(Debug)]
pub struct CleanTable {
    /// Their kind.
    pub kind: Kind,
    /// How many there are.
    pub rows: usize,
    /// The table, with corrections applied and every cell in its plain form.
    pub text: String,
}

impl Measurements<'_> {
    /// A table for each kind that has rows whose fingerprints aren't among `known`. The rows must
    /// have been read with [`Reader::keeps_cells`](super::Reader::keeps_cells).
    pub fn clean_tables(&self, known: &FxHashSet<u64>) -> Vec<CleanTable> {
        let table = |kind| match kind {
            Kind::Torpor => clean_table(kind, &self.torpor, known),
            Kind::Feeding => clean_table(kind, &self.feeding, known),
            Kind::Hunger => clean_table(kind, &self.hunger, known),
            Kind::Knockout => clean_table(kind, &self.knockout, known),
            Kind::Wild => clean_table(kind, &self.wild, known),
        };
        Kind::ALL
            .into_iter()
            .map(table)
            .filter(|table| table.rows > 0)
            .collect()
    }
}

fn clean_table<T>(kind: Kind, rows: &Rows<T>, known: &FxHashSet<u64>) -> CleanTable {
    let own = rows.iter().filter(|row| !known.contains(&row.fingerprint));
    let lines: Vec<String> = own.map(|row| entry(kind, row).line()).collect();
    CleanTable {
        kind,
        rows: lines.len(),
        text: header_line(kind) + &lines.concat(),
    }
}

/// Every row names its source, so that two servers stay two in one file.
fn entry<T>(kind: Kind, row: &Row<T>) -> Entry {
    let mut entry = Entry {
        kind,
        cells: row
            .details
            .iter()
            .flat_map(|details| details.cells.clone())
            .collect(),
    };
    entry.cells.extend([
        (Column::Game, row.game.key().to_owned()),
        (Column::Creature, row.creature.name.clone()),
        (Column::Source, row.source.name.to_string()),
    ]);
    entry
        .cells
        .extend(row.day.map(|day| (Column::Date, day.to_string())));
    entry
}

//! One sheet's filled cells, and no more of them than its file's size can account for.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::error::{Error, Result};

/// A sheet's last row and column, in any program.
const LARGEST: (u32, u32) = (1 << 20, 1 << 14);
/// What a cell counts for beside its text: about its size in a file.
const BYTES_PER_CELL: u64 = 20;

/// A sheet as text.
pub(in crate::measurement) struct Sheet {
    pub name: String,
    /// Its cells, parted by tabs.
    pub text: String,
    pub is_hidden: bool,
    /// The lines of its hidden rows that have anything in them.
    pub hidden_lines: Vec<u32>,
}

/// The bytes that a file's sheets may still take.
pub(super) struct Budget(Cell<u64>);

impl Budget {
    pub fn new(bytes: u64) -> Self {
        Self(Cell::new(bytes))
    }

    fn spend(&self, bytes: u64) -> Result<()> {
        self.0
            .set(self.0.get().checked_sub(bytes).ok_or_else(too_much)?);
        Ok(())
    }
}

pub(super) fn too_much() -> Error {
    Error::new(
        "it unpacks to more than the limit of 100 times its size",
        "Delete repeated or stray cells far from the table, or export it as CSV",
    )
}

/// Rows and columns count from 0.
pub(super) struct Grid<'b> {
    name: String,
    budget: &'b Budget,
    /// Each row's cells, with their columns.
    rows: BTreeMap<u32, Vec<(u32, Box<str>)>>,
    pub is_hidden: bool,
    pub hidden_rows: Vec<Range<u32>>,
}

impl<'b> Grid<'b> {
    pub fn new(name: String, budget: &'b Budget) -> Self {
        Self {
            name,
            budget,
            rows: BTreeMap::new(),
            is_hidden: false,
            hidden_rows: Vec::new(),
        }
    }

    pub fn set(&mut self, row: u32, column: u32, text: &str) -> Result<()> {
        self.fill(
            row..row.saturating_add(1),
            column..column.saturating_add(1),
            text,
        )
    }

    /// Puts the same text into a block of cells.
    pub fn fill(&mut self, rows: Range<u32>, columns: Range<u32>, text: &str) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if rows.end > LARGEST.0 || columns.end > LARGEST.1 {
            return Err(too_much());
        }
        let cells = rows.len() as u64 * columns.len() as u64;
        self.budget
            .spend(cells.saturating_mul(BYTES_PER_CELL + text.len() as u64))?;
        for row in rows {
            let cells = columns.clone().map(|column| (column, text.into()));
            self.rows.entry(row).or_default().extend(cells);
        }
        Ok(())
    }

    /// Cells merged down a column all hold what the first does. A title merged across stays one cell.
    pub fn merge(&mut self, rows: Range<u32>, column: u32) -> Result<()> {
        let first = self
            .rows
            .get(&rows.start)
            .and_then(|cells| cells.iter().find(|cell| cell.0 == column));
        let Some((_, text)) = first.cloned() else {
            return Ok(());
        };
        let below = (rows.start + 1).min(rows.end)..rows.end;
        let filled: Vec<u32> = self.rows.range(below).map(|(row, _)| *row).collect();
        filled
            .into_iter()
            .try_for_each(|row| self.set(row, column, &text))
    }

    pub fn merge_regions(&mut self, regions: &[calamine::Dimensions]) -> Result<()> {
        regions.iter().try_for_each(|region| {
            let ((top, left), (bottom, _)) = (region.start, region.end);
            self.merge(top..bottom.saturating_add(1), left)
        })
    }

    /// Empty columns are left out, and empty rows are empty lines.
    pub fn into_sheet(self) -> Result<Sheet> {
        let columns: BTreeSet<u32> = self.rows.values().flatten().map(|cell| cell.0).collect();
        let columns: Vec<u32> = columns.into_iter().collect();
        let lines = self.rows.last_key_value().map_or(0, |(row, _)| *row);
        self.budget
            .spend((self.rows.len() * columns.len()) as u64 / 4 + u64::from(lines))?;
        let (mut text, mut next_row) = (String::new(), 0);
        for (&row, cells) in &self.rows {
            text.extend((next_row..row).map(|_| '\n'));
            next_row = row + 1;
            let mut line = vec![""; columns.len()];
            for (column, cell) in cells {
                line[columns.partition_point(|known| known < column)] = cell;
            }
            line.into_iter().for_each(|cell| push_cell(&mut text, cell));
            text.push('\n');
        }
        let hidden: BTreeSet<u32> = self
            .hidden_rows
            .iter()
            .flat_map(|rows| self.rows.range(rows.clone()))
            .map(|(row, _)| row + 1)
            .collect();
        Ok(Sheet {
            name: self.name,
            text,
            is_hidden: self.is_hidden,
            hidden_lines: hidden.into_iter().collect(),
        })
    }
}

fn push_cell(text: &mut String, cell: &str) {
    let letters = cell.chars().map(|letter| {
        if matches!(letter, '\t' | '\r' | '\n') {
            ' '
        } else {
            letter
        }
    });
    if cell.starts_with('"') {
        *text += &format!("\"{}\"", letters.collect::<String>().replace('"', "\"\""));
    } else {
        text.extend(letters);
    }
    text.push('\t');
}

//! Columns that tamefit doesn't know by name, judged by what they hold.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::Table;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::game::{Game, Multiplier, names};
use crate::measurement::{Column, Kind};

/// A column is judged by so many of its cells.
const CELLS_SEEN: usize = 200;
/// Words that a header has only if it is about a server's rate,
const RATE_WORDS: [&str; 6] = ["server", "mult", "setting", "event", "rates", "boost"];
/// and words that a figure worked out from the readings may have too.
const VAGUE_WORDS: [&str; 4] = ["rate", "speed", "drain", "factor"];

impl Table<'_> {
    /// Reads a column of games as the game, and refuses one that may be a rate which the rows would otherwise lack.
    pub(super) fn judge_unknown_columns(&mut self, supplied: &[Column]) -> Result<()> {
        for place in self.header.ignored.clone() {
            let (title, cells) = (&self.header.cells[place], self.first_cells(place));
            if title.starts_with('#')
                || cells.is_empty()
                || Column::from_header(title).is_some_and(Column::is_server_rate)
            {
                continue;
            }
            let lacks =
                |column: Column| self.header.place(column).is_none() && !supplied.contains(&column);
            if lacks(Column::Game) && cells.iter().all(|cell| cell.parse::<Game>().is_ok()) {
                self.header.adopt(Column::Game, place);
            } else if let Some(rate) = main_rate(self.header.kind, title)
                .filter(|&rate| lacks(rate) && holds_a_rate(title, &cells))
            {
                let cause = format!(
                    "the column {} may hold a server's rate, which would change the result",
                    quoted(title)
                );
                let remedy = format!(
                    "Rename it {rate} if it does, or start its name with # to have it ignored"
                );
                return Err(Error::new(cause, remedy).of_kind(ErrorKind::Ambiguous));
            }
        }
        Ok(())
    }

    /// The first cells of a column that aren't empty.
    pub(super) fn first_cells(&self, place: usize) -> Vec<String> {
        let (mut cells, mut seen) = (Vec::new(), 0);
        self.each_record(|record| {
            let cell = record
                .cells
                .get(place)
                .map(str::trim)
                .filter(|cell| !cell.is_empty());
            cells.extend(
                cell.filter(|_| !self.is_no_row(record.cells))
                    .map(str::to_owned),
            );
            seen += 1;
            if cells.len() < CELLS_SEEN && seen < 10 * CELLS_SEEN {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        cells
    }
}

/// The rate that this kind's readings depend on most, unless the title is about another.
fn main_rate(kind: Kind, title: &str) -> Option<Column> {
    match kind {
        Kind::Feeding => Some(Column::TamingSpeed),
        _ if names::key(title).contains("tam") => None,
        Kind::Torpor => Some(Column::TorporDrain),
        Kind::Hunger => Some(Column::FoodDrain),
        Kind::Knockout => Some(Column::PlayerDamage),
        Kind::Wild => None,
    }
}

/// A server's rate is a number that row after row repeats, and matters only if it isn't 1.
fn holds_a_rate(title: &str, cells: &[String]) -> bool {
    let rates: Result<Vec<Multiplier>> = cells.iter().map(|cell| cell.parse()).collect();
    let Ok(rates) = rates else {
        return false;
    };
    let title = names::key(title);
    let has_any = |words: &[&str]| words.iter().any(|word| title.contains(word));
    let distinct: BTreeSet<u64> = rates.iter().map(|rate| rate.get().to_bits()).collect();
    let is_marked = cells.iter().all(|cell| cell.contains(['x', 'X', '×']));
    // A column called only "Server" numbers them.
    let is_named =
        has_any(&RATE_WORDS) && !["server", "serverid", "servernumber"].contains(&&*title);
    let is_repeated = has_any(&VAGUE_WORDS) && 2 * distinct.len() <= cells.len();
    rates.iter().any(|&rate| rate != Multiplier::ONE) && (is_marked || is_named || is_repeated)
}

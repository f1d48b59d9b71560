//! Reading all the rows of a table, a long one in pieces side by side.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::parser::{Parsed, Parser};
use super::{Cells, Table};
use crate::error::{Error, ErrorKind, Problem, Result};
use crate::measurement::kinds::{Context, Reading, feeding, hunger, knockout, torpor, wild};
use crate::measurement::{Kind, MAX_PROBLEMS, Measurements, Place, Reader, Row, Rows, TableName};

/// The lines that give no row, by why.
#[derive(Default)]
struct LeftOut {
    excluded: Vec<u32>,
    undated: usize,
    first_without_game: Option<u32>,
    problems: Vec<Problem>,
}

impl Table<'_> {
    /// Every row, or every bad one.
    pub fn measurements<'a>(
        &self,
        reader: &Reader<'a>,
        name: &TableName,
    ) -> Result<Measurements<'a>> {
        if let Some(log) = self.header.running_log {
            let laps = self
                .laps(log)
                .map_err(|error| error.in_file(name.shown()))?;
            let mut all = reader.text(name, &laps.text)?;
            all.warnings.extend(laps.warnings(name.shown()));
            return Ok(all);
        }
        let mut all = Measurements::default();
        let mut left_out = match self.header.kind {
            Kind::Torpor => self.read_into(&mut all.torpor, reader, name, torpor::parse),
            Kind::Feeding => self.read_into(&mut all.feeding, reader, name, feeding::parse),
            Kind::Hunger => self.read_into(&mut all.hunger, reader, name, hunger::parse),
            Kind::Knockout => self.read_into(&mut all.knockout, reader, name, knockout::parse),
            Kind::Wild => self.read_into(&mut all.wild, reader, name, wild::parse),
        };
        let file: Arc<str> = name.shown().into();
        if let Some(line) = left_out.first_without_game {
            let cause = "rows with no game count as ASA, but this workspace plays ASE";
            let remedy = "Add a game column, or give this file's game in measurements/sources.toml or with --set";
            left_out.problems.extend(
                Error::new(cause, remedy)
                    .of_kind(ErrorKind::Ambiguous)
                    .at_line(line)
                    .problems,
            );
        }
        if !left_out.problems.is_empty() {
            return Err(Error {
                problems: left_out.problems,
            }
            .in_file(file));
        }
        let warnings = self.header.warnings.iter();
        all.warnings = warnings
            .map(|warning| format!("{file}: {warning}"))
            .collect();
        if left_out.undated > 0 {
            let warning = format!(
                "{file}: rows with no date are outside the period, which leaves out {}",
                left_out.undated
            );
            all.warnings.push(warning);
        }
        let excluded = left_out.excluded.into_iter();
        all.excluded = excluded
            .map(|line| Place {
                file: file.clone(),
                line,
            })
            .collect();
        let ignored = self
            .header
            .ignored
            .iter()
            .map(|&place| &self.header.cells[place]);
        all.ignored_columns = ignored
            .filter(|title| !title.starts_with('#'))
            .map(|title| (title.clone(), file.clone()))
            .collect();
        all.files.push(file);
        Ok(all)
    }

    fn read_into<'a, T: Reading>(
        &self,
        rows: &mut Rows<'a, T>,
        reader: &Reader<'a>,
        name: &TableName,
        read: impl Fn(&Cells, &Context) -> Result<T> + Sync + Copy,
    ) -> LeftOut {
        // Once a piece has all the problems that will be shown, later pieces needn't be read.
        let hopeless_from = AtomicUsize::new(usize::MAX);
        let read_piece = |(bytes, lines): (Range<usize>, Range<u32>)| {
            let mut parser = Parser::new(reader, name);
            let mut rows: Vec<Row<T>> = Vec::with_capacity((lines.len() + 1).min(bytes.len() / 8));
            let mut left_out = LeftOut::default();
            self.walk(bytes.clone(), lines.start, |record| {
                let cells = Cells {
                    header: &self.header,
                    record: record.cells,
                    decimal_mark: &|| self.decimal_mark(),
                    corrections: &[],
                };
                match self
                    .check_shape(&record)
                    .and_then(|()| parser.parse(&cells, record.line, read))
                {
                    Ok(Parsed::Row(row)) if !self.is_comment(record.cells) => rows.push(row),
                    _ if self.is_no_row(record.cells) => {}
                    Ok(Parsed::Excluded) => left_out.excluded.push(record.line),
                    Ok(Parsed::Undated) => left_out.undated += 1,
                    Ok(Parsed::Row(_) | Parsed::OutsidePeriod) => {}
                    Ok(Parsed::WithoutGame) => {
                        _ = left_out.first_without_game.get_or_insert(record.line)
                    }
                    Err(error) => left_out
                        .problems
                        .extend(error.at_line(record.line).problems),
                }
                if left_out.problems.len() > MAX_PROBLEMS {
                    hopeless_from.fetch_min(bytes.start, Relaxed);
                }
                if hopeless_from.load(Relaxed) <= bytes.start {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            (rows, left_out)
        };
        let pieces: Vec<_> = self.pieces().into_par_iter().map(read_piece).collect();

        let mut all = LeftOut::default();
        for (piece, left_out) in pieces {
            rows.pieces.push(piece);
            all.excluded.extend(left_out.excluded);
            all.undated += left_out.undated;
            all.first_without_game = all.first_without_game.or(left_out.first_without_game);
            all.problems.extend(left_out.problems);
        }
        all.problems.truncate(MAX_PROBLEMS + 1);
        all
    }
}

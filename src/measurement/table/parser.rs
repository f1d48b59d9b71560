//! From a record to a row: the columns that all kinds share, and the corrections that apply.

use std::sync::Arc;

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::cells::{Cells, about};
use super::date::parse_date;
use crate::error::{Error, Result, quoted};
use crate::game::{Creature, Game, names};
use crate::measurement::corrections::Correction;
use crate::measurement::hash::mix_text;
use crate::measurement::kinds::{Context, Reading};
use crate::measurement::{Column, Details, Origin, Reader, Row, Source, TableName};

const SUMMARIES: [&str; 8] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "average",
    "avg",
    "mean",
    "median",
];

/// What became of a record.
pub(super) enum Parsed<'a, T> {
    Row(Row<'a, T>),
    Excluded,
    /// A period was asked for, and it has no date.
    Undated,
    OutsidePeriod,
    /// It names no game, where none can be assumed.
    WithoutGame,
}

/// Parses the records of one table, and remembers what it has already looked up.
pub(super) struct Parser<'a, 'r> {
    reader: &'r Reader<'a>,
    table: &'r TableName,
    /// By game, each spelling with its creature and the hash that its rows' fingerprints start from.
    creatures: [FxHashMap<String, Result<(&'a Creature, u64)>>; 2],
    /// By whether the rates were checked, each `source` cell with its source.
    sources: [FxHashMap<String, Arc<Source>>; 2],
    /// The same for rows with no such cell.
    file_sources: [Arc<Source>; 2],
    corrections: LastLookup<Vec<&'r Correction>>,
    days: LastLookup<Vec<Date>>,
}

/// What a cell meant when it was last seen. Neighbouring rows mostly share their date and source.
#[derive(Default)]
struct LastLookup<T> {
    cell: Option<String>,
    meaning: T,
}

impl<T> LastLookup<T> {
    #[inline]
    fn get(&mut self, cell: Option<&str>, look_up: impl FnOnce() -> Result<T>) -> Result<&T> {
        if self.cell.as_deref() != cell {
            self.meaning = look_up()?;
            self.cell = cell.map(str::to_owned);
        }
        Ok(&self.meaning)
    }
}

impl<'a, 'r> Parser<'a, 'r> {
    pub fn new(reader: &'r Reader<'a>, table: &'r TableName) -> Self {
        let corrections = LastLookup {
            cell: None,
            meaning: reader.corrections_for(table, ""),
        };
        Self {
            reader,
            table,
            creatures: Default::default(),
            sources: Default::default(),
            file_sources: [false, true]
                .map(|rates_checked| Arc::new(Source::new(&table.source, true, rates_checked))),
            corrections,
            days: LastLookup::default(),
        }
    }

    #[inline]
    pub fn parse<T: Reading>(
        &mut self,
        cells: &Cells,
        line: u32,
        read: impl Fn(&Cells, &Context) -> Result<T>,
    ) -> Result<Parsed<'a, T>> {
        let corrections = self.corrections(cells)?;
        let cells = &Cells {
            corrections: &corrections,
            ..*cells
        };
        if cells.yes_or_no(Column::Exclude)? == Some(true) {
            return Ok(Parsed::Excluded);
        }
        let days = days_of(&mut self.days, cells)?;
        if !self.reader.period.holds(days)? {
            return Ok(if days.is_empty() {
                Parsed::Undated
            } else {
                Parsed::OutsidePeriod
            });
        }

        let game = match cells.text(Column::Game) {
            Some(typed) => typed.parse()?,
            None if self.reader.needs_game => return Ok(Parsed::WithoutGame),
            None => Game::Asa,
        };
        let (creature, hash) = self.creature(game, cells.required_text(Column::Creature)?)?;
        let origin = origin(cells)?;
        let source = self.source(cells)?;
        let days = &self.days.meaning;
        let reading = read(
            cells,
            &Context {
                creature,
                game,
                days,
            },
        )?;
        Ok(Parsed::Row(Row {
            fingerprint: reading.fingerprint(hash ^ origin as u64),
            reading,
            creature,
            game,
            origin,
            source,
            day: if let [day] = days[..] {
                Some(day)
            } else {
                None
            },
            file: 0,
            line,
            details: details(cells, days, self.reader.keeps_cells)?,
        }))
    }

    /// The corrections for this record, chosen by its own source and date.
    #[inline]
    fn corrections(&mut self, cells: &Cells) -> Result<Vec<&'r Correction>> {
        let source = cells.remark(Column::Source);
        let named = self.corrections.get(cells.text(Column::Source), || {
            Ok(self.reader.corrections_for(self.table, source))
        })?;
        let mut applying = Vec::new();
        for &correction in named {
            if !correction.period.is_bounded()
                || correction.period.holds(days_of(&mut self.days, cells)?)?
            {
                correction.mark_used();
                applying.push(correction);
            }
        }
        Ok(applying)
    }

    #[inline]
    fn creature(&mut self, game: Game, typed: &str) -> Result<(&'a Creature, u64)> {
        let known = &mut self.creatures[game as usize];
        if let Some(found) = known.get(typed) {
            return found.clone();
        }
        let found = self
            .reader
            .catalogs
            .of(game)
            .find(typed)
            .map_err(|unknown| {
                if SUMMARIES.iter().any(|word| names::same(word, typed)) {
                    Error::new(
                        format!("{} starts a summary, not a reading", quoted(typed)),
                        "Remove the row, or start it with #",
                    )
                } else {
                    unknown
                }
            });
        let found = found.map(|creature| (creature, mix_text(game as u64, &creature.name)));
        known.insert(typed.to_owned(), found.clone());
        found
    }

    #[inline]
    fn source(&mut self, cells: &Cells) -> Result<Arc<Source>> {
        let cell = cells.remark(Column::Source);
        let rates_checked = cells.yes_or_no(Column::RatesChecked)? == Some(true);
        if cell.is_empty() {
            return Ok(self.file_sources[usize::from(rates_checked)].clone());
        }
        let known = &mut self.sources[usize::from(rates_checked)];
        if let Some(source) = known.get(cell) {
            return Ok(source.clone());
        }
        let source = Arc::new(Source::new(cell, false, rates_checked));
        known.insert(cell.to_owned(), source.clone());
        Ok(source)
    }
}

/// The days that a record's date may mean; none if it has no date.
#[inline]
fn days_of<'d>(last: &'d mut LastLookup<Vec<Date>>, cells: &Cells) -> Result<&'d [Date]> {
    let typed = cells.text(Column::Date);
    let look_up = || match typed {
        None => Ok(Vec::new()),
        Some(typed) => parse_date(typed).map_err(|error| about(Column::Date, error)),
    };
    Ok(last.get(typed, look_up)?)
}

#[inline]
fn origin(cells: &Cells) -> Result<Origin> {
    match cells.text(Column::Origin) {
        None => Ok(Origin::Player),
        Some(text) if names::same(text, "player") => Ok(Origin::Player),
        Some(text) if names::same(text, "save") => Ok(Origin::Save),
        Some(text) => Err(Error::new(
            format!("origin can't be {}", quoted(text)),
            "Use player or save",
        )),
    }
}

#[inline]
fn details(cells: &Cells, days: &[Date], keeps_cells: bool) -> Result<Option<Box<Details>>> {
    let vague_date = if days.len() > 1 {
        cells.remark(Column::Date)
    } else {
        ""
    };
    let [run, note, id] =
        [Column::Run, Column::Note, Column::Id].map(|column| cells.remark(column));
    if [vague_date, run, note, id]
        .iter()
        .all(|text| text.is_empty())
        && cells.header.predictions.is_empty()
        && !keeps_cells
    {
        return Ok(None);
    }
    Ok(Some(Box::new(Details {
        predictions: cells.predictions()?,
        cells: if keeps_cells {
            cells.plainly_spelt()?
        } else {
            Box::default()
        },
        run: run.into(),
        vague_date: vague_date.into(),
        note: note.into(),
        id: id.into(),
    })))
}

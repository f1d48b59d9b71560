//! Measurements: the kinds of row, reading them from tables as people save them, and appending to a log.

mod column;
mod corrections;
mod duplicates;
mod entry;
mod files;
pub(crate) mod hash;
mod imported;
mod kinds;
mod log;
mod period;
mod predictions;
mod reader;
mod row;
mod sharing;
mod sheet;
mod table;

pub use column::Column;
pub use corrections::Corrections;
pub use entry::Entry;
pub(crate) use files::{is_spreadsheet, read_text, tables_in, write_whole};
pub use imported::{Added, Batch};
pub use kinds::{Kind, fall::Fall, feeding::Feeding, knockout::Hits, wild::Wild};
pub use log::{Log, Undone};
pub use period::Period;
pub use predictions::{PredictedColumn, Prediction};
pub(crate) use reader::BUNDLED_WILD;
pub use reader::{BUNDLED, Reader, TableName};
pub use row::{Details, Origin, Row, Rows, Source};
pub use sharing::CleanTable;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::error::{Error, Result, quoted};
use crate::game::Catalogs;
use crate::present::format::some_of;
use duplicates::drop_repeats;

/// The most bad rows that one run reports.
const MAX_PROBLEMS: usize = 1000;

/// Every row of a set of tables, by kind.
#[derive(Debug, Default)]
pub struct Measurements<'a> {
    /// The tables' names, which [`Row::file`] indexes.
    pub files: Vec<Arc<str>>,
    /// Readings of torpor drain.
    pub torpor: Rows<'a, Fall>,
    /// Readings of effectiveness.
    pub feeding: Rows<'a, Feeding>,
    /// Readings of hunger.
    pub hunger: Rows<'a, Fall>,
    /// Counts of hits.
    pub knockout: Rows<'a, Hits>,
    /// Required affinity and stat points.
    pub wild: Rows<'a, Wild>,
    /// The rows that `exclude` leaves out.
    pub excluded: Vec<Place>,
    /// What was passed over, and why.
    pub warnings: Vec<String>,
    /// The names of the columns that rows' predictions are from.
    pub predictors: Vec<String>,
    /// The fingerprints of the bundled rows, if they were added.
    pub(crate) bundled: FxHashSet<u64>,
    /// Each ignored column, with the first file that has it.
    ignored_columns: BTreeMap<String, Arc<str>>,
}

/// Where a row stands.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    /// Its file.
    pub file: Arc<str>,
    /// Its line.
    pub line: u32,
}

impl<'a> Measurements<'a> {
    /// Reads one table from text. [`Reader`] reads files.
    ///
    /// ```
    /// use tamefit::{game::Catalogs, measurement::Measurements};
    ///
    /// let catalogs = Catalogs::bundled();
    /// let table = "Dino;Lvl;Torpor Start;Torpor End;Time\nrex;150;15.000,0;14.746,0;1:23,4";
    /// let rows = Measurements::parse("mine.csv", table, &catalogs)?;
    /// assert_eq!(rows.torpor.iter().next().unwrap().reading.per_second, 254.0 / 83.4);
    /// # Ok::<(), tamefit::Error>(())
    /// ```
    pub fn parse(name: &str, text: &str, catalogs: &'a Catalogs) -> Result<Self> {
        let rows = Reader::new(catalogs).text(&TableName::new(name, name), text)?;
        Ok(rows
            .with_ignored_columns_named()
            .without_repeats(usize::MAX))
    }

    /// How many rows there are of all kinds.
    pub fn rows(&self) -> usize {
        self.torpor.len()
            + self.feeding.len()
            + self.hunger.len()
            + self.knockout.len()
            + self.wild.len()
    }

    /// Every row's fingerprint.
    pub(crate) fn fingerprints(&self) -> impl Iterator<Item = u64> {
        fn of<'r, T>(rows: &'r Rows<T>) -> impl Iterator<Item = u64> + 'r {
            rows.iter().map(|row| row.fingerprint)
        }
        let falls = of(&self.torpor).chain(of(&self.hunger));
        falls
            .chain(of(&self.feeding))
            .chain(of(&self.knockout))
            .chain(of(&self.wild))
    }

    /// The name of the table that a row came from.
    pub fn file_of<T>(&self, row: &Row<T>) -> &Arc<str> {
        &self.files[usize::from(row.file)]
    }

    /// Where a row stands.
    pub fn place_of<T>(&self, row: &Row<T>) -> Place {
        Place {
            file: self.file_of(row).clone(),
            line: row.line,
        }
    }

    /// All the parts as one, or all their problems.
    fn join(parts: Vec<Result<Self>>) -> Result<Self> {
        let mut all = Self::default();
        let mut problems = Vec::new();
        for part in parts {
            match part {
                Ok(part) => all.append(part),
                Err(error) => problems.extend(error.problems),
            }
        }
        if problems.len() > MAX_PROBLEMS {
            problems.truncate(MAX_PROBLEMS);
            let cause = format!("there are more than these {MAX_PROBLEMS} bad rows");
            problems.extend(Error::new(cause, "Mend these and run it again").problems);
        }
        if problems.is_empty() {
            Ok(all)
        } else {
            Err(Error { problems })
        }
    }

    fn append(&mut self, other: Self) {
        let Self {
            files,
            torpor,
            feeding,
            hunger,
            knockout,
            wild,
            excluded,
            warnings,
            predictors: _,
            bundled: _,
            ignored_columns,
        } = other;
        for (column, file) in ignored_columns {
            self.ignored_columns.entry(column).or_insert(file);
        }
        let earlier_files = self.files.len() as u16;
        self.torpor.append(torpor, earlier_files);
        self.feeding.append(feeding, earlier_files);
        self.hunger.append(hunger, earlier_files);
        self.knockout.append(knockout, earlier_files);
        self.wild.append(wild, earlier_files);
        self.files.extend(files);
        self.excluded.extend(excluded);
        self.warnings.extend(warnings);
    }

    /// Names each ignored column once, however many files have it.
    fn with_ignored_columns_named(mut self) -> Self {
        let mut by_file: BTreeMap<Arc<str>, Vec<String>> = BTreeMap::new();
        for (column, file) in std::mem::take(&mut self.ignored_columns) {
            by_file.entry(file).or_default().push(quoted(&column));
        }
        for (file, columns) in by_file {
            let (noun, verb) = if columns.len() == 1 {
                ("column", "is")
            } else {
                ("columns", "are")
            };
            self.warnings.push(format!(
                "{file}: the {noun} {} {verb} ignored",
                some_of(&columns, 50)
            ));
        }
        self
    }

    /// Counts each reading once, with a warning where both rows are in the first `own_files` files.
    fn without_repeats(mut self, own_files: usize) -> Self {
        let Self {
            files,
            torpor,
            feeding,
            hunger,
            knockout,
            wild,
            warnings,
            ..
        } = &mut self;
        let of_each_kind = [
            drop_repeats(torpor),
            drop_repeats(feeding),
            drop_repeats(hunger),
            drop_repeats(knockout),
            drop_repeats(wild),
        ];
        for repeats in of_each_kind.into_iter().flatten() {
            let [file, original] = [repeats.file, repeats.original_file].map(usize::from);
            if file.max(original) >= own_files {
                continue;
            }
            let rows = match repeats.rows {
                1 => "this row is".to_owned(),
                rows => format!("{rows} rows from here on are"),
            };
            let elsewhere = if file == original {
                "this file"
            } else {
                &files[original]
            };
            warnings.push(format!(
                "{}:{}: {rows} also in {elsewhere}. A repeated row counts once, unless its date, run, source or id differs",
                files[file], repeats.first_line
            ));
        }
        self
    }
}

//! Measurements: the kinds of row, reading them from tables as people save them, and appending to a log.

mod cells;
mod column;
mod date;
mod duplicates;
mod entry;
mod files;
mod header;
mod log;
mod number;
mod parse;
mod row;
mod sheet;
mod table;

pub use column::{Column, Kind};
pub use entry::Entry;
pub(crate) use files::{read_text, tables_in, write_whole};

pub use log::{Log, Undone};
use number::DecimalMark;
pub(crate) use row::mix;
pub use row::{Details, Fall, Feeding, Hits, Origin, Row, Rows};

use std::{path::PathBuf, sync::Arc};

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::game::Catalogs;

/// The most bad rows that one run reports.
const MAX_PROBLEMS: usize = 1000;
/// The most files that one run reads.
const MAX_FILES: usize = 10_000;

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
    /// What was passed over, and why.
    pub warnings: Vec<String>,
}

impl<'a> Measurements<'a> {
    /// Reads files, each given with the name to show for it. The error lists every bad row.
    pub fn read(files: &[(String, PathBuf)], catalogs: &'a Catalogs) -> Result<Self> {
        if files.len() > MAX_FILES {
            return Err(Error::new(
                format!("there are over {MAX_FILES} tables"),
                "Join them into fewer files",
            ));
        }
        let parts = files
            .par_iter()
            .map(|(name, path)| files::read(name, path, catalogs))
            .collect();
        let mut all = Self::join(parts)?;
        all.drop_duplicates();
        Ok(all)
    }

    /// Reads one table from text.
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
        let table = table::Table::new(text).map_err(|error| error.in_file(name))?;
        table.map_or_else(
            || Ok(Self::default()),
            |table| table.measurements(name, catalogs),
        )
    }

    /// How many rows there are of all kinds.
    pub fn rows(&self) -> usize {
        self.torpor.len() + self.feeding.len() + self.hunger.len() + self.knockout.len()
    }

    /// The name of the table that a row came from.
    pub fn file_of<T>(&self, row: &Row<T>) -> &Arc<str> {
        &self.files[usize::from(row.file)]
    }

    /// All the parts as one, or all their problems.
    pub(crate) fn join(parts: Vec<Result<Self>>) -> Result<Self> {
        let (mut all, mut problems) = (Self::default(), Vec::new());
        for part in parts {
            match part {
                Ok(part) => {
                    let first_file = all.files.len() as u16;
                    all.torpor.append(part.torpor, first_file);
                    all.feeding.append(part.feeding, first_file);
                    all.hunger.append(part.hunger, first_file);
                    all.knockout.append(part.knockout, first_file);
                    all.files.extend(part.files);
                    all.warnings.extend(part.warnings);
                }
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
}

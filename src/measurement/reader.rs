//! Reading a set of tables: text files, spreadsheets and the bundled rows.

use std::{fs, path::Path, path::PathBuf};

use rayon::prelude::*;

use super::corrections::Correction;
use super::files::{has_extension, is_spreadsheet, read_named_text, too_large};
use super::table::{Table, sheets_as_text};
use super::{Column, Corrections, Measurements, Period, log};
use crate::error::{Error, Result};
use crate::game::Catalogs;

const MAX_FILES: usize = 10_000;
const MAX_SPREADSHEET_MIB: u64 = 64;

/// The real measurements that count in every fit of a workspace, by file name.
pub const BUNDLED: [(&str, &str); 4] = [
    ("torpor.csv", include_str!("../../measurements/torpor.csv")),
    (
        "feeding.csv",
        include_str!("../../measurements/feeding.csv"),
    ),
    (
        "saves-torpor.csv",
        include_str!("../../measurements/saves-torpor.csv"),
    ),
    (
        "saves-feeding.csv",
        include_str!("../../measurements/saves-feeding.csv"),
    ),
];

/// What a table is called.
#[derive(Debug, Clone)]
pub struct TableName {
    /// In messages.
    shown: String,
    /// In `sources.toml`.
    path: String,
    /// As the source of rows that name none.
    pub(super) source: String,
}

impl TableName {
    /// `shown` is its name in messages, and `path` its path below `measurements/`.
    pub fn new(shown: &str, path: &str) -> Self {
        Self {
            shown: shown.to_owned(),
            path: path.to_owned(),
            source: log::first_of_series(path),
        }
    }

    pub(super) fn shown(&self) -> &str {
        &self.shown
    }
}

/// How tables are read.
#[derive(Debug)]
pub struct Reader<'a> {
    /// The creatures that rows may name.
    pub catalogs: &'a Catalogs,
    /// Values that stand in for rows' own.
    pub corrections: Corrections,
    /// The rows to take.
    pub period: Period,
}

impl<'a> Reader<'a> {
    /// One that takes every row as it stands.
    pub fn new(catalogs: &'a Catalogs) -> Self {
        Self {
            catalogs,
            corrections: Corrections::default(),
            period: Period::default(),
        }
    }

    /// Reads files. The error lists every bad row.
    pub fn files(&self, files: &[(TableName, PathBuf)]) -> Result<Measurements<'a>> {
        if files.len() > MAX_FILES {
            return Err(Error::new(
                format!("there are over {MAX_FILES} tables"),
                "Join them into fewer files",
            ));
        }
        let parts = files
            .par_iter()
            .map(|(name, path)| self.file(name, path))
            .collect();
        Ok(Measurements::join(parts)?.without_repeats(usize::MAX))
    }

    /// Adds the bundled rows to `own`, whatever their dates. Copies of them count once.
    pub fn add_bundled(&mut self, own: Measurements<'a>) -> Result<Measurements<'a>> {
        let own_files = own.files.len();
        let period = std::mem::take(&mut self.period);
        let bundled = BUNDLED.iter().map(|(file, text)| {
            let name = format!("bundled {file}");
            self.text(&TableName::new(&name, &name), text)
        });
        let parts = [Ok(own)].into_iter().chain(bundled).collect();
        self.period = period;
        Ok(Measurements::join(parts)?.without_repeats(own_files))
    }

    fn file(&self, name: &TableName, path: &Path) -> Result<Measurements<'a>> {
        if is_spreadsheet(path) {
            return self.spreadsheet(name, path);
        }
        let text = read_named_text(&name.shown, path)?;
        if has_extension(path, &["txt"]) {
            self.text_or_notes(name, &text)
        } else {
            self.text(name, &text)
        }
    }

    fn spreadsheet(&self, name: &TableName, path: &Path) -> Result<Measurements<'a>> {
        let metadata =
            fs::metadata(path).map_err(|error| Error::io("read", &name.shown, &error))?;
        if metadata.len() > MAX_SPREADSHEET_MIB << 20 {
            return Err(too_large(MAX_SPREADSHEET_MIB).in_file(&name.shown));
        }
        let mut sheets = sheets_as_text(path).map_err(|error| error.in_file(&name.shown))?;
        sheets.retain(|(_, text)| !text.trim().is_empty());
        if let [(_, text)] = &sheets[..] {
            return self.text(name, text);
        }
        let read_sheet = |(sheet, text): &(String, String)| {
            let shown = format!("{}[{sheet}]", name.shown);
            self.text_or_notes(
                &TableName {
                    shown,
                    ..name.clone()
                },
                text,
            )
        };
        Measurements::join(sheets.iter().map(read_sheet).collect())
    }

    /// Reads text that must be a table, or empty.
    pub(super) fn text(&self, name: &TableName, text: &str) -> Result<Measurements<'a>> {
        match self.find_table(name, text)? {
            Some(table) => table.measurements(self, name),
            None if text.chars().any(char::is_alphanumeric) => {
                let remedy =
                    "Start it with a line such as creature,level,torpor_start,torpor_end,seconds";
                Err(
                    Error::new("it has no header that names its columns", remedy)
                        .at_line(1)
                        .in_file(&name.shown),
                )
            }
            None => Ok(Measurements::default()),
        }
    }

    /// Reads text that may be only someone's notes.
    fn text_or_notes(&self, name: &TableName, text: &str) -> Result<Measurements<'a>> {
        match self.find_table(name, text)? {
            Some(table) => table.measurements(self, name),
            None => {
                let warning = format!(
                    "{} has no header that names its columns, and is passed over",
                    name.shown
                );
                Ok(Measurements {
                    warnings: vec![warning],
                    ..Measurements::default()
                })
            }
        }
    }

    fn find_table<'t>(&self, name: &TableName, text: &'t str) -> Result<Option<Table<'t>>> {
        let corrections = self.corrections_for(name, "");
        let supplied: Vec<Column> = corrections
            .into_iter()
            .flat_map(Correction::columns)
            .collect();
        Table::find(text, &supplied).map_err(|error| error.in_file(&name.shown))
    }

    /// The corrections for a table's rows that have this `source` cell.
    pub(super) fn corrections_for(&self, table: &TableName, source_cell: &str) -> Vec<&Correction> {
        let source = if source_cell.is_empty() {
            &table.source
        } else {
            source_cell
        };
        self.corrections.for_names(&[&table.path, source])
    }
}

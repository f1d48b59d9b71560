//! Reading a set of tables: text files, spreadsheets and the bundled rows.

use std::{fs, path::Path, path::PathBuf};

use rayon::prelude::*;

use super::corrections::Correction;
use super::files::{has_extension, is_spreadsheet, read_named_text, too_large};
use super::sheet::{Sheet, sheets_of};
use super::table::{Expected, MAX_TITLE_LINES, Table};
use super::{Column, Corrections, Measurements, Period, PredictedColumn, log};
use crate::error::{Error, Result};
use crate::game::Catalogs;
use crate::present::format::some_of;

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

/// The real wild rows, which no fit uses.
pub(crate) const BUNDLED_WILD: &str = include_str!("../../measurements/saves-wild.csv");

/// What a table is called.
#[derive(Debug, Clone)]
pub struct TableName {
    /// In messages.
    shown: String,
    /// In `sources.toml`.
    path: String,
    /// As the source of rows that name none.
    pub(super) source: String,
    /// Whether it is passed over if it holds no measurements.
    may_be_anything: bool,
}

impl TableName {
    /// `shown` is its name in messages, and `path` its path below `measurements/`.
    pub fn new(shown: &str, path: &str) -> Self {
        Self {
            shown: shown.to_owned(),
            path: path.to_owned(),
            source: log::first_of_series(path),
            may_be_anything: has_extension(Path::new(path), &["txt"]),
        }
    }

    /// The same, for a file that was found in a folder, and not named.
    pub fn found(self) -> Self {
        Self {
            may_be_anything: true,
            ..self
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
    /// The columns to read other calculators' predictions from.
    pub predicted: Vec<PredictedColumn>,
    /// Whether a row must name its game, since ASA can't be assumed.
    pub needs_game: bool,
    /// Whether rows keep their cells, for [`Measurements::clean_tables`].
    pub keeps_cells: bool,
}

impl<'a> Reader<'a> {
    /// One that takes every row as it stands.
    pub fn new(catalogs: &'a Catalogs) -> Self {
        Self {
            catalogs,
            corrections: Corrections::default(),
            period: Period::default(),
            predicted: Vec::new(),
            needs_game: false,
            keeps_cells: false,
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
        let mut rows = Measurements::join(parts)?.with_ignored_columns_named();
        rows.predictors = self
            .predicted
            .iter()
            .map(|column| column.name.clone())
            .collect();
        Ok(rows.without_repeats(usize::MAX))
    }

    /// Adds the bundled rows to `own`, whatever their dates. Copies of them count once.
    pub fn add_bundled(&mut self, own: Measurements<'a>) -> Result<Measurements<'a>> {
        let own_files = own.files.len();
        let period = std::mem::take(&mut self.period);
        let bundled = BUNDLED.iter().map(|(file, text)| {
            let name = format!("bundled {file}");
            self.text(&TableName::new(&name, &name), text)
        });
        let bundled = Measurements::join(bundled.collect());
        self.period = period;
        let fingerprints = bundled
            .iter()
            .flat_map(Measurements::fingerprints)
            .collect();
        let all = Measurements::join(vec![Ok(own), bundled])?.without_repeats(own_files);
        Ok(Measurements {
            bundled: fingerprints,
            ..all
        })
    }

    fn file(&self, name: &TableName, path: &Path) -> Result<Measurements<'a>> {
        if is_spreadsheet(path) {
            return self.spreadsheet(name, path);
        }
        self.text(name, &read_named_text(&name.shown, path)?)
    }

    fn spreadsheet(&self, name: &TableName, path: &Path) -> Result<Measurements<'a>> {
        let metadata =
            fs::metadata(path).map_err(|error| Error::io("read", &name.shown, &error))?;
        if metadata.len() > MAX_SPREADSHEET_MIB << 20 {
            return Err(too_large(MAX_SPREADSHEET_MIB).in_file(&name.shown));
        }
        let mut sheets =
            sheets_of(path, metadata.len()).map_err(|error| error.in_file(&name.shown))?;
        sheets.retain(|sheet| !sheet.text.trim().is_empty());
        let read_sheet = |sheet: &Sheet| {
            let mut name = name.clone();
            if sheets.len() > 1 {
                name.shown = format!("{}[{}]", name.shown, sheet.name);
                name.may_be_anything = true;
            }
            let mut rows = self.text(&name, &sheet.text)?;
            rows.warnings.extend(hidden_parts(sheet).filter(|_| rows.rows() > 0).map(|hidden| {
                format!("{}: {hidden}, and read all the same. To leave a row out, give it an exclude cell", name.shown)
            }));
            Ok(rows)
        };
        Measurements::join(sheets.iter().map(read_sheet).collect())
    }

    /// Reads text that is a table, is empty, or may be something else altogether.
    pub(super) fn text(&self, name: &TableName, text: &str) -> Result<Measurements<'a>> {
        let corrections = self.corrections_for(name, "");
        let supplied: Vec<Column> = corrections
            .into_iter()
            .flat_map(Correction::columns)
            .collect();
        let expected = Expected {
            supplied: &supplied,
            predicted: &self.predicted,
        };
        match Table::find(text, expected).map_err(|error| error.in_file(&name.shown))? {
            Some(table) => table.measurements(self, name),
            None if !text.chars().any(char::is_alphanumeric) => Ok(Measurements::default()),
            None if name.may_be_anything && !self.has_readings(text) => {
                let warning = format!(
                    "{} has no header that names its columns, and is passed over",
                    name.shown
                );
                Ok(Measurements {
                    warnings: vec![warning],
                    ..Measurements::default()
                })
            }
            None => {
                let cause = format!(
                    "it has no header that names its columns, below at most {MAX_TITLE_LINES} lines of title"
                );
                let remedy =
                    "Start it with a line such as creature,level,torpor_start,torpor_end,seconds";
                Err(Error::new(cause, remedy).at_line(1).in_file(&name.shown))
            }
        }
    }

    /// Whether an early line has a creature and three numbers, so that passing the text over would lose rows.
    fn has_readings(&self, text: &str) -> bool {
        text.lines().take(3 * MAX_TITLE_LINES).any(|line| {
            let cells = line.split([',', ';', '\t', '|']).map(str::trim).take(100);
            let numbers = cells
                .clone()
                .filter(|cell| cell.starts_with(|letter: char| letter.is_ascii_digit()));
            numbers.count() >= 3 && cells.take(4).any(|cell| self.catalogs.asa.has(cell))
        })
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

/// What its owner can't see of a sheet, in words.
fn hidden_parts(sheet: &Sheet) -> Option<String> {
    let lines: Vec<String> = sheet.hidden_lines.iter().map(u32::to_string).collect();
    match lines.len() {
        _ if sheet.is_hidden => Some("this sheet is hidden".to_owned()),
        0 => None,
        1 => Some(format!("row {} is hidden", lines[0])),
        _ => Some(format!("rows {} are hidden", some_of(&lines, 8))),
    }
}

//! A workspace's rows: its tables, `sources.toml`, and the bundled measurements.

use std::path::{Path, PathBuf};

use super::{MEASUREMENTS, Workspace};
use crate::error::{Error, Result, quoted};
use crate::game::{Catalogs, Game};
use crate::measurement::{
    Corrections, Measurements, Period, PredictedColumn, Reader, TableName, tables_in,
};

const SOURCES: &str = "measurements/sources.toml";

/// Which rows to take. The default is all of the workspace's.
#[derive(Debug, Clone, Default)]
pub struct RowChoice {
    /// These files alone, if there are any.
    pub files: Vec<PathBuf>,
    /// Values for every row, each as `COLUMN=VALUE`.
    pub set: Vec<String>,
    /// Only the rows of these days.
    pub period: Period,
    /// The columns that hold other calculators' predictions.
    pub predicted: Vec<PredictedColumn>,
    /// Whether rows keep their cells, to be written out again.
    pub keeps_cells: bool,
}

impl RowChoice {
    /// The workspace's rows of a period.
    pub fn during(period: Period) -> Self {
        Self {
            period,
            ..Self::default()
        }
    }
}

impl Workspace {
    /// The rows of the named files or, if there are none, of every table under `measurements/`.
    pub fn rows<'a>(&self, choice: &RowChoice, catalogs: &'a Catalogs) -> Result<Measurements<'a>> {
        let reader = self.reader(choice, catalogs)?;
        let rows = self.read_tables(&reader, choice)?;
        let found = rows.predictors_with_values();
        if let Some((_, absent)) = choice
            .predicted
            .iter()
            .enumerate()
            .find(|(place, _)| !found.contains(place))
        {
            return Err(Error::new(
                format!(
                    "no row has a prediction in a column {}",
                    quoted(&absent.name)
                ),
                "Check the column's name",
            ));
        }
        Ok(with_unused_corrections(rows, &reader, choice))
    }

    /// The same, with the bundled rows unless files are named.
    pub fn rows_to_fit<'a>(
        &self,
        choice: &RowChoice,
        catalogs: &'a Catalogs,
    ) -> Result<Measurements<'a>> {
        let mut reader = self.reader(choice, catalogs)?;
        let mut rows = self.read_tables(&reader, choice)?;
        if choice.files.is_empty() {
            rows = reader.add_bundled(rows)?;
        }
        Ok(with_unused_corrections(rows, &reader, choice))
    }

    /// What a fit would take or, if the workspace hasn't been started, the bundled rows.
    pub fn rows_or_bundled<'a>(&self, catalogs: &'a Catalogs) -> Result<Measurements<'a>> {
        if self.is_started() {
            return self.rows_to_fit(&RowChoice::default(), catalogs);
        }
        Reader::new(catalogs).add_bundled(Measurements::default())
    }

    fn reader<'a>(&self, choice: &RowChoice, catalogs: &'a Catalogs) -> Result<Reader<'a>> {
        let mut corrections = self
            .read(SOURCES, Corrections::from_toml)?
            .unwrap_or_default();
        for assignment in &choice.set {
            corrections
                .set(assignment)
                .map_err(|error| error.in_file("--set"))?;
        }
        Ok(Reader {
            catalogs,
            corrections,
            period: choice.period,
            predicted: choice.predicted.clone(),
            needs_game: self.remembered()?.game == Some(Game::Ase),
            keeps_cells: choice.keeps_cells,
        })
    }

    fn read_tables<'a>(&self, reader: &Reader<'a>, choice: &RowChoice) -> Result<Measurements<'a>> {
        let folder = self.root.join(MEASUREMENTS);
        if !choice.files.is_empty() {
            let named = choice
                .files
                .iter()
                .map(|typed| self.named_table(typed, &folder));
            return reader.files(&named.collect::<Vec<_>>());
        }
        if !self.is_started() {
            return Err(Error::new(
                "there is no measurements folder here",
                "Run `tamefit init`, or name a workspace with -C",
            ));
        }
        let table = |path: PathBuf| {
            let shown = self.name_of(&path);
            let below = shown
                .strip_prefix(MEASUREMENTS)
                .unwrap_or(&shown)
                .trim_start_matches('/');
            (TableName::new(&shown, below).found(), path)
        };
        let listing = tables_in(&folder)?;
        let mut rows = reader.files(&listing.tables.into_iter().map(table).collect::<Vec<_>>())?;
        let broken = listing.broken_links.iter().map(|link| {
            format!(
                "{} is a link that leads nowhere, and is passed over",
                self.name_of(link)
            )
        });
        rows.warnings.extend(broken);
        Ok(rows)
    }

    /// A file in `measurements/` is the same source however it is named.
    fn named_table(&self, typed: &Path, folder: &Path) -> (TableName, PathBuf) {
        let (shown, path) = (typed.display().to_string(), self.locate(typed));
        let below = || {
            Some(
                self.name_of(
                    path.canonicalize()
                        .ok()?
                        .strip_prefix(folder.canonicalize().ok()?)
                        .ok()?,
                ),
            )
        };
        (
            TableName::new(&shown, below().as_deref().unwrap_or(&shown)),
            path,
        )
    }
}

/// An entry that corrects no row is most likely misspelt, unless only some of the rows were read.
fn with_unused_corrections<'a>(
    mut rows: Measurements<'a>,
    reader: &Reader,
    choice: &RowChoice,
) -> Measurements<'a> {
    if choice.files.is_empty() {
        let warning = |(line, name)| {
            format!(
                "{SOURCES}:{line}: this entry corrects no row. Check its dates, and that {} is a source or a file there",
                quoted(name)
            )
        };
        rows.warnings
            .extend(reader.corrections.unused().map(warning));
    }
    rows
}

//! The main job: measurements in; constants and reports out.

use super::{CONSTANTS, RowChoice, Workspace};
use crate::error::Result;
use crate::fit::{Outcome, fit};
use crate::game::Catalogs;
use crate::measurement::{Measurements, Period, write_whole};
use crate::model::Constants;
use crate::report::report_files;

const REPORTS: &str = "reports";

/// What a fit found, and what it takes to put that into words.
#[derive(Debug)]
pub struct Refit {
    /// Its figures.
    pub outcome: Outcome,
    /// The constants that it replaced, if it was stored.
    pub before: Option<Constants>,
    /// What was passed over in reading the rows.
    pub warnings: Vec<String>,
}

impl Workspace {
    /// Fits its rows of a period beside the bundled ones, and writes `constants.toml` and `reports/`.
    pub fn refit(&self, period: Period, catalogs: &Catalogs) -> Result<Refit> {
        let rows = self.rows_to_fit(&RowChoice::during(period), catalogs)?;
        let outcome = self.fit_rows(&rows, period)?;
        let before = self.constants(None).ok().map(|(constants, _)| constants);

        let reports = report_files(&outcome, &rows, catalogs).into_iter();
        let mut files: Vec<_> = reports
            .map(|file| (self.root.join(REPORTS).join(file.name), file.bytes))
            .collect();
        files.push((
            self.root.join(CONSTANTS),
            outcome.constants.to_toml().into_bytes(),
        ));
        write_whole(&files)?;
        Ok(Refit {
            outcome,
            before,
            warnings: rows.warnings,
        })
    }

    /// Fits the chosen rows, and writes nothing.
    pub fn preview_fit(&self, choice: &RowChoice, catalogs: &Catalogs) -> Result<Refit> {
        let rows = self.rows_to_fit(choice, catalogs)?;
        Ok(Refit {
            outcome: self.fit_rows(&rows, choice.period)?,
            before: None,
            warnings: rows.warnings,
        })
    }

    fn fit_rows(&self, rows: &Measurements, period: Period) -> Result<Outcome> {
        let mut outcome = fit(rows);
        let inputs = &mut outcome.constants.inputs;
        inputs.game_data = self.game_data_digest()?;
        inputs.since = period.since.map(|day| day.to_string());
        inputs.until = period.until.map(|day| day.to_string());
        Ok(outcome)
    }

    /// Its `constants.toml`, if it has one that can be read.
    pub fn stored_constants(&self) -> Option<Constants> {
        self.read(CONSTANTS, Constants::from_toml).ok().flatten()
    }

    /// The report that the last fit wrote.
    pub fn report(&self) -> Result<Option<String>> {
        self.read(&format!("{REPORTS}/index.html"), |html| Ok(html.to_owned()))
    }
}

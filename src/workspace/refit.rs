//! The main job: measurements in; constants and reports out.

use std::path::PathBuf;

use super::{CONSTANTS, RowChoice, Workspace};
use crate::error::Result;
use crate::fit::{Outcome, fit_with};
use crate::game::Catalogs;
use crate::measurement::{Measurements, Period, write_whole};
use crate::model::{Constants, OwnModel};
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

/// Where a fit's constants and report go.
#[derive(Debug, Clone, PartialEq)]
pub enum Destination {
    /// They aren't written.
    Nowhere,
    /// To the workspace, for its calculator.
    Workspace,
    /// Side by side in a folder.
    Folder(PathBuf),
}

impl Workspace {
    /// Fits its rows of a period beside the bundled ones, and writes `constants.toml` and `reports/`.
    pub fn refit(&self, period: Period, catalogs: &Catalogs) -> Result<Refit> {
        self.run_fit(
            &RowChoice::during(period),
            &[],
            &Destination::Workspace,
            catalogs,
        )
    }

    /// Fits the chosen rows, and writes nothing.
    pub fn preview_fit(&self, choice: &RowChoice, catalogs: &Catalogs) -> Result<Refit> {
        self.run_fit(choice, &[], &Destination::Nowhere, catalogs)
    }

    /// Fits the chosen rows, with its kept formulas and those `on_trial` among the rivals.
    pub fn run_fit(
        &self,
        choice: &RowChoice,
        on_trial: &[OwnModel],
        destination: &Destination,
        catalogs: &Catalogs,
    ) -> Result<Refit> {
        let mut models = self.kept_models()?;
        on_trial
            .iter()
            .try_for_each(|model| model.clone().add_to(&mut models))?;
        let rows = self.rows_to_fit(choice, catalogs)?;
        let outcome = self.fit_rows(&rows, &models, choice.period)?;
        let store = |constants: PathBuf, reports: PathBuf| {
            let files = report_files(&outcome, &rows, catalogs).into_iter();
            let files = files.map(|file| (reports.join(file.name), file.bytes));
            write_whole(
                &files
                    .chain([(constants, outcome.constants.to_toml().into_bytes())])
                    .collect::<Vec<_>>(),
            )
        };
        let mut before = None;
        match destination {
            Destination::Nowhere => {}
            Destination::Workspace => {
                before = self.constants(None).ok().map(|(constants, _)| constants);
                store(self.root.join(CONSTANTS), self.root.join(REPORTS))?;
            }
            Destination::Folder(folder) => {
                self.refuse_own_folder(folder)?;
                store(folder.join(CONSTANTS), folder.clone())?;
            }
        }
        Ok(Refit {
            outcome,
            before,
            warnings: rows.warnings,
        })
    }

    fn fit_rows(
        &self,
        rows: &Measurements,
        models: &[OwnModel],
        period: Period,
    ) -> Result<Outcome> {
        let mut outcome = fit_with(rows, models);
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

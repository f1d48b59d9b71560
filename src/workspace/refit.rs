//! The main job: measurements in; constants and reports out.

use std::path::PathBuf;

use super::{CONSTANTS, Workspace};
use crate::error::Result;
use crate::fit::{Outcome, fit};
use crate::game::Catalogs;
use crate::measurement::write_whole;
use crate::model::Constants;
use crate::report::{Document, fit_brief, fit_document, report_files};

const REPORTS: &str = "reports";

/// What a fit found.
#[derive(Debug)]
pub struct Refit {
    /// Its figures.
    pub outcome: Outcome,
    /// The same in words, with what it changes.
    pub document: Document,
    /// Only the verdicts and the changes.
    pub changes: Document,
    /// What was passed over in reading the rows.
    pub warnings: Vec<String>,
}

impl Refit {
    fn new(
        outcome: Outcome,
        catalogs: &Catalogs,
        before: Option<&Constants>,
        warnings: Vec<String>,
    ) -> Self {
        let (document, changes) = (
            fit_document(&outcome, catalogs, before),
            fit_brief(&outcome, catalogs, before),
        );
        Self {
            outcome,
            document,
            changes,
            warnings,
        }
    }
}

impl Workspace {
    /// Fits the workspace's rows, and writes `constants.toml` and `reports/`.
    pub fn refit(&self) -> Result<Refit> {
        let catalogs = self.catalogs()?;
        let measurements = self.measurements(&[], &catalogs)?;
        let outcome = fit(&measurements);
        let before = self.constants(None).ok().map(|(constants, _)| constants);

        let reports = report_files(&outcome, &measurements, &catalogs);
        let mut files: Vec<_> = reports
            .into_iter()
            .map(|file| (self.root.join(REPORTS).join(file.name), file.bytes))
            .collect();
        files.push((
            self.root.join(CONSTANTS),
            outcome.constants.to_toml().into_bytes(),
        ));
        write_whole(&files)?;
        Ok(Refit::new(
            outcome,
            &catalogs,
            before.as_ref(),
            measurements.warnings,
        ))
    }

    /// Fits `files`, or the workspace's rows if there are none, and writes nothing.
    pub fn preview_fit(&self, files: &[PathBuf]) -> Result<Refit> {
        let catalogs = self.catalogs()?;
        let measurements = self.measurements(files, &catalogs)?;
        Ok(Refit::new(
            fit(&measurements),
            &catalogs,
            None,
            measurements.warnings,
        ))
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

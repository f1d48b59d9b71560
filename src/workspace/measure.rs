//! Logging a reading, and asking which to take next.

use serde::Deserialize;

use super::{RowChoice, Workspace};
use crate::check::check;
use crate::error::Result;
use crate::fit::{AdviceInput, fit_with, remarks_on, suggest};
use crate::game::{Count, Level, Settings};
use crate::measurement::{Entry, Place};
use crate::present::Answer;
use crate::report::{advice_document, advice_json, logged_document, logged_json};

const USUAL_SUGGESTIONS: usize = 4;
const MOST_SUGGESTIONS: usize = 100;
const USUAL_MAX_LEVEL: u32 = 150;

/// What to measure next.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuggestRequest {
    /// How many readings to advise, up to 100; without it, 4.
    pub count: Option<Count>,
    /// The species to use; without it, an easy one is picked.
    pub creature: Option<String>,
    /// The highest wild level on the server; without it, 150.
    pub max_level: Option<Level>,
}

impl Workspace {
    /// Stores a row, and answers with its predictions. A row sent again with the same `token` is stored once.
    pub fn log_entry(
        &self,
        entry: Entry,
        settings: Settings,
        token: Option<&str>,
    ) -> Result<Answer> {
        let catalogs = self.catalogs()?;
        let (constants, _) = self.constants(None)?;
        let entry = entry.stamped(&settings.or(self.remembered()?), &catalogs)?;
        let row = entry.measurements(&catalogs)?;
        let (path, line) = self.log().append(&entry, token)?;

        // The row is stored, so a fault elsewhere in its file costs only the remarks.
        let place = Place {
            file: self.name_of(&path).into(),
            line,
        };
        let its_file = self.rows(
            &RowChoice {
                files: vec![path],
                ..RowChoice::default()
            },
            &catalogs,
        );
        let remarks = its_file
            .map(|rows| remarks_on(&rows, line, &constants))
            .unwrap_or_default();
        let check = check(&row, &constants);
        Ok(Answer {
            json: logged_json(&place, &check, &remarks),
            document: logged_document(&place, &check, &remarks, &constants),
        })
    }

    /// The readings that would teach the most.
    pub fn suggest(&self, request: &SuggestRequest, settings: Settings) -> Result<Answer> {
        let (settings, catalogs) = (settings.or(self.remembered()?), self.catalogs()?);
        let catalog = catalogs.of(settings.game.unwrap_or_default());
        let input = AdviceInput {
            count: request
                .count
                .map_or(USUAL_SUGGESTIONS, |count| count.get() as usize)
                .min(MOST_SUGGESTIONS),
            creature: request
                .creature
                .as_deref()
                .map(|name| catalog.find(name))
                .transpose()?,
            max_level: request.max_level.map_or(Level::new(USUAL_MAX_LEVEL), Ok)?,
            torpor_drain: settings.rates().torpor_drain,
        };
        let advice = suggest(
            &fit_with(&self.rows_or_bundled(&catalogs)?, &self.kept_models()?),
            catalog,
            &input,
        )?;
        Ok(Answer::new(&advice_json(&advice), advice_document(&advice)))
    }
}

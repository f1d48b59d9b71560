//! Logging a reading, and asking which to take next.

use clap::Args;

use super::Answer;
use crate::check::check;
use crate::error::Result;
use crate::fit::{AdviceInput, fit, remarks_on, suggest};
use crate::game::{Level, Settings};
use crate::measurement::{Entry, Place};
use crate::report::{advice_document, advice_json, logged_document, logged_json};
use crate::workspace::{RowChoice, Workspace};

/// Stores a row, and answers with its predictions. A row sent again with the same `token` is stored once.
pub fn log(
    workspace: &Workspace,
    entry: Entry,
    settings: Settings,
    token: Option<&str>,
) -> Result<Answer> {
    let catalogs = workspace.catalogs()?;
    let (constants, _) = workspace.constants(None)?;
    let entry = entry.stamped(settings.or(workspace.remembered()?), &catalogs)?;
    let row = entry.measurements(&catalogs)?;
    let (path, line) = workspace.log().append(&entry, token)?;

    // The row is stored, so a fault elsewhere in its file costs only the remarks.
    let place = Place {
        file: workspace.name_of(&path).into(),
        line,
    };
    let its_file = workspace.rows(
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

#[derive(Debug, Args)]
pub struct SuggestArgs {
    /// How many readings to advise
    #[arg(long, short = 'n', default_value = "4", value_parser = clap::value_parser!(u8).range(1..=100))]
    count: u8,
    /// The species to use; without it, an easy one is picked
    #[arg(long)]
    creature: Option<String>,
    /// The highest wild level on your server
    #[arg(long, value_name = "LEVEL", default_value = "150")]
    max_level: Level,
}

impl SuggestArgs {
    pub fn answer(&self, workspace: &Workspace, settings: Settings) -> Result<Answer> {
        let (settings, catalogs) = (settings.or(workspace.remembered()?), workspace.catalogs()?);
        let catalog = catalogs.of(settings.game.unwrap_or_default());
        let input = AdviceInput {
            count: self.count.into(),
            creature: self
                .creature
                .as_deref()
                .map(|name| catalog.find(name))
                .transpose()?,
            max_level: self.max_level,
            torpor_drain: settings.rates().torpor_drain,
        };
        let advice = suggest(
            &fit(&workspace.rows_or_bundled(&catalogs)?),
            catalog,
            &input,
        )?;
        Ok(Answer::new(&advice_json(&advice), advice_document(&advice)))
    }
}

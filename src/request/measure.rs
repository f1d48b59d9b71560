//! Logging a reading, and asking which to take next.

use clap::Args;
use serde_json::json;

use super::Answer;
use crate::check::check;
use crate::error::Result;
use crate::fit::{AdviceInput, fit, suggest};
use crate::game::{Level, Settings};
use crate::measurement::Entry;
use crate::report::{Document, advice_document, logged_document};
use crate::workspace::Workspace;

/// Stores a row, and answers with its predictions. A row sent again with the same `token` is stored once.
pub fn log(
    workspace: &Workspace,
    entry: Entry,
    settings: Settings,
    token: Option<&str>,
) -> Result<Answer> {
    let (catalogs, (constants, _)) = (workspace.catalogs()?, workspace.constants(None)?);
    let entry = entry.stamped(settings.or(workspace.remembered()?), &catalogs)?;
    let (row, started) = (entry.measurements(&catalogs)?, workspace.is_started());
    let check = check(&row, &constants);
    let (path, line) = workspace.log().append(&entry, token)?;

    let (file, mut document) = (workspace.name_of(&path), Document::default());
    document.paragraph(format!("Logged in {file}, line {line}."));
    document.append(logged_document(&check, &constants));
    document.notes(
        (!started)
            .then_some("This folder had no measurements. `tamefit init` adds the bundled ones."),
    );
    let rows = check.rows.iter().map(|row| {
        json!({
            "quantity": row.quantity,
            "observed": row.observed,
            "predicted": row.predicted,
            "reason": row.reason,
        })
    });
    Ok(Answer {
        json: json!({"file": file, "line": line, "rows": rows.collect::<Vec<_>>()}),
        document,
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
            &fit(&workspace.measurements_or_bundled(&catalogs)?),
            catalog,
            &input,
        )?;
        Ok(Answer::new(&advice, advice_document(&advice)))
    }
}

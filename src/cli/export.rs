//! `export`: the adopted formulas, or the workspace's own rows.

use std::{path::PathBuf, str::FromStr};

use clap::Args;
use serde_json::json;

use super::calculate::CONSTANTS_HELP;
use super::output::{self, Output};
use crate::error::{Error, Result};
use crate::game::{Game, names};
use crate::present::format::counted;
use crate::report::{ExportFormat, export};
use crate::workspace::Workspace;

#[derive(Debug, Args)]
pub struct ExportArgs {
    /// json (the default), javascript, lua, python, csharp or csv; or measurements
    format: Option<Export>,
    #[arg(long = "format", hide = true, conflicts_with = "format")]
    format_flag: Option<Export>,
    /// The folder for measurements [default: exported]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// asa (the default) or ase
    #[arg(long)]
    game: Option<Game>,
    #[arg(long, value_name = "FILE", help = CONSTANTS_HELP)]
    constants: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy)]
enum Export {
    Curves(ExportFormat),
    Measurements,
}

impl FromStr for Export {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if names::same(text, "measurements") {
            return Ok(Self::Measurements);
        }
        text.parse().map(Self::Curves)
    }
}

pub fn run(workspace: &Workspace, arguments: ExportArgs, output: Output) -> Result<()> {
    let ExportArgs {
        format,
        format_flag,
        out,
        game,
        constants,
    } = arguments;
    match format
        .or(format_flag)
        .unwrap_or(Export::Curves(ExportFormat::Json))
    {
        Export::Measurements if game.is_some() || constants.is_some() => Err(Error::new(
            "measurements are exported for both games, and need no constants",
            "Leave that flag out",
        )),
        Export::Measurements => measurements(workspace, out.unwrap_or("exported".into()), output),
        Export::Curves(_) if out.is_some() => Err(Error::new(
            "--out is for measurements",
            "Redirect the output to a file",
        )),
        Export::Curves(format) if output.json && format != ExportFormat::Json => Err(Error::new(
            "--json asks for a second format",
            "Leave it out, or use `tamefit export json`",
        )),
        Export::Curves(format) => {
            let game = game.or(workspace.remembered()?.game).unwrap_or_default();
            output::text(&export(
                &workspace.constants(constants.as_deref())?.0,
                game,
                format,
            ))
        }
    }
}

fn measurements(workspace: &Workspace, folder: PathBuf, output: Output) -> Result<()> {
    let shared = workspace.export_measurements(&folder)?;
    output::warnings(&shared.warnings);
    let tables = shared.tables.iter();
    let files: Vec<String> = tables
        .clone()
        .map(|(path, table)| format!("{} ({})", path.display(), counted(table.rows, "row")))
        .collect();
    let described: Vec<_> = tables
        .map(|(path, table)| json!({"kind": table.kind, "file": path, "rows": table.rows}))
        .collect();
    let sentence = format!(
        "Wrote {}. Your notes and sources are in them, so read those before you share them.",
        names::list(&files, "and")
    );
    output.say(&json!({"files": described}), &sentence)
}

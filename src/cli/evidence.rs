//! `fit` and `check`.

use serde_json::json;

use super::output::{self, Output};
use super::{
    Status,
    arguments::{CheckArgs, FitArgs},
};
use crate::error::Result;
use crate::fit::diagnose;
use crate::report::{check_document, check_json, fit_document, fit_json};
use crate::workspace::{Destination, RowChoice, Workspace};

pub fn fit(workspace: &Workspace, arguments: &FitArgs, output: Output) -> Result<()> {
    let (catalogs, choice) = (workspace.catalogs()?, arguments.rows.choice()?);
    let destination = match &arguments.out {
        Some(folder) => Destination::Folder(folder.clone()),
        None if choice.files.is_empty() => Destination::Workspace,
        None => Destination::Nowhere,
    };
    let refit = output::with_progress("Fitting", || {
        workspace.run_fit(&choice, &arguments.model, &destination, &catalogs)
    })?;
    output::warnings(&refit.warnings);
    if output.json {
        output::json(&fit_json(&refit.outcome, usize::MAX))?;
    } else {
        output::document(&fit_document(
            &refit.outcome,
            &catalogs,
            refit.before.as_ref(),
        ))?;
    }
    output::message(match destination {
        Destination::Workspace => "Wrote constants.toml and reports/. Open reports/index.html for the plots.".to_owned(),
        Destination::Folder(folder) => format!("Wrote the constants and report. Open {} for the plots. The calculator is as it was.", folder.join("index.html").display()),
        Destination::Nowhere => "Nothing was written, so the calculator is as it was. --out DIR writes this fit's plots.".to_owned(),
    });
    Ok(())
}

pub fn constants_are_current(
    workspace: &Workspace,
    choice: &RowChoice,
    output: Output,
) -> Result<Status> {
    let catalogs = workspace.catalogs()?;
    let refit = output::with_progress("Fitting", || workspace.preview_fit(choice, &catalogs))?;
    output::warnings(&refit.warnings);
    let current = workspace
        .stored_constants()
        .is_some_and(|stored| stored.agrees_with(&refit.outcome.constants));
    let sentence = if current {
        "constants.toml is current."
    } else {
        "constants.toml is stale or missing. Run `tamefit fit`."
    };
    output.say(&json!({"current": current}), sentence)?;
    Ok(if current {
        Status::Done
    } else {
        Status::FellShort
    })
}

pub fn check(workspace: &Workspace, arguments: &CheckArgs, output: Output) -> Result<Status> {
    let catalogs = workspace.catalogs()?;
    let choice = RowChoice {
        predicted: arguments.predicted.clone(),
        ..arguments.rows.choice()?
    };
    let (constants, source) = workspace.constants(arguments.constants.as_deref())?;
    let rows = output::with_progress("Reading", || workspace.rows(&choice, &catalogs))?;
    output::warnings(&rows.warnings);
    let (check, diagnosis) = output::with_progress("Checking", || {
        rayon::join(
            || crate::check::check(&rows, &constants),
            || diagnose(&rows, &constants),
        )
    });
    let meals = crate::check::whole_meals(&rows);
    if output.json {
        output::json(&check_json(&check, &diagnosis, &meals))?;
    } else {
        let mut document = check_document(&check, &diagnosis, &meals);
        document.paragraph(format!("Constants: {source}."));
        output::document(&document)?;
    }

    let Some(limit) = arguments.max_error else {
        return Ok(Status::Done);
    };
    output::message(match check.largest_error() {
        _ if check.summary.is_empty() => {
            "With no rows, the limit can't be shown to hold.".to_owned()
        }
        f64::INFINITY => {
            "A creature dropped that the calculator says never does, which is beyond any limit."
                .to_owned()
        }
        error if error > limit.get() => {
            format!("The error of {error:.2}% is above the limit of {limit}%.")
        }
        _ => return Ok(Status::Done),
    });
    Ok(Status::FellShort)
}

//! `fit` and `check`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{self, Output};
use super::{Status, arguments::CheckArgs};
use crate::error::Result;
use crate::report::check_document;
use crate::workspace::Workspace;

pub fn fit(workspace: &Workspace, files: &[PathBuf], output: Output) -> Result<()> {
    let refit = output::with_progress("Fitting", || {
        if files.is_empty() {
            workspace.refit()
        } else {
            workspace.preview_fit(files)
        }
    })?;
    output::warnings(&refit.warnings);
    output.show(&refit.outcome, &refit.document)?;
    if files.is_empty() {
        output::message(
            "Wrote constants.toml and reports/. Open reports/index.html for the plots.",
        );
    }
    Ok(())
}

pub fn constants_are_current(workspace: &Workspace, output: Output) -> Result<Status> {
    let refit = output::with_progress("Fitting", || workspace.preview_fit(&[]))?;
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
    let (catalogs, (constants, source)) = (
        workspace.catalogs()?,
        workspace.constants(arguments.constants.as_deref())?,
    );
    let measurements = output::with_progress("Reading", || {
        workspace.measurements(&arguments.files, &catalogs)
    })?;
    output::warnings(&measurements.warnings);
    let check = output::with_progress("Checking", || {
        crate::check::check(&measurements, &constants)
    });
    let mut document = check_document(&check);
    document.notes([format!("Constants: {source}.")]);
    output.show(&check, &document)?;

    if arguments.max_error.is_some() && check.summary.is_empty() {
        output::message("With no rows, the limit can't be shown to hold.");
        return Ok(Status::FellShort);
    }
    let exceeded = arguments
        .max_error
        .filter(|limit| check.largest_error() > limit.get());
    exceeded.inspect(|limit| {
        output::message(format!(
            "The error of {:.2}% is above the limit of {limit}%.",
            check.largest_error()
        ))
    });
    Ok(if exceeded.is_some() {
        Status::FellShort
    } else {
        Status::Done
    })
}

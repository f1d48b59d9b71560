//! The command line: parse, call, show.

mod arguments;
mod calculate;
mod evidence;
mod export;
mod housekeeping;
mod log;
mod output;
mod server;
mod stopwatch;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::error::{ErrorKind, Problem, Result};
use crate::web;
use crate::workspace::Workspace;
use arguments::{Arguments, Command};
use output::Output;

/// How a command that didn't fail ended.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Status {
    Done = 0,
    FellShort = 1,
}

const BAD_INPUT: u8 = 2;

/// Runs the command in this process's arguments. The status is 0 when done, 1 when a check fell
/// short, and 2 for bad input or usage.
pub fn run() -> ExitCode {
    // So that a negative rate gets our explanation, and isn't taken for a flag.
    let accept_negatives = |command: clap::Command| command.allow_negative_numbers(true);
    let matches = Arguments::command()
        .mut_subcommands(accept_negatives)
        .get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match dispatch(arguments) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            error
                .problems
                .iter()
                .for_each(|problem| output::message(format!("error: {problem}{}", hint(problem))));
            ExitCode::from(BAD_INPUT)
        }
    }
}

/// What the command line offers for a mistake, beyond its own remedy.
fn hint(problem: &Problem) -> &'static str {
    match problem.kind {
        _ if problem.file.is_some() => "",
        ErrorKind::UnknownCreature => {
            " `tamefit creatures` lists them, and `tamefit import` adds a mod's."
        }
        ErrorKind::OnlyInOtherGame => " `--game` chooses it.",
        _ => "",
    }
}

fn dispatch(
    Arguments {
        workspace,
        json,
        command,
    }: Arguments,
) -> Result<Status> {
    let (root, output) = (workspace.unwrap_or_default(), Output { json });
    let workspace = || Workspace::open(&root);
    match command {
        Command::Fit(arguments) if arguments.check => {
            return evidence::constants_are_current(
                &workspace()?,
                &arguments.rows.choice()?,
                output,
            );
        }
        Command::Check(arguments) => return evidence::check(&workspace()?, &arguments, output),
        Command::Fit(arguments) => evidence::fit(&workspace()?, &arguments, output),
        Command::Suggest { question, server } => {
            let (workspace, settings) = (workspace()?, server.settings()?);
            output.answer(&output::with_progress("Fitting", || {
                workspace.suggest(&question.into(), settings)
            })?)
        }
        Command::Log(arguments) => log::run(&workspace()?, arguments, output),
        Command::Tame(question) => output.answer(&question.answer(&workspace()?)?),
        Command::Knockout(question) => output.answer(&question.answer(&workspace()?)?),
        Command::Damage(question) => output.answer(&question.answer(&workspace()?)?),
        Command::Init { folder } => {
            housekeeping::init(root.join(folder.unwrap_or_default()), output)
        }
        Command::Creatures { query, game } => {
            housekeeping::creatures(&workspace()?, &query.join(" "), game, output)
        }
        Command::Import {
            files,
            game,
            source,
        } => housekeeping::import(&workspace()?, &files, game, source.as_deref(), output),
        Command::Remember { server, forget } => {
            housekeeping::remember(&workspace()?, server.settings()?, forget, output)
        }
        Command::Export(arguments) => export::run(&workspace()?, arguments, output),
        Command::Serve { port, lan } => web::serve(workspace()?, port, lan, output::text),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tamefit", &mut script);
            output::text(&String::from_utf8_lossy(&script))
        }
    }
    .map(|()| Status::Done)
}

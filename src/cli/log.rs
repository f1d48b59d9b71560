//! `log`: a row from flags, or from questions on a terminal.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use serde_json::json;

use super::output::{self, Output};
use super::server::Server;
use super::stopwatch::Stopwatch;
use crate::error::{Error, Result};
use crate::game::{Level, names};
use crate::measurement::{Column, Entry, Kind, Wild};
use crate::workspace::Workspace;

#[derive(Debug, Args)]
pub struct LogArgs {
    /// torpor, feeding, hunger or knockout
    kind: Option<Kind>,
    /// Its name or short form
    creature: Option<String>,
    /// Its wild level
    level: Option<Level>,
    /// Take back the last row logged
    #[arg(long, conflicts_with = "kind")]
    undo: bool,
    #[command(flatten)]
    cells: ColumnFlags,
    #[command(flatten)]
    server: Server,
}

/// A flag for each column that no other argument gives.
#[derive(Debug)]
struct ColumnFlags(BTreeMap<Column, String>);

fn flagged_columns() -> impl Iterator<Item = Column> {
    let given_otherwise = [
        Column::Game,
        Column::Creature,
        Column::Level,
        Column::Exclude,
        Column::Id,
    ];
    Column::ALL
        .iter()
        .copied()
        .filter(move |column| !given_otherwise.contains(column) && !column.is_server_rate())
}

fn flag(column: Column) -> String {
    column.name().replace('_', "-")
}

impl Args for ColumnFlags {
    fn augment_args(command: Command) -> Command {
        command.args(flagged_columns().map(|column| {
            let argument = Arg::new(column.name())
                .long(flag(column))
                .help(column.help())
                .value_name("VALUE")
                .hide(
                    Kind::Wild.readings().concat().contains(&column)
                        || Wild::POINT_COLUMNS.contains(&column),
                )
                .help_heading("Columns");
            match column {
                _ if column.is_switch() => argument.num_args(0..=1).default_missing_value("yes"),
                Column::Note | Column::Source | Column::Run => argument.allow_hyphen_values(true),
                Column::Food => argument.action(ArgAction::Append),
                _ => argument,
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ColumnFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let cell = |column: Column| {
            Some((
                column,
                matches
                    .get_many::<String>(column.name())?
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(" + "),
            ))
        };
        Ok(Self(flagged_columns().filter_map(cell).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

pub fn run(workspace: &Workspace, arguments: LogArgs, output: Output) -> Result<()> {
    if arguments.undo {
        let undone = workspace.log().undo(None)?;
        let file = workspace.name_of(&undone.file);
        let sentence = format!("Took back line {} of {file}: {}", undone.line, undone.row);
        return output.say(
            &json!({"file": file, "line": undone.line, "row": undone.row}),
            &sentence,
        );
    }
    let (settings, interactive) = (
        arguments.server.settings()?.or(workspace.remembered()?),
        io::stdin().is_terminal(),
    );
    let kind = match arguments.kind {
        Some(kind) => kind,
        None if interactive => ask_until("Kind (torpor, feeding, hunger or knockout)", str::parse)?,
        None => {
            return Err(Error::new(
                "the kind of row is missing",
                "Start with `tamefit log torpor`, feeding, hunger or knockout",
            ));
        }
    };
    let mut entry = Entry {
        kind,
        cells: arguments.cells.0,
    };
    entry.cells.extend(
        arguments
            .creature
            .map(|creature| (Column::Creature, creature)),
    );
    entry.cells.extend(
        arguments
            .level
            .map(|level| (Column::Level, level.to_string())),
    );
    if arguments.server.is_read_from_files() {
        entry
            .cells
            .entry(Column::RatesChecked)
            .or_insert_with(|| "yes".to_owned());
    }
    let save = |entry: Entry| {
        let answer = workspace.log_entry(entry, settings.clone(), None)?;
        output.answer(&answer).or_else(|error| {
            output::message(format!(
                "warning: the row is saved, but its answer wasn't shown: {}",
                error.problems[0].cause
            ));
            Ok(())
        })
    };
    let missing = entry.missing();
    if missing.is_empty() {
        return save(entry);
    }
    if !interactive {
        let named = |&column: &Column| {
            if column <= Column::Level {
                format!("the {column}")
            } else {
                format!("--{}", flag(column))
            }
        };
        let missing = names::list(&missing.iter().map(named).collect::<Vec<_>>(), "and");
        return Err(Error::new(
            format!("a {kind} row also needs {missing}"),
            "Give what is missing, or run it on a terminal to be asked",
        ));
    }

    // What was typed already is checked before the player spends any time.
    let catalog = workspace.catalog(settings.game.unwrap_or_default())?;
    entry
        .cells
        .get(&Column::Creature)
        .map(|typed| catalog.find(typed))
        .transpose()?;
    let timed = matches!(kind, Kind::Torpor | Kind::Hunger)
        && kind.readings()[0]
            .iter()
            .all(|column| missing.contains(column));
    for column in missing
        .into_iter()
        .filter(|column| !timed || *column <= Column::Level)
    {
        let typed = ask_until(column.help(), |typed| {
            entry
                .check_cell(column, typed, &catalog)
                .map(|()| typed.to_owned())
        })?;
        entry.cells.insert(column, typed);
    }
    if kind == Kind::Feeding && !entry.cells.contains_key(&Column::Count) {
        let check = |typed: &str| {
            if typed.is_empty() {
                Ok(())
            } else {
                entry.check_cell(Column::Count, typed, &catalog)
            }
        };
        let count = ask_until(Column::Count.help(), |typed| {
            check(typed).map(|()| typed.to_owned())
        })?;
        if !count.is_empty() && !entry.cells.contains_key(&Column::Finished) {
            let unfinished = ask("Did the last of them end the tame? [Y/n]")
                .is_some_and(|typed| typed.to_lowercase().starts_with('n'));
            entry.cells.insert(
                Column::Finished,
                if unfinished { "no" } else { "yes" }.to_owned(),
            );
        }
        entry.cells.insert(Column::Count, count);
    }
    if timed {
        Stopwatch {
            workspace,
            settings: settings.clone(),
            output,
            catalog: &catalog,
        }
        .run(entry)
    } else {
        save(entry)
    }
}

/// The next line typed; `None` at the end of input.
pub fn ask(question: &str) -> Option<String> {
    let _ = write!(io::stderr(), "{question}: ");
    let mut line = String::new();
    io::stdin()
        .read_line(&mut line)
        .is_ok_and(|read| read > 0)
        .then(|| line.trim().to_owned())
}

/// Asks until `accept` does.
pub fn ask_until<T>(question: &str, accept: impl Fn(&str) -> Result<T>) -> Result<T> {
    loop {
        let typed = ask(question).ok_or_else(|| {
            Error::new(
                "the input ended before the row was whole",
                "That row wasn't logged",
            )
        })?;
        match accept(&typed) {
            Ok(value) => return Ok(value),
            Err(error) => output::message(error.to_string()),
        }
    }
}

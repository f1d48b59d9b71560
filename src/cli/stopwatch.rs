//! The terminal's stopwatch. Time is taken at the key and the reading typed afterwards, so typing doesn't count.
//!
//! Each lap is stored as soon as its reading is typed, so Ctrl-C can lose none.

use std::time::Instant;

use super::log::{ask, ask_until};
use super::output::{self, Output};
use crate::error::Result;
use crate::game::{Catalog, Settings};
use crate::measurement::{Column, Entry};
use crate::workspace::Workspace;

pub struct Stopwatch<'a> {
    pub workspace: &'a Workspace,
    pub settings: Settings,
    pub output: Output,
    pub catalog: &'a Catalog,
}

/// A press of the key, and what was read at it.
struct Press {
    at: Instant,
    reading: String,
    /// The token of the lap that it ended, if it ended one.
    lap: Option<String>,
}

impl Stopwatch<'_> {
    /// Times laps of a torpor or hunger entry that has everything but its readings.
    pub fn run(&self, mut entry: Entry) -> Result<()> {
        let &[start, end, seconds] = entry.kind.readings()[0] else {
            return Ok(());
        };
        let with = |entry: &Entry, values: [&str; 3]| {
            let mut lap = entry.clone();
            lap.cells.extend(
                [start, end, seconds]
                    .into_iter()
                    .zip(values.map(str::to_owned)),
            );
            lap
        };
        // A trial lap shows up a bad flag before the player has spent any time.
        with(&entry, ["0.2", "0.1", "1"]).stamped(&self.settings, &self.workspace.catalogs()?)?;
        let session = format!("run-{}", jiff::Timestamp::now().as_millisecond());
        entry
            .cells
            .entry(Column::Run)
            .or_insert_with(|| session.clone());
        let stat = if start == Column::TorporStart {
            "torpor"
        } else {
            "food"
        };
        output::message(format!(
            "Watch its {stat}. Note the number as you press Enter, and type it afterwards."
        ));

        let mut presses: Vec<Press> = Vec::new();
        for number in 0.. {
            let prompt = if presses.is_empty() {
                "Press Enter to start"
            } else {
                "Press Enter for a lap (u undoes, r restarts, q finishes)"
            };
            let Some(key) = ask(prompt) else { break };
            let at = Instant::now();
            match (key.to_lowercase().chars().next(), presses.last()) {
                (Some('q'), _) => break,
                (Some('r'), _) => presses.clear(),
                (Some('u'), _) => {
                    if let Some(token) = presses.pop().and_then(|press| press.lap) {
                        output::message(format!(
                            "Took back: {}",
                            self.workspace.log().undo(Some(&token))?.row
                        ));
                    }
                }
                (_, None) => {
                    let check = |typed: &str| {
                        entry
                            .check_cell(start, typed, self.catalog)
                            .map(|()| typed.to_owned())
                    };
                    presses.push(Press {
                        at,
                        reading: ask_until(&format!("Its {stat} at that moment"), check)?,
                        lap: None,
                    });
                }
                (_, Some(last)) => {
                    let (elapsed, token) = (
                        format!("{:.2}", (at - last.at).as_secs_f64()),
                        format!("{session}-{number}"),
                    );
                    let save = |typed: &str| {
                        let lap = with(&entry, [&last.reading, typed, &elapsed]);
                        self.output
                            .answer(&self.workspace.log_entry(
                                lap,
                                self.settings.clone(),
                                Some(&token),
                            )?)
                            .map(|()| typed.to_owned())
                    };
                    let question =
                        format!("Its {stat} after these {elapsed} s (nothing drops the lap)");
                    let saved = ask_until(&question, |typed| {
                        (!typed.is_empty()).then(|| save(typed)).transpose()
                    })?;
                    presses.extend(saved.map(|reading| Press {
                        at,
                        reading,
                        lap: Some(token),
                    }));
                }
            }
        }
        Ok(())
    }
}

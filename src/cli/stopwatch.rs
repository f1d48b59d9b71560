//! The terminal's stopwatch. Time is taken at the key and the reading typed afterwards, so typing doesn't count.
//!
//! Each lap is stored as soon as its reading is typed, so Ctrl-C can lose none.

use std::time::Instant;

use super::log::{ask, ask_until};
use super::output;
use crate::error::Result;
use crate::game::Catalog;
use crate::measurement::{Column, Entry};

pub fn run(mut entry: Entry, catalog: &Catalog, save: &dyn Fn(Entry) -> Result<()>) -> Result<()> {
    let &[start, end, seconds] = entry.kind.readings()[0] else { return save(entry) };
    let stat = if start == Column::TorporStart { "torpor" } else { "food" };
    entry.cells.entry(Column::Run).or_insert_with(|| format!("run-{}", jiff::Timestamp::now().as_millisecond()));
    output::message(format!("Watch its {stat}. Note the number as you press Enter, and type it afterwards."));
    let Some(mut last_press) = press("Press Enter to start") else { return Ok(()) };
    let first = ask_until(&format!("Its {stat} at that moment"), |typed| {
        entry.check_cell(start, typed, catalog).map(|()| typed.to_owned())
    })?;
    entry.cells.insert(start, first);

    while let Some(now) = press("Press Enter for a lap, or type q to finish") {
        entry.cells.insert(seconds, format!("{:.2}", (now - last_press).as_secs_f64()));
        let question = format!("Its {stat} after these {} s (nothing drops the lap)", entry.cells[&seconds]);
        let saved = ask_until(&question, |typed| {
            let mut lap = entry.clone();
            lap.cells.insert(end, typed.to_owned());
            (!typed.is_empty()).then(|| save(lap).map(|()| typed.to_owned())).transpose()
        })?;
        if let Some(reading) = saved {
            entry.cells.insert(start, reading);
            last_press = now;
        }
    }
    Ok(())
}

/// When Enter was pressed, unless the player wants to finish.
fn press(prompt: &str) -> Option<Instant> {
    ask(prompt).filter(|typed| !typed.to_lowercase().starts_with('q')).map(|_| Instant::now())
}

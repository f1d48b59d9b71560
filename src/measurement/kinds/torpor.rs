//! Torpor rows: torpor lost over a timed span, or a ready rate.

use super::{Context, Schema, fall::Fall};
use crate::error::{Error, Result};
use crate::game::{Creature, Level};
use crate::measurement::{Column, table::Cells};

const LEAST_DRAIN_RATE: f64 = 0.0001;

pub(super) const SCHEMA: Schema = Schema {
    name: "torpor",
    readings: &[
        &[Column::TorporStart, Column::TorporEnd, Column::Seconds],
        &[Column::Rate],
    ],
    optional: &[
        Column::MaxTorpor,
        Column::Frenetic,
        Column::TorporDrain,
        Column::Run,
    ],
};

#[inline]
pub(in crate::measurement) fn parse(cells: &Cells, context: &Context) -> Result<Fall> {
    let creature = context.creature;
    let mut multiplier = cells.multiplier(Column::TorporDrain)?;
    if multiplier.get() < LEAST_DRAIN_RATE {
        return Err(Error::new(
            format!("torpor_drain is {multiplier}, so its torpor can't have fallen"),
            "Check the server's rate",
        ));
    }
    if cells.yes_or_no(Column::Frenetic)? == Some(true) {
        multiplier = multiplier.times(Creature::FRENETIC_DRAIN);
    }
    let (level, max_torpor) = match cells.number(Column::MaxTorpor)? {
        None => cells
            .required_number(Column::Level)
            .map(|level| (level, creature.max_torpor(level)))?,
        Some(max_torpor) => (level_with_torpor(cells, creature, max_torpor)?, max_torpor),
    };
    let timed = || {
        [Column::TorporStart, Column::TorporEnd, Column::Seconds]
            .iter()
            .all(|&c| cells.text(c).is_some())
    };
    let rate_only = cells.header.place(Column::TorporStart).is_none();
    if rate_only || (cells.text(Column::Rate).is_some() && !timed()) {
        return Ok(Fall {
            level,
            per_second: cells.required_number(Column::Rate)?,
            multiplier,
            start: 0.0,
            drop: 0.0,
        });
    }
    let start = cells.required_number(Column::TorporStart)?;
    check_torpor(start, creature, level, max_torpor)?;
    let fall = Fall::timed(cells, level, multiplier, start, Column::TorporEnd)?;
    // A spreadsheet's own rate column is fine, however coarsely it is rounded.
    if let Some(rate) = cells
        .number(Column::Rate)?
        .filter(|rate| (rate - fall.per_second).abs() > 0.5 + 0.05 * rate)
    {
        let cause = format!(
            "rate is {rate}, but the two readings and the time give {:.4}",
            fall.per_second
        );
        return Err(Error::new(cause, "Make them agree, or leave the rate out"));
    }
    Ok(fall)
}

#[inline]
pub(in crate::measurement) fn check_torpor(
    start: f64,
    creature: &Creature,
    level: f64,
    max_torpor: f64,
) -> Result<()> {
    if start <= (max_torpor + Creature::DISPLAY_STEP) * (1.0 + 1e-12) {
        return Ok(());
    }
    Err(Error::new(
        format!(
            "torpor_start {start} is above the maximum of {max_torpor:.1} for a level {level:.0} {}",
            creature.name
        ),
        "Check the level and the reading; for a tamed or modded creature, give its max_torpor",
    ))
}

fn level_with_torpor(cells: &Cells, creature: &Creature, max_torpor: f64) -> Result<f64> {
    cells.number(Column::Level)?;
    let Some(level) = creature.level_with_torpor(max_torpor) else {
        return cells.required_number(Column::Level);
    };
    if max_torpor < creature.torpor - Creature::DISPLAY_STEP || level > Level::MAX {
        let cause = format!(
            "no {} has a max_torpor of {max_torpor}; level 1 has {}",
            creature.name, creature.torpor
        );
        return Err(Error::new(cause, "Check the creature and the figure"));
    }
    Ok(level.max(1.0))
}

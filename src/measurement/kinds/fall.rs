//! The reading that torpor and hunger rows share: how fast a stat fell.

use super::Reading;
use crate::error::{Error, Result};
use crate::game::Multiplier;
use crate::measurement::{Column, hash::mix_numbers, table::Cells};

/// How fast torpor or food fell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fall {
    /// The wild level; fractional where it was derived from the maximum torpor.
    pub level: f64,
    /// Points lost per second.
    pub per_second: f64,
    /// The multiplier on that: the server's, and any trait's.
    pub multiplier: Multiplier,
    /// The first reading; 0 for a ready rate.
    pub start: f32,
    /// The points lost between the two readings; 0 for a ready rate.
    pub drop: f32,
}

impl Fall {
    /// The fall from `start` to the row's reading in `end_column`.
    #[inline]
    pub(super) fn timed(
        cells: &Cells,
        level: f64,
        multiplier: Multiplier,
        start: f64,
        end_column: Column,
    ) -> Result<Self> {
        let end = cells.required_number(end_column)?;
        let seconds = cells.required_number(Column::Seconds)?;
        let drop = start - end;
        if drop < 0.001 {
            return Err(did_not_fall(end_column, start, end));
        }
        Ok(Self {
            level,
            per_second: drop / seconds,
            multiplier,
            start: start as f32,
            drop: drop as f32,
        })
    }

    /// How long it was timed; `None` for a ready rate.
    pub fn seconds(&self) -> Option<f64> {
        (self.drop > 0.0).then(|| f64::from(self.drop) / self.per_second)
    }

    /// The rate that an official server would have shown.
    pub fn official_rate(&self) -> f64 {
        self.per_second / self.multiplier.get()
    }
}

fn did_not_fall(end_column: Column, start: f64, end: f64) -> Error {
    let (stat, cause) = match end_column {
        Column::TorporEnd => ("torpor", "a dose"),
        _ => ("food", "a feed"),
    };
    let change = if end > start {
        format!("rose from {start} to {end}")
    } else {
        format!("stayed at {start}")
    };
    Error::new(
        format!("{stat} {change}, but it can only fall"),
        format!(
            "Check that start and end aren't swapped; if {cause} came between them, time it again"
        ),
    )
}

impl Reading for Fall {
    fn fingerprint(&self, hash: u64) -> u64 {
        mix_numbers(
            hash,
            [
                self.level,
                self.per_second,
                self.multiplier.get(),
                self.start.into(),
            ],
        )
    }

    fn distinction(&self) -> u64 {
        self.drop.to_bits().into()
    }
}

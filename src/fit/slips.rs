//! Why a row was set aside, and what probably went wrong.

use std::fmt;

use crate::error::serialize_as_text;
use crate::model::FigureKind;

/// Why a row was set aside. Its text names the likely cause.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slip {
    /// The figure that the row bears on.
    pub figure: FigureKind,
    /// What the row says: a rate, a time, or an effectiveness in percent.
    pub observed: f64,
    /// What it should have said.
    pub expected: f64,
}

serialize_as_text!(Slip);

impl fmt::Display for Slip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DECIMAL_POINT: &str = "a misplaced decimal point?";
        const CLOCK_MISREAD: [(f64, &str, &str); 3] = [
            (10.0, "ten", DECIMAL_POINT),
            (100.0, "a hundred", DECIMAL_POINT),
            (60.0, "sixty", "minutes and seconds mixed up?"),
        ];
        let Self {
            figure,
            observed,
            expected,
        } = *self;
        if figure == FigureKind::Ineffectiveness {
            let cause = if observed < expected {
                "damage while it was down, or a wrong food"
            } else {
                "an event or server rate not noted, or a wrong food"
            };
            return write!(
                f,
                "effectiveness is {observed:.1}% where {:.1}% is expected: {cause}?",
                expected.clamp(0.0, 100.0)
            );
        }
        let time_ratio = if figure == FigureKind::FoodValue {
            observed / expected
        } else {
            expected / observed
        };
        let (excess, direction) = if time_ratio > 1.0 {
            (time_ratio, "long")
        } else {
            (time_ratio.recip(), "short")
        };
        if let Some((_, times, cause)) = CLOCK_MISREAD
            .iter()
            .find(|(factor, ..)| (excess / factor).ln().abs() < 0.15)
        {
            return write!(f, "the time is {times} times too {direction}: {cause}");
        }
        let cause = match (figure, time_ratio > 1.0) {
            (FigureKind::TorporRate, true) => "a dose still acting, lag, or 1:30 typed as 130",
            (FigureKind::TorporRate, false) => {
                "a wrong level or server rate, or 1.5 minutes typed as 1:05"
            }
            (_, true) => "a feed in between, lag, or a wrong server rate",
            (_, false) => "a starved start, or a wrong server rate",
        };
        write!(
            f,
            "the time is {time_ratio:.2} times what is expected: {cause}?"
        )
    }
}

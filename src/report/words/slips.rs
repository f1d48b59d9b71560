//! What probably went wrong with a row.

use crate::fit::{Quantity, Slip, SlipCause};
use crate::present::format::number;

pub fn slip(slip: &Slip) -> String {
    let Slip {
        quantity,
        observed,
        expected,
        cause,
    } = *slip;
    let is_low = cause == SlipCause::TooLow;
    let guess = match (cause, quantity, is_low) {
        (SlipCause::DecimalPoint(_) | SlipCause::ClockUnits(_), ..) => {
            return format!("the time is {}", misread_clock(cause, quantity));
        }
        (SlipCause::TamingSpeed(speed), ..) => &format!(
            "it fits a taming speed of {}, so was an event on",
            number(speed, 2)
        ),
        (SlipCause::Stored, ..) => "a trait, a mod or another version of the game",
        (_, Quantity::Effectiveness, true) => "damage while it was down, or a wrong food",
        (_, Quantity::Effectiveness, false) => "an event or server rate not noted, or a wrong food",
        (_, Quantity::Torpor, true) => "a narcotic still acting, lag, or 1:30 typed as 130",
        (_, Quantity::Torpor, false) => {
            "a wrong level or server rate, or 1.5 minutes typed as 1:05"
        }
        (_, Quantity::Hunger, true) => "a feed in between, lag, or a wrong server rate",
        (_, Quantity::Hunger, false) => "a mistyped time, or a wrong server rate",
        (_, Quantity::Time, true) => "a starved start, or a wrong server rate",
        (_, Quantity::Time, false) => "food that ran out, lag, or a wrong server rate",
        (_, Quantity::Hits, _) => "another hit zone, weapon damage or server rate",
    };
    let what = match quantity {
        Quantity::Effectiveness => {
            return format!(
                "effectiveness is {observed:.1}% where {expected:.1}% is expected: {guess}?"
            );
        }
        Quantity::Torpor => "the drain",
        Quantity::Hunger => "the hunger",
        Quantity::Time => "the time",
        Quantity::Hits => "the count of hits",
    };
    format!(
        "{what} is {:.2} times what is expected: {guess}?",
        observed / expected
    )
}

/// By how much a time is off, and the likely misreading.
pub(super) fn misread_clock(cause: SlipCause, quantity: Quantity) -> String {
    let (factor, guess) = match cause {
        SlipCause::ClockUnits(factor) if quantity == Quantity::Time && factor < 1.0 => (
            factor,
            "1:28 is read as minutes and seconds, so should it be 1:28:00",
        ),
        SlipCause::ClockUnits(factor) => (factor, "minutes and seconds mixed up"),
        SlipCause::DecimalPoint(factor) => (factor, "a misplaced decimal point"),
        _ => (1.0, "a mistyped time"),
    };
    let direction = if factor > 1.0 { "long" } else { "short" };
    format!(
        "{:.0} times too {direction}: {guess}?",
        factor.max(factor.recip())
    )
}

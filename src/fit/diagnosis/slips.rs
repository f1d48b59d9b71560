//! Why a row was set aside, and what probably went wrong.

use crate::fit::quantities::{Measured, Quantity};
use crate::measurement::{Origin, Row};
use crate::model::Constants;

/// A reading that lies far from the rest of its source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slip {
    /// What the row measures.
    pub quantity: Quantity,
    /// What it says: effectiveness in percent, or else any multiple of the reading.
    pub observed: f64,
    /// What it should have said, in the same unit.
    pub expected: f64,
    /// What probably went wrong.
    pub cause: SlipCause,
}

/// What probably went wrong with a reading.
#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum SlipCause {
    /// Its time is this many times the true one: a power of ten.
    DecimalPoint(f64),
    /// Its time is this many times the true one: sixty, or a sixtieth.
    ClockUnits(f64),
    /// It is right at this taming speed.
    TamingSpeed(f64),
    /// The game stored it, so it is no one's mistake.
    Stored,
    /// It is below what was expected.
    TooLow,
    /// It is above.
    TooHigh,
}

impl Slip {
    /// For a reading with this `value` on the fitted scale, which is `miss` too much.
    pub(in crate::fit) fn new<Q: Measured>(
        origin: Origin,
        value: f64,
        miss: f64,
        row: Option<&Row<Q::Reading>>,
        constants: &Constants,
    ) -> Self {
        let is_effectiveness = Q::QUANTITY == Quantity::Effectiveness;
        let (observed, expected) = if is_effectiveness {
            (Q::plain(value), Q::plain(value - miss))
        } else {
            (Q::factor(miss), 1.0)
        };
        let speed = row.filter(|_| is_effectiveness).and_then(|row| {
            Q::true_rate(&[row], miss, constants)
                .filter(|&speed| speed != Q::stated_rate(&row.reading))
        });
        let by_direction = if observed < expected {
            SlipCause::TooLow
        } else {
            SlipCause::TooHigh
        };
        let misread = SlipCause::of_misread_clock(Q::QUANTITY, observed / expected);
        let stored = (origin == Origin::Save).then_some(SlipCause::Stored);
        let cause = speed
            .map(SlipCause::TamingSpeed)
            .or(stored)
            .or(misread)
            .unwrap_or(by_direction);
        Self {
            quantity: Q::QUANTITY,
            observed,
            expected,
            cause,
        }
    }
}

impl SlipCause {
    /// The misreading of a clock that makes a reading `factor` times what it should be, if there is one.
    pub(super) fn of_misread_clock(quantity: Quantity, factor: f64) -> Option<Self> {
        const TOLERANCE: f64 = 0.15;
        let time_factor = match quantity {
            Quantity::Torpor | Quantity::Hunger => factor.recip(),
            Quantity::Time => factor,
            Quantity::Effectiveness | Quantity::Hits => return None,
        };
        let is_near = |misread: &f64| (time_factor / misread).ln().abs() < TOLERANCE;
        let decimal_point = [0.01, 0.1, 10.0, 100.0].into_iter().find(is_near);
        let clock_units = [1.0 / 60.0, 60.0].into_iter().find(is_near);
        decimal_point
            .map(Self::DecimalPoint)
            .or(clock_units.map(Self::ClockUnits))
    }
}

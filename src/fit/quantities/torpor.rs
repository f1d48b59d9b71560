//! Torpor drain, as the logarithm of its multiple of the creature's level-1 drain.

use super::{Curved, Measured, Point, Quantity, Subject};
use crate::fit::noise::{NoiseModel, REACTION_SECONDS, SAVED, TIMED};
use crate::game::Creature;
use crate::measurement::{Fall, Measurements, Origin, Row, Rows};
use crate::model::{Adopted, Constants, FigureKind, GameConstants, ServerRate, Size};

/// The variance of rounding to a step of 1.
pub(super) const ROUNDING: f64 = 1.0 / 12.0;
/// The relative error of a few single-precision operations.
pub(super) const SINGLE_PRECISION: f64 = 1e-7;
/// A player's ready rate is trusted as much as a reading timed for this many seconds.
const READY_RATE_SECONDS: f64 = 60.0;

pub(in crate::fit) struct Torpor;

impl Measured for Torpor {
    type Reading = Fall;
    type X = Size;

    const QUANTITY: Quantity = Quantity::Torpor;
    const RATE: ServerRate = ServerRate::TorporDrain;
    const FIGURE: Option<FigureKind> = Some(FigureKind::TorporRate);

    fn rows<'r, 'a>(all: &'r Measurements<'a>) -> &'r Rows<'a, Fall> {
        &all.torpor
    }

    fn noise(origin: Origin) -> &'static NoiseModel {
        match origin {
            Origin::Player => &TIMED,
            Origin::Save => &SAVED,
        }
    }

    fn place(fall: &Fall) -> u64 {
        fall.level.to_bits()
    }

    fn describe<'a>(
        row: &Row<'a, Fall>,
        constants: &Constants,
    ) -> Option<(Subject<'a>, Point<Size>)> {
        let (creature, level) = (row.creature, row.reading.level);
        let subject = Subject::new(
            &creature.name,
            creature.torpor_rate,
            FigureKind::TorporRate,
            row.game,
            constants,
        );
        let size = Size::new(level, creature.torpor_gain);
        Some((
            subject,
            Point::new(size, level, level, subject.in_force.unwrap_or(1.0)),
        ))
    }

    fn observe(row: &Row<Fall>, point: &Point<Size>) -> (f64, f64) {
        (
            (row.reading.official_rate() / point.unit).ln(),
            fall_variance(&row.reading, row.origin),
        )
    }

    fn stated_rate(fall: &Fall) -> f64 {
        fall.multiplier.get()
    }

    fn in_force(constants: &GameConstants) -> Adopted<Size> {
        constants.torpor.clone()
    }
}

impl Curved for Torpor {
    fn adopted(constants: &mut GameConstants) -> &mut Adopted<Size> {
        &mut constants.torpor
    }

    fn usual(level: f64) -> Size {
        Size::usual(level)
    }

    fn plot_span(readings: Option<(f64, f64)>) -> (f64, f64) {
        let highest = readings.map_or(0.0, |(_, highest)| highest);
        (1.0, (1.06 * highest).max(160.0))
    }
}

/// The variance of the logarithm of a rate, for typical thumbs and no lag.
///
/// ```text
/// 2 · reaction² ÷ seconds² + 2 · (0.1² ÷ 12) ÷ drop²
/// ```
#[inline]
pub(crate) fn fall_variance(fall: &Fall, origin: Origin) -> f64 {
    let from_presses = |seconds: f64| 2.0 * (REACTION_SECONDS / seconds).powi(2);
    match (origin, fall.seconds()) {
        (Origin::Save, _) => SINGLE_PRECISION.powi(2),
        (Origin::Player, Some(seconds)) => {
            from_presses(seconds)
                + 2.0 * ROUNDING * (Creature::DISPLAY_STEP / f64::from(fall.drop)).powi(2)
        }
        (Origin::Player, None) => {
            let is_multiple = |step: &f64| {
                (fall.per_second / step - (fall.per_second / step).round()).abs() < 1e-6
            };
            let step = [1e-2, 1e-3, 1e-4]
                .into_iter()
                .find(is_multiple)
                .unwrap_or(0.0);
            from_presses(READY_RATE_SECONDS) + ROUNDING * (step / fall.per_second).powi(2)
        }
    }
}

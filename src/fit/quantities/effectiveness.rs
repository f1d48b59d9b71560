//! Taming effectiveness e, as the log-odds of what was lost: ln((1 − e) ÷ e).
//!
//! Under the published formula that is ln x, so a taming speed or a creature's ineffectiveness
//! shifts it as a server rate shifts a drain.

use super::torpor::{ROUNDING, SINGLE_PRECISION};
use super::{Curved, Measured, Point, Quantity, Subject};
use crate::fit::noise::{NoiseModel, SAVED, SHOWN};
use crate::fit::policy::{CONTROL_ITEMS, FEWEST_WITNESSES};
use crate::fit::predictions::UNCOUNTED_FEEDS;
use crate::game::{Creature, Multiplier, Rates};
use crate::measurement::{Feeding, Measurements, Origin, Row, Rows};
use crate::model::{
    Adopted, Constants, Curve, Dual, FigureKind, GameConstants, Intake, ServerRate,
};

/// Below this effectiveness the log-odds go on in a straight line, since a formula may pass 0.
const LOWEST: f64 = 0.001;

pub(in crate::fit) struct Effectiveness;

impl Measured for Effectiveness {
    type Reading = Feeding;
    type X = Intake;

    const QUANTITY: Quantity = Quantity::Effectiveness;
    const RATE: ServerRate = ServerRate::TamingSpeed;
    const FIGURE: Option<FigureKind> = Some(FigureKind::Ineffectiveness);

    fn rows<'r, 'a>(all: &'r Measurements<'a>) -> &'r Rows<'a, Feeding> {
        &all.feeding
    }

    fn noise(origin: Origin) -> &'static NoiseModel {
        match origin {
            Origin::Player => &SHOWN,
            Origin::Save => &SAVED,
        }
    }

    fn place(feeding: &Feeding) -> u64 {
        if can_be_fitted(feeding) {
            feeding.circumstances()
        } else {
            0
        }
    }

    fn describe<'a>(
        row: &Row<'a, Feeding>,
        constants: &Constants,
    ) -> Option<(Subject<'a>, Point<Intake>)> {
        let feeding = Some(&row.reading).filter(|feeding| can_be_fitted(feeding))?;
        let calculator = row.calculator(constants);
        let (subject, intake, proof_of_rates) = match row.stored_intake() {
            // No figure of the creature's, and no rate of the server's, comes between x and its effect.
            Some(intake) => (Subject::NONE, intake, CONTROL_ITEMS),
            None => {
                let game_data = Some(row.creature.ineffectiveness);
                let subject = Subject::new(
                    &row.creature.name,
                    game_data,
                    FigureKind::Ineffectiveness,
                    row.game,
                    constants,
                );
                let proof = match feeding.count().filter(|_| feeding.finished) {
                    Some(count) if count == row.items_needed(&calculator) => count as i64,
                    Some(count) => -(count as i64),
                    None => 0,
                };
                (
                    subject,
                    row.meal(&calculator).intake(subject.in_force?),
                    proof,
                )
            }
        };
        let x = intake.x().value;
        let point = Point {
            proof_of_rates,
            ..Point::new(intake, x, feeding.level.get(), 1.0)
        };
        // A smaller loss than this is lost in the last digit of any reading.
        (x > SINGLE_PRECISION).then_some((subject, point))
    }

    fn observe(row: &Row<Feeding>, _: &Point<Intake>) -> (f64, f64) {
        let Some(percent) = row.reading.effectiveness else {
            // Bonus levels b put it from 2b ÷ level up to 2(b + 1) ÷ level.
            let bonus = f64::from(row.reading.bonus_levels.unwrap_or(0));
            let [least, most] =
                [bonus, bonus + 1.0].map(|bonus| 2.0 * bonus / row.reading.level.get());
            return between(least, most);
        };
        let (share, deviation) = (percent / 100.0, reading_deviation(row.origin));
        if !(deviation..=1.0 - deviation).contains(&share) {
            return between(share - 2.0 * deviation, share + 2.0 * deviation);
        }
        (
            log_odds(share),
            (deviation / (share * (1.0 - share))).powi(2),
        )
    }

    fn stated_rate(feeding: &Feeding) -> f64 {
        feeding.rates.taming_speed.get()
    }

    fn in_force(constants: &GameConstants) -> Adopted<Intake> {
        constants.effectiveness.clone()
    }

    fn allows_figures(curve: &Curve<Intake>) -> bool {
        curve.is_published() || curve.name() == "hyperbolic"
    }

    fn to_fitted_scale(share: Dual) -> Dual {
        if share.value >= LOWEST {
            return ((1.0 - share) / share).ln();
        }
        ((1.0 - LOWEST) / LOWEST).ln() + (LOWEST - share) / (LOWEST * (1.0 - LOWEST))
    }

    fn plain(log_odds: f64) -> f64 {
        100.0 / (1.0 + log_odds.exp())
    }

    /// Speed also changes how many items a tame takes, so each likely one is tried on the rows.
    fn true_rate(rows: &[&Row<Feeding>], offset: f64, constants: &Constants) -> Option<f64> {
        let stated = Self::stated_rate(&rows.first()?.reading);
        let mut speeds = Rates::USUAL_SPEEDS.to_vec();
        if rows.len() >= FEWEST_WITNESSES {
            // With a count the odds fall with the speed, and without one with its square.
            speeds.extend([stated / offset.exp(), stated / (offset / 2.0).exp()]);
        }
        let explained = |speed: f64| {
            rows.iter()
                .filter(|row| fits_speed(row, speed, constants))
                .count()
        };
        let best = speeds
            .into_iter()
            .rev()
            .max_by_key(|&speed| explained(speed))?;
        (2 * explained(best) > rows.len()).then_some(best)
    }
}

impl Curved for Effectiveness {
    fn adopted(constants: &mut GameConstants) -> &mut Adopted<Intake> {
        &mut constants.effectiveness
    }

    fn usual(x: f64) -> Intake {
        Intake::of_sum(x, 30)
    }

    fn items(intake: &Intake) -> Option<u64> {
        Some(intake.servings.iter().map(|serving| serving.feeds).sum())
            .filter(|&feeds| feeds < UNCOUNTED_FEEDS)
    }

    fn plot_span(readings: Option<(f64, f64)>) -> (f64, f64) {
        let (lowest, highest) = readings.unwrap_or((0.002, 0.5));
        (lowest.min(highest / 100.0), highest * 1.1)
    }
}

fn can_be_fitted(feeding: &Feeding) -> bool {
    !feeding.inferred && (feeding.effectiveness.is_some() || feeding.bonus_levels.is_some())
}

fn log_odds(share: f64) -> f64 {
    Effectiveness::to_fitted_scale(share.into()).value
}

/// The value and variance of an effectiveness that is only known to lie between two shares.
fn between(least: f64, most: f64) -> (f64, f64) {
    /// How far past its one bound a reading that reaches 0% or 100% is put, and how loosely.
    const PAST_BOUND: f64 = 2.0;
    const DEVIATION: f64 = 3.0;
    match (least > 0.0, most < 1.0) {
        (true, true) => (
            (log_odds(least) + log_odds(most)) / 2.0,
            ROUNDING * (log_odds(least) - log_odds(most)).powi(2),
        ),
        (true, false) => (log_odds(least) - PAST_BOUND, DEVIATION.powi(2)),
        (false, true) => (log_odds(most) + PAST_BOUND, DEVIATION.powi(2)),
        (false, false) => (0.0, (10.0 * DEVIATION).powi(2)),
    }
}

/// The standard deviation of a reading, as a share.
fn reading_deviation(origin: Origin) -> f64 {
    match origin {
        Origin::Player => ROUNDING.sqrt() * Creature::DISPLAY_STEP / 100.0,
        Origin::Save => SINGLE_PRECISION / 2.0,
    }
}

fn fits_speed(row: &Row<Feeding>, speed: f64, constants: &Constants) -> bool {
    let mut calculator = row.calculator(constants);
    calculator.rates.taming_speed = Multiplier::ONE.times(speed);
    let shown = row
        .reading
        .effectiveness
        .filter(|_| row.stored_intake().is_none());
    shown.is_some_and(|shown| {
        (row.predicted_effectiveness(&calculator) - shown).abs()
            <= 300.0 * reading_deviation(row.origin)
    })
}

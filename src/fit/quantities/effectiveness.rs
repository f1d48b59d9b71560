//! Taming effectiveness e, as the log-odds of what was lost: ln((1 − e) ÷ e).
//!
//! Under the published formula that is ln x, so a taming speed or a creature's ineffectiveness
//! shifts it as a server rate shifts a drain.

use super::torpor::{ROUNDING, SINGLE_PRECISION};
use super::{Curved, Measured, Point, Quantity, Subject};
use crate::fit::noise::{NoiseModel, SAVED, SHOWN};
use crate::fit::policy::FEWEST_WITNESSES;
use crate::game::{Creature, Multiplier};
use crate::measurement::{Feeding, Measurements, Origin, Row, Rows};
use crate::model::{
    Adopted, Constants, Curve, Dual, FigureKind, GameConstants, Intake, ServerRate, Serving,
};

/// The taming speeds that servers and events use.
const USUAL_SPEEDS: [f64; 24] = [
    0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 6.0, 7.0, 7.5, 8.0, 9.0, 10.0, 12.0, 12.5,
    15.0, 20.0, 25.0, 30.0, 50.0, 100.0,
];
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
        feeding.circumstances()
    }

    fn describe<'a>(
        row: &Row<'a, Feeding>,
        constants: &Constants,
    ) -> Option<(Subject<'a>, Point<Intake>)> {
        let game_data = Some(row.creature.ineffectiveness);
        let subject = Subject::new(
            &row.creature.name,
            game_data,
            FigureKind::Ineffectiveness,
            row.game,
            constants,
        );
        let calculator = row.calculator(constants);
        let intake = row.meal(&calculator).intake(subject.in_force?);
        let x = intake.x().value;
        let mut point = Point::new(intake, x, row.reading.level.get(), 1.0);
        if let Some(count) = row.reading.count().filter(|_| row.reading.finished) {
            let sign = if count == row.items_needed(&calculator) {
                1
            } else {
                -1
            };
            point.proof_of_rates = sign * count as i64;
        }
        // A smaller loss than this is lost in the last digit of any reading.
        (x > SINGLE_PRECISION).then_some((subject, point))
    }

    fn observe(row: &Row<Feeding>, _: &Point<Intake>) -> (f64, f64) {
        let deviation = reading_deviation(row.origin);
        let shown = row.reading.effectiveness / 100.0;
        let share = shown.clamp(deviation, 1.0 - deviation);
        // A reading of 0% or 100% only bounds the odds.
        let doubt = if share == shown { 1.0 } else { 3.0 };
        (
            Self::to_fitted_scale(share.into()).value,
            (doubt * deviation / (share * (1.0 - share))).powi(2),
        )
    }

    fn stated_rate(feeding: &Feeding) -> f64 {
        feeding.rates.taming_speed.get()
    }

    fn in_force(constants: &GameConstants) -> Adopted<Intake> {
        constants.effectiveness.clone()
    }

    fn allows_figures(curve: &Curve<Intake>) -> bool {
        curve.is_published() || curve.formula.name == "hyperbolic"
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
        let mut speeds = USUAL_SPEEDS.to_vec();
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
        const FEEDS: u64 = 30;
        Intake {
            ineffectiveness: x.into(),
            servings: [Serving {
                affinity: FEEDS as f64,
                feeds: FEEDS,
            }]
            .into(),
        }
    }

    fn plot_span(readings: Option<(f64, f64)>) -> (f64, f64) {
        let (lowest, highest) = readings.unwrap_or((0.002, 0.5));
        (lowest / 2.0, highest * 2.0)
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
    let predicted = calculator.effectiveness(row.creature, &row.meal(&calculator));
    (predicted - row.reading.effectiveness).abs() <= 100.0 * 3.0 * reading_deviation(row.origin)
}

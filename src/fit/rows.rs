//! What each kind of row says about the quantity that it measures, and how noisy it is.

use super::measured::Steady;
use super::sample::{NoiseModel, Observed, Point, Sample, Subject};
use crate::calculator::{Calculator, Meal};
use crate::game::{Creature, Game, Method, Rules};
use crate::measurement::{Fall, Feeding, Measurements, Origin, Row, mix};
use crate::model::{Constants, FigureKind, Intake, Size};
use crate::solver::{NoiseShape, SizePrior, Sizes};

/// The variance of rounding to a step of 1.
const ROUNDING: f64 = 1.0 / 12.0;
/// The relative error of a few single-precision operations.
const SINGLE_PRECISION: f64 = 5e-8;
/// A player's ready rate is trusted as much as a reading timed for this many seconds.
const READY_RATE_SECONDS: f64 = 60.0;

/// Reaction time in seconds at each press, and lag as a share of the rate, that few honest readings exceed.
pub(crate) const GENEROUS_STOPWATCH: Sizes = [0.4, 0.02];

pub(super) static STOPWATCH: NoiseModel = NoiseModel {
    priors: [
        SizePrior::new(0.1..0.4, 0.02..4.0),
        SizePrior {
            usual: 4e-3..0.03,
            limits: 1e-4..0.5,
            chance_of_less: 0.4,
        },
    ],
    generous: GENEROUS_STOPWATCH,
    slack: 0.0,
    least: [0.2, 0.002],
    most: [1.0, 0.025],
    rounding_only: false,
};
static SAVED_RATE: NoiseModel = NoiseModel {
    priors: [SizePrior::ABSENT, SizePrior::new(1e-8..1.0, 1e-8..1.0)],
    generous: [0.0, 0.0],
    slack: 0.02,
    least: [0.0, 1e-4],
    most: [1.0, 0.025],
    rounding_only: false,
};
static SHOWN_PERCENT: NoiseModel = NoiseModel {
    priors: [SizePrior::ABSENT, SizePrior::new(0.001..0.3, 0.001..50.0)],
    generous: [0.0, 0.1],
    slack: 0.04,
    least: [0.0, 0.03],
    most: [1.0, 0.3],
    rounding_only: true,
};
static SAVED_PERCENT: NoiseModel = NoiseModel {
    priors: [SizePrior::ABSENT, SizePrior::new(1e-7..50.0, 1e-7..50.0)],
    generous: [0.0, 1e-4],
    slack: 0.04,
    least: [0.0, 1e-4],
    most: [1.0, 0.3],
    rounding_only: true,
};

fn rate_noise(origin: Origin) -> &'static NoiseModel {
    if origin == Origin::Save {
        &SAVED_RATE
    } else {
        &STOPWATCH
    }
}

/// The noise in the logarithm of a rate that is truly `official_rate`.
#[inline]
pub(crate) fn fall_noise(fall: &Fall, origin: Origin, official_rate: f64) -> NoiseShape {
    let per_second = official_rate * fall.multiplier.get();
    let (floor, seconds) = match origin {
        Origin::Save => (SINGLE_PRECISION.powi(2), f64::INFINITY),
        Origin::Player if fall.drop > 0.0 => {
            let drop = f64::from(fall.drop);
            (
                2.0 * ROUNDING * (Creature::DISPLAY_STEP / drop).powi(2),
                drop / per_second,
            )
        }
        Origin::Player => {
            let is_multiple = |step: &f64| {
                (fall.per_second / step - (fall.per_second / step).round()).abs() < 1e-6
            };
            let step = [1e-2, 1e-3, 1e-4]
                .into_iter()
                .find(is_multiple)
                .unwrap_or(0.0);
            (
                ROUNDING * (step / fall.per_second).powi(2),
                READY_RATE_SECONDS * fall.per_second / per_second,
            )
        }
    };
    NoiseShape {
        floor: floor as f32,
        exposure: (2.0 / (seconds * seconds)) as f32,
    }
}

#[inline]
fn fall<'a>(row: &Row<'a, Fall>, game_data: Option<f64>) -> Observed<'a> {
    let (subject, fall) = (
        Subject {
            name: &row.creature.name,
            game_data,
        },
        &row.reading,
    );
    Observed {
        subject,
        place: fall.level.to_bits(),
        value: (fall.official_rate() / subject.nominal()).ln(),
        noise: fall_noise(fall, row.origin, subject.nominal()),
        span: (fall.start, fall.drop),
    }
}

pub(super) fn torpor<'a>(all: &Measurements<'a>, game: Game, origin: Origin) -> Sample<'a, Size> {
    Sample::gather(
        &all.torpor,
        (origin, FigureKind::TorporRate, rate_noise(origin)),
        |row| {
            (row.game == game && row.origin == origin).then(|| fall(row, row.creature.torpor_rate))
        },
        |row| Point {
            x: Size::new(row.reading.level, row.creature.torpor_gain),
            level: row.reading.level,
        },
    )
}

pub(super) fn hunger<'a>(all: &Measurements<'a>, game: Game) -> Sample<'a, Steady> {
    Sample::gather(
        &all.hunger,
        (Origin::Player, FigureKind::FoodRate, &STOPWATCH),
        |row| (row.game == game).then(|| fall(row, row.creature.food_rate)),
        |row| Point {
            x: Steady,
            level: row.reading.level,
        },
    )
}

impl<'a> Row<'a, Feeding> {
    /// The calculator for this row's game and server.
    pub(crate) fn calculator<'c>(&self, constants: &'c Constants) -> Calculator<'c> {
        Calculator {
            game: self.game,
            constants,
            rates: self.reading.rates,
        }
    }

    /// What the creature ate, with the calculator filling in a count that wasn't noted.
    pub(crate) fn meal(&self, calculator: &Calculator) -> Meal<'a> {
        let Feeding {
            level,
            meal,
            method,
            elixir,
            ..
        } = &self.reading;
        calculator
            .meal(self.creature, *level, meal, *method, *elixir)
            .expect("a row's meal was checked when it was read")
    }
}

pub(super) fn effectiveness<'a>(
    all: &Measurements<'a>,
    game: Game,
    origin: Origin,
) -> Sample<'a, Intake> {
    let published = Constants::published();
    let (noise, floor) = match origin {
        Origin::Save => (&SAVED_PERCENT, (100.0 * SINGLE_PRECISION).powi(2)),
        Origin::Player => (&SHOWN_PERCENT, ROUNDING * Creature::DISPLAY_STEP.powi(2)),
    };
    let observe = |row: &Row<'a, Feeding>| {
        let wanted = row.game == game && row.origin == origin && row.creature.ineffectiveness > 0.0;
        let meal = wanted
            .then(|| row.meal(&row.calculator(&published)))
            .filter(|meal| meal.feeds() > 0)?;
        let level = row.reading.level.get().to_bits();
        Some(Observed {
            subject: Subject {
                name: &row.creature.name,
                game_data: Some(row.creature.ineffectiveness),
            },
            place: meal.courses.iter().fold(level, |hash, course| {
                mix(mix(hash, course.affinity.to_bits()), course.feeds)
            }),
            value: row.reading.effectiveness,
            noise: NoiseShape {
                floor: floor as f32,
                exposure: 0.0,
            },
            span: (0.0, 0.0),
        })
    };
    let point = |row: &Row<Feeding>| Point {
        x: row
            .meal(&row.calculator(&published))
            .intake(row.creature.ineffectiveness),
        level: row.reading.level.get(),
    };
    Sample::gather(
        &all.feeding,
        (origin, FigureKind::Ineffectiveness, noise),
        observe,
        point,
    )
}

/// Timed knock-out tames on one food: the time for each item, at the creature's hunger, is the item's food value.
pub(super) fn food_values<'a>(
    all: &Measurements<'a>,
    game: Game,
    constants: &Constants,
) -> Sample<'a, Steady> {
    /// Tames are timed less sharply than laps: to the minute, as often as not.
    const CLOCK_ERROR_SECONDS: f64 = 10.0;
    let observe = |row: &Row<'a, Feeding>| {
        let paced = row.reading.method == Method::Knockout && row.creature.rules == Rules::Usual;
        let seconds = row.reading.seconds.filter(|_| row.game == game && paced)?;
        let calculator = row.calculator(constants);
        let (meal, hunger) = (row.meal(&calculator), calculator.hunger(row.creature)?);
        let [course] = &meal.courses[..] else {
            return None;
        };
        let expected = course.food.food_value * course.feeds as f64 / hunger;
        (expected > 0.0).then(|| Observed {
            subject: Subject {
                name: course.food.family(),
                game_data: Some(course.food.food_value),
            },
            place: course.food.food_value.to_bits(),
            value: (seconds / expected).ln(),
            noise: NoiseShape {
                floor: (CLOCK_ERROR_SECONDS / expected).powi(2) as f32,
                exposure: 0.0,
            },
            span: (0.0, 0.0),
        })
    };
    let point = |_: &Row<Feeding>| Point {
        x: Steady,
        level: 1.0,
    };
    Sample::gather(
        &all.feeding,
        (Origin::Player, FigureKind::FoodValue, &STOPWATCH),
        observe,
        point,
    )
}

//! The time of a knock-out tame on one food, which shows that food's value.
//!
//! It is fitted as the logarithm of predicted ÷ observed time, so that lag lowers it as it does a drain.

use super::{Measured, Point, Quantity, Steady, Subject};
use crate::calculator::Present;
use crate::fit::noise::{NoiseModel, TIMED};
use crate::game::{Method, Multiplier, Rates, Rules};
use crate::measurement::{Feeding, Measurements, Origin, Row, Rows, hash::mix};
use crate::model::{Constants, FigureKind, ServerRate};

/// Tames are timed less sharply than laps: to the minute, as often as not.
const CLOCK_ERROR_SECONDS: f64 = 10.0;

pub(in crate::fit) struct Time;

impl Measured for Time {
    type Reading = Feeding;
    type X = Steady;

    const QUANTITY: Quantity = Quantity::Time;
    const RATE: ServerRate = ServerRate::FoodDrain;
    const FIGURE: Option<FigureKind> = Some(FigureKind::FoodValue);

    fn rows<'r, 'a>(all: &'r Measurements<'a>) -> &'r Rows<'a, Feeding> {
        &all.feeding
    }

    fn noise(_: Origin) -> &'static NoiseModel {
        &TIMED
    }

    fn place(feeding: &Feeding) -> u64 {
        if feeding.seconds.is_some() && !feeding.inferred {
            mix(feeding.circumstances(), 1)
        } else {
            0
        }
    }

    fn describe<'a>(
        row: &Row<'a, Feeding>,
        constants: &Constants,
    ) -> Option<(Subject<'a>, Point<Steady>)> {
        let set_by_hunger =
            row.reading.method == Method::Knockout && row.creature.rules == Rules::Usual;
        if row.reading.seconds.is_none() || row.reading.inferred || !set_by_hunger {
            return None;
        }
        let calculator = row.calculator(constants);
        let meal = row.meal(&calculator);
        let [course] = &meal.courses[..] else {
            return None;
        };
        let food = course.food;
        let subject = Subject::new(
            food.family(),
            Some(food.food_value),
            FigureKind::FoodValue,
            row.game,
            constants,
        );
        let seconds = subject.in_force? * course.feeds as f64 / calculator.hunger(row.creature)?;
        seconds.is_normal().then(|| {
            (
                subject,
                Point::new(Steady, 1.0, row.reading.level.get(), seconds),
            )
        })
    }

    fn observe(row: &Row<Feeding>, point: &Point<Steady>) -> (f64, f64) {
        let seconds = row.reading.seconds.unwrap_or(point.unit);
        (
            (point.unit / seconds).ln(),
            (CLOCK_ERROR_SECONDS / point.unit).powi(2),
        )
    }

    fn stated_rate(feeding: &Feeding) -> f64 {
        feeding.rates.food_drain.get()
    }

    /// Where nobody counted the items, the time follows the taming speed too, in whole items.
    fn other_rate(rows: &[&Row<Feeding>], constants: &Constants) -> Option<(ServerRate, f64)> {
        let gives_time = |row: &Row<Feeding>, speed: f64| {
            let mut calculator = row.calculator(constants);
            calculator.rates.taming_speed = Multiplier::ONE.times(speed);
            let Feeding {
                level,
                method,
                seconds,
                ..
            } = row.reading;
            let plan = calculator.plan(
                row.creature,
                level,
                &row.meal(&calculator),
                method,
                Present::default(),
            );
            plan.seconds.zip(seconds).is_some_and(|(predicted, timed)| {
                (predicted - timed).abs() < 3.0 * CLOCK_ERROR_SECONDS
            })
        };
        let is_uncounted = !rows.is_empty() && rows.iter().all(|row| row.reading.count().is_none());
        let mut speeds = Rates::USUAL_SPEEDS.into_iter().filter(|_| is_uncounted);
        let speed = speeds.find(|&speed| rows.iter().all(|row| gives_time(row, speed)))?;
        rows.iter()
            .all(|row| row.reading.rates.taming_speed.get() != speed)
            .then_some((ServerRate::TamingSpeed, speed))
    }

    fn factor(offset: f64) -> f64 {
        (-offset).exp()
    }
}

//! Hunger, as the logarithm of its multiple of the creature's figure.

use super::{Measured, Point, Quantity, Steady, Subject, Torpor, fall_variance};
use crate::fit::noise::NoiseModel;
use crate::measurement::{Fall, Measurements, Origin, Row, Rows};
use crate::model::{Constants, FigureKind, ServerRate};

pub(in crate::fit) struct Hunger;

impl Measured for Hunger {
    type Reading = Fall;
    type X = Steady;

    const QUANTITY: Quantity = Quantity::Hunger;
    const RATE: ServerRate = ServerRate::FoodDrain;
    const FIGURE: Option<FigureKind> = Some(FigureKind::FoodRate);

    fn rows<'r, 'a>(all: &'r Measurements<'a>) -> &'r Rows<'a, Fall> {
        &all.hunger
    }

    fn noise(origin: Origin) -> &'static NoiseModel {
        Torpor::noise(origin)
    }

    fn place(_: &Fall) -> u64 {
        0
    }

    fn describe<'a>(
        row: &Row<'a, Fall>,
        constants: &Constants,
    ) -> Option<(Subject<'a>, Point<Steady>)> {
        let creature = row.creature;
        let subject = Subject::new(
            &creature.name,
            creature.food_rate,
            FigureKind::FoodRate,
            row.game,
            constants,
        );
        Some((
            subject,
            Point::new(Steady, 1.0, 1.0, subject.in_force.unwrap_or(1.0)),
        ))
    }

    fn observe(row: &Row<Fall>, point: &Point<Steady>) -> (f64, f64) {
        (
            (row.reading.official_rate() / point.unit).ln(),
            fall_variance(&row.reading, row.origin),
        )
    }

    fn stated_rate(fall: &Fall) -> f64 {
        fall.multiplier.get()
    }
}

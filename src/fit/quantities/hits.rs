//! Hits to knock out, as the logarithm of predicted ÷ counted. They change no constant, but they can
//! show a server's rate.

use super::{Measured, Point, Quantity, Steady, Subject};
use crate::fit::noise::{NoiseModel, SHOWN};
use crate::measurement::{self, Measurements, Origin, Row, Rows};
use crate::model::{Constants, FigureKind, ServerRate};

/// Delayed torpor makes it easy to count one hit too many.
const MISCOUNT: f64 = 0.7;

pub(in crate::fit) struct Hits;

impl Measured for Hits {
    type Reading = measurement::Hits;
    type X = Steady;

    const QUANTITY: Quantity = Quantity::Hits;
    const RATE: ServerRate = ServerRate::PlayerDamage;
    const FIGURE: Option<FigureKind> = None;

    fn rows<'r, 'a>(all: &'r Measurements<'a>) -> &'r Rows<'a, Self::Reading> {
        &all.knockout
    }

    fn noise(_: Origin) -> &'static NoiseModel {
        &SHOWN
    }

    fn place(hits: &Self::Reading) -> u64 {
        hits.circumstances()
    }

    fn describe<'a>(
        row: &Row<'a, Self::Reading>,
        constants: &Constants,
    ) -> Option<(Subject<'a>, Point<Steady>)> {
        let subject = Subject {
            name: &row.creature.name,
            game_data: Some(1.0),
            in_force: Some(1.0),
        };
        let predicted = row.predicted_hits(constants)? as f64;
        Some((
            subject,
            Point::new(Steady, 1.0, row.reading.level.get(), predicted),
        ))
    }

    fn observe(row: &Row<Self::Reading>, point: &Point<Steady>) -> (f64, f64) {
        let counted = f64::from(row.reading.hits);
        (
            (point.unit / counted).ln(),
            (MISCOUNT / counted.min(point.unit)).powi(2),
        )
    }

    fn stated_rate(hits: &Self::Reading) -> f64 {
        hits.rates.player_damage.get()
    }

    fn factor(offset: f64) -> f64 {
        (-offset).exp()
    }
}

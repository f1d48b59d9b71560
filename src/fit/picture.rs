//! What a plot needs to know of a fit: readings, curves and an interval, as plain numbers.

use super::measured::{Candidate, Measured};
use super::study::{Fit, Study};
use crate::measurement::Origin;
use crate::model::Curve;

/// A plot shows about this many readings of each origin.
const MOST_MARKS: usize = 250;
const STEPS: usize = 64;

#[derive(Debug, Clone, Default)]
pub(crate) struct Picture {
    pub marks: Vec<Mark>,
    /// Where the curves are evaluated.
    pub abscissas: Vec<f64>,
    /// Each fitted model's place among the formulas, its name and its values.
    pub curves: Vec<(usize, &'static str, Vec<f64>)>,
    /// The adopted curve's 95% interval.
    pub band: Vec<(f64, f64)>,
    /// The adopted curve.
    pub adopted: Vec<f64>,
}

/// One reading.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mark {
    pub x: f64,
    pub y: f64,
    /// The ends of its 95% error bar.
    pub bar: (f64, f64),
    /// The adopted curve's value for it.
    pub expected: f64,
    pub origin: Origin,
    pub set_aside: bool,
}

impl Picture {
    /// Draws the curves from `low` to `high`, in steps that grow with the abscissa.
    pub(super) fn new<X: Measured>(
        marks: Vec<Mark>,
        (low, high): (f64, f64),
        curves: &[(usize, Curve<X>)],
        adopted: &Curve<X>,
    ) -> Self {
        let abscissas: Vec<f64> = (0..=STEPS)
            .map(|step| low * (high / low).powf(step as f64 / STEPS as f64))
            .collect();
        let places: Vec<X> = abscissas
            .iter()
            .map(|&abscissa| X::at_abscissa(abscissa))
            .collect();
        let values = |curve: &Curve<X>| {
            places
                .iter()
                .map(|x| X::plain_result(curve.at(x)))
                .collect()
        };
        let band = places
            .iter()
            .map(|x| adopted.interval(x))
            .map(|(low, high)| (X::plain_result(low), X::plain_result(high)));
        Self {
            marks,
            curves: curves
                .iter()
                .map(|(index, curve)| (*index, curve.formula.name, values(curve)))
                .collect(),
            band: band.collect(),
            adopted: values(adopted),
            abscissas,
        }
    }
}

impl<X: Measured> Study<'_, X> {
    /// Some of the readings, each relative to its creature's figure in `fit`.
    pub(super) fn marks(&self, fit: &Fit, adopted: &Curve<X>) -> Vec<Mark> {
        let (Ok(fit), Ok(best)) = (fit, &self.fits[self.best()]) else {
            return Vec::new();
        };
        // A curve that misses the readings would blame their noise.
        let (sizes, adopted) = (
            [0, 1].map(|axis| fit.sizes[axis].min(best.sizes[axis])),
            Candidate::held(*adopted),
        );
        let marks = self
            .sample
            .some_readings(MOST_MARKS)
            .into_iter()
            .map(|reading| {
                let point = reading.point as usize;
                let (x, offset) = (
                    &self.sample.points[point].x,
                    fit.state.offsets[self.sample.subject_of[point]],
                );
                let reach = crate::model::Z_95
                    * reading
                        .noise_at(self.yardstick.marks[point].pace)
                        .variance(sizes)
                        .sqrt();
                let plain = |value: f64| X::plain(value) / X::unit(offset);
                Mark {
                    x: x.abscissa(offset),
                    y: plain(reading.value),
                    bar: (plain(reading.value - reach), plain(reading.value + reach)),
                    expected: plain(adopted.tangent(x, &[], offset).value),
                    origin: self.sample.origin,
                    set_aside: reading.set_aside,
                }
            });
        marks.collect()
    }
}

//! How each quantity is fitted: on what scale, and how a creature's own figure enters.

use std::array;

use nalgebra::Vector3;

use crate::model::{
    Curve, Dual, Expression, Formula, Intake, MAX_PARAMETERS, Predictor, Serving, Size,
};
use crate::solver::{Average, Tangent};

type Parameters = [Dual; MAX_PARAMETERS];

/// A predictor whose formulas can be fitted to readings. The defaults suit a rate, which is
/// fitted as a logarithm and is proportional to the creature's figure.
pub(super) trait Measured: Predictor + Clone + Send + Sync {
    /// What readings must differ in before a curve can be fitted, as a noun.
    const SPREAD: &'static str;

    /// Its place on a plot's horizontal axis, for a figure of e^`offset` times the nominal one.
    fn abscissa(&self, offset: f64) -> f64;

    /// A usual creature at that place.
    fn at_abscissa(abscissa: f64) -> Self;

    /// Its place on a scale from 0, where the curve starts, to about 1.
    fn position(&self) -> f64;

    /// The prediction on the scale that is fitted.
    fn predict(&self, formula: &Formula<Self>, parameters: Parameters, offset: Dual) -> Dual {
        (formula.evaluate)(self, parameters).ln() + offset
    }

    /// A value from the fitted scale, in the unit that errors are reported in.
    fn plain(value: f64) -> f64 {
        value.exp()
    }

    /// A formula's result in that unit.
    fn plain_result(result: f64) -> f64 {
        result
    }

    /// What a plain value is divided by for a creature with this offset.
    fn unit(offset: f64) -> f64 {
        offset.exp()
    }
}

impl Measured for Size {
    const SPREAD: &'static str = "level";

    fn abscissa(&self, _: f64) -> f64 {
        self.level
    }

    fn at_abscissa(level: f64) -> Self {
        Self::usual(level)
    }

    fn position(&self) -> f64 {
        Self::usual(self.level).pool.log10()
    }
}

impl Measured for Intake {
    const SPREAD: &'static str = "amount of feeding";

    fn abscissa(&self, offset: f64) -> f64 {
        self.x().value * offset.exp()
    }

    fn at_abscissa(x: f64) -> Self {
        const FEEDS: u64 = 30;
        Self {
            ineffectiveness: x.into(),
            servings: [Serving {
                affinity: FEEDS as f64,
                feeds: FEEDS,
            }]
            .into(),
        }
    }

    fn position(&self) -> f64 {
        1.0 - 1.0 / (1.0 + self.x().value)
    }

    fn predict(&self, formula: &Formula<Self>, parameters: Parameters, offset: Dual) -> Dual {
        let intake = Self {
            ineffectiveness: self.ineffectiveness * offset.exp(),
            servings: self.servings.clone(),
        };
        100.0 * (formula.evaluate)(&intake, parameters)
    }

    fn plain(percent: f64) -> f64 {
        percent
    }

    fn plain_result(share: f64) -> f64 {
        100.0 * share
    }

    fn unit(_: f64) -> f64 {
        1.0
    }
}

/// The predictor of a figure that depends on nothing, such as hunger.
#[derive(Debug, Clone)]
pub(super) struct Steady;

impl Predictor for Steady {
    const FORMULAS: &'static [Formula<Self>] = &[Formula {
        name: "published",
        parameters: &[],
        expression: Expression::Whole("1"),
        evaluate: |_, _| 1.0.into(),
    }];
}

impl Measured for Steady {
    const SPREAD: &'static str = "";

    fn abscissa(&self, _: f64) -> f64 {
        0.0
    }

    fn at_abscissa(_: f64) -> Self {
        Self
    }

    fn position(&self) -> f64 {
        0.0
    }
}

/// A curve whose parameters a fit either varies or holds. Positive ones are varied as logarithms.
#[derive(Debug)]
pub(super) struct Candidate<X: 'static> {
    curve: Curve<X>,
    varies: bool,
}

impl<X: Measured> Candidate<X> {
    pub fn free(formula: &'static Formula<X>) -> Self {
        let starts: Vec<f64> = formula
            .parameters
            .iter()
            .map(|parameter| parameter.start)
            .collect();
        Self {
            curve: Curve::exact(formula, &starts),
            varies: true,
        }
    }

    pub fn held(curve: Curve<X>) -> Self {
        Self {
            curve,
            varies: false,
        }
    }

    /// The unknowns' first values.
    pub fn start(&self) -> Vec<f64> {
        let varied = self.curve.formula.parameters.iter().filter(|_| self.varies);
        varied
            .map(|parameter| {
                if parameter.positive {
                    parameter.start.ln()
                } else {
                    parameter.start
                }
            })
            .collect()
    }

    /// The parameters, as functions of the unknowns.
    pub fn parameters(&self, unknowns: &[f64]) -> Parameters {
        array::from_fn(|slot| {
            match unknowns
                .get(slot)
                .map(|&unknown| Dual::variable(unknown, slot))
            {
                Some(unknown) if self.curve.formula.parameters[slot].positive => unknown.exp(),
                Some(unknown) => unknown,
                None => self.curve.values[slot].into(),
            }
        })
    }

    pub fn tangent(&self, x: &X, unknowns: &[f64], offset: f64) -> Tangent {
        let offset = Dual::variable(offset, MAX_PARAMETERS);
        let Dual {
            value,
            slopes: [a, b, c, lever],
        } = x.predict(self.curve.formula, self.parameters(unknowns), offset);
        Tangent {
            value,
            slopes: Vector3::new(a, b, c),
            lever,
        }
    }

    /// The curve that a fit found, rounded so that platforms agree on its digits.
    pub fn fitted(&self, average: &Average) -> Curve<X> {
        let parameters = self.parameters(&average.state.parameters);
        let stretch = |slot: usize| parameters[slot].slopes[slot];
        let cell = |row, column| {
            significant(
                average.covariance[(row, column)] * stretch(row) * stretch(column),
                9,
            )
        };
        let covariance = array::from_fn(|row| array::from_fn(|column| cell(row, column)));
        Curve {
            values: parameters.map(|parameter| significant(parameter.value, 10)),
            covariance,
            ..self.curve
        }
    }
}

/// `value` to so many significant digits.
pub(super) fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}

//! A formula, and a formula with values for its parameters.

use std::{array, collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::Dual;
use crate::error::quoted;

/// The most parameters that a formula may have.
pub const MAX_PARAMETERS: usize = 3;

/// Standard deviations to either side that hold 95% of a normal distribution.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// What a family of rival formulas is evaluated at.
pub trait Predictor: Sized + 'static {
    /// The rivals, with `published` first, and next its own formula with the parameters set free.
    const FORMULAS: &'static [Formula<Self>];
}

/// One model of a quantity.
#[derive(Debug)]
pub struct Formula<X> {
    /// Its name in reports and in `constants.toml`.
    pub name: &'static str,
    /// What a fit may vary.
    pub parameters: &'static [Parameter],
    /// The formula as reports and exports spell it. Tests hold it to `evaluate`.
    pub expression: Expression,
    /// The formula itself.
    pub evaluate: fn(&X, [Dual; MAX_PARAMETERS]) -> Dual,
}

/// A formula as text, using only arithmetic, `pow`, `exp` and `log`.
#[derive(Debug, Clone, Copy)]
pub enum Expression {
    /// The quantity itself.
    Whole(&'static str),
    /// What each item in turn takes from the effectiveness `e`.
    PerItem(&'static str),
}

/// A number in a formula that a fit may vary.
#[derive(Debug)]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// Where a fit starts from.
    pub start: f64,
    /// Whether it must stay above 0.
    pub positive: bool,
    /// Whether a server's rate has the same effect as a change from its start.
    pub mimics_a_rate: bool,
}

impl Parameter {
    /// A parameter that may take any value.
    pub const fn any(name: &'static str, start: f64) -> Self {
        Self {
            name,
            start,
            positive: false,
            mimics_a_rate: false,
        }
    }

    /// A parameter that stays above 0.
    pub const fn positive(name: &'static str, start: f64) -> Self {
        Self {
            name,
            start,
            positive: true,
            mimics_a_rate: false,
        }
    }

    /// The same, where a server's rate has the effect of changing it.
    pub const fn mimicking_a_rate(self) -> Self {
        Self {
            mimics_a_rate: true,
            ..self
        }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(text) => f.write_str(text),
            Self::PerItem(text) => write!(f, "each item takes {text}"),
        }
    }
}

/// A formula with its parameters' values and covariance.
#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "StoredCurve", into = "StoredCurve", bound = "X: Predictor")]
pub struct Curve<X: 'static> {
    /// The formula.
    pub formula: &'static Formula<X>,
    /// Its parameters' values, in the formula's order.
    pub values: [f64; MAX_PARAMETERS],
    /// Their covariance.
    pub covariance: [[f64; MAX_PARAMETERS]; MAX_PARAMETERS],
}

impl<X> Copy for Curve<X> {}

impl<X> Clone for Curve<X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<X> PartialEq for Curve<X> {
    fn eq(&self, other: &Self) -> bool {
        self.formula.name == other.formula.name && self.values == other.values
    }
}

impl<X: Predictor> Curve<X> {
    /// The curve that other calculators use.
    pub fn published() -> Self {
        Self::exact(&X::FORMULAS[0], &[])
    }

    /// `formula` at `values`, with no uncertainty.
    pub fn exact(formula: &'static Formula<X>, values: &[f64]) -> Self {
        let values = array::from_fn(|slot| values.get(slot).copied().unwrap_or(0.0));
        Self {
            formula,
            values,
            covariance: Default::default(),
        }
    }

    /// The formula called `name`, at `values`.
    pub fn named(name: &str, values: &[f64]) -> Option<Self> {
        let fits = |formula: &&Formula<X>| {
            formula.name == name && formula.parameters.len() == values.len()
        };
        X::FORMULAS
            .iter()
            .find(fits)
            .map(|formula| Self::exact(formula, values))
    }

    /// Whether this is the published curve.
    pub fn is_published(&self) -> bool {
        self.formula.name == X::FORMULAS[0].name
    }

    /// Its value at `x`.
    pub fn at(&self, x: &X) -> f64 {
        (self.formula.evaluate)(x, self.values.map(Dual::from)).value
    }

    /// Its value at `x`, and the standard error that the parameters give that value.
    pub fn with_error(&self, x: &X) -> (f64, f64) {
        let Dual { value, slopes } =
            (self.formula.evaluate)(x, array::from_fn(|i| Dual::variable(self.values[i], i)));
        let along = |row: &[f64; MAX_PARAMETERS]| {
            row.iter()
                .zip(slopes)
                .map(|(cell, slope)| cell * slope)
                .sum::<f64>()
        };
        let variance: f64 = self
            .covariance
            .iter()
            .zip(slopes)
            .map(|(row, slope)| along(row) * slope)
            .sum();
        (value, variance.max(0.0).sqrt())
    }

    /// The ends of its 95% interval at `x`.
    pub fn interval(&self, x: &X) -> (f64, f64) {
        let (value, error) = self.with_error(x);
        (value - Z_95 * error, value + Z_95 * error)
    }

    /// Each parameter's name and value.
    pub fn parameters(&self) -> impl Iterator<Item = (&'static str, f64)> + use<X> {
        self.formula
            .parameters
            .iter()
            .map(|parameter| parameter.name)
            .zip(self.values)
    }
}

#[derive(Serialize, Deserialize)]
struct StoredCurve {
    model: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    covariance: Vec<Vec<f64>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    parameters: BTreeMap<String, f64>,
}

impl<X: Predictor> From<Curve<X>> for StoredCurve {
    fn from(curve: Curve<X>) -> Self {
        let count = curve.formula.parameters.len();
        Self {
            model: curve.formula.name.to_owned(),
            covariance: curve.covariance[..count]
                .iter()
                .map(|row| row[..count].to_vec())
                .collect(),
            parameters: curve
                .parameters()
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
        }
    }
}

impl<X: Predictor> TryFrom<StoredCurve> for Curve<X> {
    type Error = String;

    fn try_from(stored: StoredCurve) -> Result<Self, String> {
        let formula = X::FORMULAS
            .iter()
            .find(|formula| formula.name == stored.model);
        let formula =
            formula.ok_or_else(|| format!("there is no model {}", quoted(&stored.model)))?;
        let value = |parameter: &Parameter| {
            let usable = |value: &f64| value.is_finite() && (*value > 0.0 || !parameter.positive);
            let value = stored
                .parameters
                .get(parameter.name)
                .copied()
                .filter(usable);
            value.ok_or_else(|| {
                format!(
                    "the {} model has no usable {}",
                    formula.name, parameter.name
                )
            })
        };
        let mut curve = Self::exact(
            formula,
            &formula
                .parameters
                .iter()
                .map(value)
                .collect::<Result<Vec<_>, _>>()?,
        );
        for (row, stored_row) in curve.covariance.iter_mut().zip(&stored.covariance) {
            row.iter_mut()
                .zip(stored_row)
                .for_each(|(cell, stored)| *cell = *stored);
        }
        let finite = curve
            .covariance
            .as_flattened()
            .iter()
            .all(|cell| cell.is_finite());
        finite
            .then_some(curve)
            .ok_or_else(|| format!("the {} model's covariance isn't finite", formula.name))
    }
}

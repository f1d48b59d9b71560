//! A formula with values for its parameters.

use std::{array, collections::BTreeMap, marker::PhantomData};

use serde::{Deserialize, Serialize};

use super::{Dual, Formula, Parameter, Predictor};
use crate::error::quoted;

/// The most parameters that a formula may have.
pub const MAX_PARAMETERS: usize = 6;

/// Standard deviations to either side that hold 95% of a normal distribution.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// A formula with its parameters' values and covariance.
#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "StoredCurve", into = "StoredCurve", bound = "X: Predictor")]
pub struct Curve<X: 'static> {
    /// The formula.
    pub formula: &'static Formula,
    /// Its parameters' values, in the formula's order.
    pub values: [f64; MAX_PARAMETERS],
    /// Their covariance.
    pub covariance: [[f64; MAX_PARAMETERS]; MAX_PARAMETERS],
    predictor: PhantomData<fn(&X)>,
}

impl<X> Copy for Curve<X> {}

impl<X> Clone for Curve<X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<X> PartialEq for Curve<X> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.formula, other.formula) && self.values == other.values
    }
}

impl<X: Predictor> Curve<X> {
    /// The curve that other calculators use.
    pub fn published() -> Self {
        Self::exact(&X::formulas()[0], &[])
    }

    /// `formula` at `values`, with no uncertainty.
    pub fn exact(formula: &'static Formula, values: &[f64]) -> Self {
        let values = array::from_fn(|slot| values.get(slot).copied().unwrap_or(0.0));
        Self {
            formula,
            values,
            covariance: Default::default(),
            predictor: PhantomData,
        }
    }

    /// The formula called `name`, at `values`.
    pub fn named(name: &str, values: &[f64]) -> Option<Self> {
        let fits =
            |formula: &&Formula| formula.name == name && formula.parameters.len() == values.len();
        X::formulas()
            .iter()
            .find(fits)
            .map(|formula| Self::exact(formula, values))
    }

    /// Its formula's name.
    pub fn name(&self) -> &'static str {
        &self.formula.name
    }

    /// Whether this is the published curve.
    pub fn is_published(&self) -> bool {
        std::ptr::eq(self.formula, &X::formulas()[0])
    }

    /// Its value at `x`.
    pub fn at(&self, x: &X) -> f64 {
        x.evaluate(self.formula, &self.values.map(Dual::from)).value
    }

    /// Its value at `x`, and the standard error that the parameters give that value.
    pub fn with_error(&self, x: &X) -> (f64, f64) {
        let Dual { value, slopes } = x.evaluate(self.formula, &Dual::variables(&self.values));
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
            .map(|parameter| parameter.name.as_str())
            .zip(self.values)
    }
}

#[derive(Serialize, Deserialize)]
struct StoredCurve {
    model: String,
    /// The text of a user's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    formula: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    covariance: Vec<Vec<f64>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    parameters: BTreeMap<String, f64>,
}

impl<X: Predictor> From<Curve<X>> for StoredCurve {
    fn from(curve: Curve<X>) -> Self {
        let count = curve.formula.parameters.len();
        Self {
            model: curve.formula.name.clone(),
            formula: curve
                .formula
                .is_own
                .then(|| curve.formula.expression.text.clone()),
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
        let formula = match &stored.formula {
            Some(text) => Formula::own(&stored.model, text)
                .ok()
                .filter(|formula| formula.is_of::<X>()),
            None => X::formulas()
                .iter()
                .find(|formula| formula.name == stored.model),
        };
        let formula =
            formula.ok_or_else(|| format!("there is no model {}", quoted(&stored.model)))?;
        let value = |parameter: &Parameter| {
            let usable = |value: &f64| value.is_finite() && (*value > 0.0 || !parameter.positive);
            let value = stored
                .parameters
                .get(&parameter.name)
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

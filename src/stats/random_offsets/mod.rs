//! Nonlinear regression for data in groups, each group with a random offset and its own noise.
//!
//! ```text
//! value = f(parameters) + offset + noise
//! offset ~ N(mean, deviation²)        noise ~ N(0, factor² · variance + scatter²)
//! ```
//!
//! Each group is in one of a list of [`State`]s, which gives those four figures. Which one is unknown.
//!
//! | File | Step |
//! |---|---|
//! | `cauchy` | A first fit that outliers can't move |
//! | `gls` | The parameters, given each group's state |
//! | `likelihood` | What one group in one state says of the parameters |
//! | `modes` | Each group's likeliest state |
//! | `averaging` | Intervals that allow for the other states |
//!
//! Verbeke and Lesaffre, "A linear mixed-effects model with heterogeneity in the random-effects
//! population", JASA 91 (1996).

mod averaging;
mod cauchy;
mod gls;
mod likelihood;
mod modes;

pub(crate) use averaging::{Fit, GroupFit};
pub(crate) use gls::Weights;

use nalgebra::{SMatrix, SVector};

/// The most parameters that a model may have.
const PARAMETERS: usize = 6;

/// One number for each parameter, with zeros beyond those that the model has.
pub(crate) type Vector = SVector<f64, PARAMETERS>;
pub(crate) type Matrix = SMatrix<f64, PARAMETERS, PARAMETERS>;

/// A prediction, with its derivative by each parameter.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tangent {
    pub value: f64,
    pub slopes: Vector,
}

/// One measurement, or several that share their group, prediction and variance.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Datum {
    pub group: usize,
    pub values: super::Moments,
    /// Of each one, as stated.
    pub variance: f64,
}

/// One way that a group may be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct State {
    pub offset: OffsetPrior,
    /// By how much the stated standard deviations are too small.
    pub noise_factor: f64,
    /// Further noise, the same for every datum.
    pub scatter: f64,
    pub log_prior: f64,
}

/// A normal distribution of offsets. A deviation of 0 fixes the offset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct OffsetPrior {
    pub mean: f64,
    pub deviation: f64,
}

/// Data, and a model of them.
pub(crate) struct Problem<'a> {
    pub data: &'a [Datum],
    /// How many groups there are. Each must have a datum.
    pub groups: usize,
    /// The prediction for each datum, at the given parameters.
    pub predict: &'a (dyn Fn(&[f64]) -> Vec<Tangent> + Sync),
}

impl Datum {
    pub fn single(group: usize, value: f64, variance: f64) -> Self {
        let values = super::Moments {
            count: 1.0,
            mean: value,
            squares: 0.0,
        };
        Self {
            group,
            values,
            variance,
        }
    }
}

impl State {
    /// The variance of a datum whose stated one is `variance`.
    #[inline]
    pub fn variance(&self, variance: f64) -> f64 {
        self.noise_factor.powi(2) * variance + self.scatter.powi(2)
    }
}

impl Problem<'_> {
    fn residuals(&self, predictions: &[Tangent]) -> Vec<f64> {
        let pairs = self.data.iter().zip(predictions);
        pairs
            .map(|(datum, predicted)| datum.values.mean - predicted.value)
            .collect()
    }
}

#[cfg(test)]
mod tests;

//! Generalised least squares with a random offset for each group.
//!
//! ```text
//! minimise Σ weight · (residual − offset)² + Σ ((offset − mean) ÷ deviation)²
//! ```
//!
//! The best offsets follow from the parameters in closed form, so the solver searches over the
//! parameters alone. That is variable projection.
//!
//! Golub and Pereyra, "The differentiation of pseudo-inverses and nonlinear least squares problems
//! whose variables separate", SIAM Journal on Numerical Analysis 10 (1973).

use nalgebra::{DMatrix, DVector};

use super::{OffsetPrior, Problem, State, Tangent, Vector};
use crate::stats::SolveError;
use crate::stats::least_squares::{Effort, Linearised, minimise};

/// Starts are near, so a long search is one along a valley that the data don't close.
const PATIENCE: usize = 24;

/// How much each datum counts, and how free each offset is.
#[derive(Debug, Clone)]
pub(crate) struct Weights {
    pub data: Vec<f64>,
    pub offsets: Vec<OffsetPrior>,
}

/// (offset − mean) ÷ deviation² for one group. Unlike the offset, it is defined for a deviation of 0.
#[derive(Clone, Copy, Default)]
struct Pull {
    value: f64,
    slopes: Vector,
}

impl Problem<'_> {
    /// The weights with each group in the given state.
    pub fn weights(&self, states: &[State]) -> Weights {
        let weight = |datum: &super::Datum| {
            datum.values.count / states[datum.group].variance(datum.variance)
        };
        Weights {
            data: self.data.iter().map(weight).collect(),
            offsets: states.iter().map(|state| state.offset).collect(),
        }
    }

    /// The best parameters, searched for from `start`.
    pub fn solve(
        &self,
        weights: &Weights,
        start: &[f64],
        tolerance: f64,
    ) -> Result<Vec<f64>, SolveError> {
        if start.is_empty() {
            return Ok(Vec::new());
        }
        let linearise = |parameters: &[f64]| self.linearise(weights, parameters);
        Ok(minimise(
            start,
            Effort {
                tolerance,
                patience: PATIENCE,
            },
            &linearise,
        )?
        .parameters)
    }

    /// The best offsets, given the predictions.
    pub(super) fn offsets(&self, weights: &Weights, predictions: &[Tangent]) -> Vec<f64> {
        let pulls = self.pulls(weights, predictions);
        let offset =
            |(prior, pull): (&OffsetPrior, Pull)| prior.mean + prior.deviation.powi(2) * pull.value;
        weights.offsets.iter().zip(pulls).map(offset).collect()
    }

    fn pulls(&self, weights: &Weights, predictions: &[Tangent]) -> Vec<Pull> {
        let mut pulls = vec![Pull::default(); self.groups];
        let mut total_weights = vec![0.0; self.groups];
        for ((datum, predicted), &weight) in self.data.iter().zip(predictions).zip(&weights.data) {
            let pull = &mut pulls[datum.group];
            pull.value +=
                weight * (datum.values.mean - predicted.value - weights.offsets[datum.group].mean);
            pull.slopes -= weight * predicted.slopes;
            total_weights[datum.group] += weight;
        }
        for ((pull, total_weight), prior) in
            pulls.iter_mut().zip(total_weights).zip(&weights.offsets)
        {
            let shrinkage = 1.0 + prior.deviation.powi(2) * total_weight;
            pull.value /= shrinkage;
            pull.slopes /= shrinkage;
        }
        pulls
    }

    /// One row for each datum, then one for each offset.
    fn linearise(&self, weights: &Weights, parameters: &[f64]) -> Linearised {
        let predictions = (self.predict)(parameters);
        let pulls = self.pulls(weights, &predictions);
        let rows = self.data.len() + self.groups;
        let mut residuals = DVector::zeros(rows);
        let mut jacobian = DMatrix::zeros(rows, parameters.len());
        let mut set_row = |row: usize, residual: f64, slopes: Vector| {
            residuals[row] = residual;
            for column in 0..parameters.len() {
                jacobian[(row, column)] = slopes[column];
            }
        };
        for (row, (datum, predicted)) in self.data.iter().zip(&predictions).enumerate() {
            let (prior, pull) = (weights.offsets[datum.group], pulls[datum.group]);
            let freedom = prior.deviation.powi(2);
            let root_weight = weights.data[row].sqrt();
            let miss = predicted.value + prior.mean + freedom * pull.value - datum.values.mean;
            set_row(
                row,
                root_weight * miss,
                root_weight * (predicted.slopes + freedom * pull.slopes),
            );
        }
        for (group, (prior, pull)) in weights.offsets.iter().zip(pulls).enumerate() {
            set_row(
                self.data.len() + group,
                prior.deviation * pull.value,
                prior.deviation * pull.slopes,
            );
        }
        (residuals, jacobian)
    }
}

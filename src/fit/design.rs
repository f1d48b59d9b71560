//! I-optimal design: how much a reading would shrink the `power` curve's error over the levels that matter.
//!
//! ```text
//! error² = trace(information⁻¹ · mean of g gᵀ)        information = prior + Σ weight · g gᵀ
//! ```
//!
//! g is the gradient of the curve's logarithm at a level.
//!
//! Atkinson, Donev and Tobias, "Optimum Experimental Designs, with SAS" (2007), section 10.6.

use nalgebra::{Matrix2, Vector2};

use super::hypothesis::Candidate;
use super::quantities::Torpor;
use crate::model::{Predictor, Size};

/// How far the exponent and the log of the coefficient may lie from the published ones, before any reading.
const PRIOR_DEVIATIONS: [f64; 2] = [0.1, 0.5];

/// What a set of readings tells of the `power` curve's two parameters.
#[derive(Clone, Copy)]
pub(super) struct Design {
    information: Matrix2<f64>,
    interest: Matrix2<f64>,
}

impl Design {
    /// `readings` are the level and weight of those already taken.
    pub fn new(levels: &[f64], readings: &[(f64, f64)]) -> Self {
        let prior = Vector2::from(PRIOR_DEVIATIONS).map(|deviation| deviation.powi(-2));
        let interest: Matrix2<f64> = levels.iter().map(|&level| gradient_squared(level)).sum();
        let untaken = Self {
            information: Matrix2::from_diagonal(&prior),
            interest: interest / levels.len() as f64,
        };
        readings.iter().fold(untaken, |design, &(level, weight)| {
            design.with(level, weight)
        })
    }

    pub fn with(self, level: f64, weight: f64) -> Self {
        Self {
            information: self.information + gradient_squared(level) * weight,
            ..self
        }
    }

    /// The root mean square of the curve's relative standard error.
    pub fn error(&self) -> f64 {
        let covariance = self.information.try_inverse().unwrap_or_default();
        (covariance * self.interest).trace().max(0.0).sqrt()
    }
}

fn gradient_squared(level: f64) -> Matrix2<f64> {
    let power = Candidate::free(&Size::formulas()[1]);
    let gradient = power.at::<Torpor>(&power.start())(&Size::usual(level))
        .slopes
        .xy();
    gradient * gradient.transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_a_reading_at_each_of_two_levels_the_error_there_is_a_readings_own() {
        let design = Design::new(&[20.0, 150.0], &[(20.0, 1e10), (150.0, 1e10)]);
        assert!((design.error() / 1e-5 - 1.0).abs() < 1e-4);
    }
}

//! Student's t intervals for a least-squares solution.
//!
//! ```text
//! covariance = s² (JᵀWJ)⁻¹        s² = Σ w r² ÷ (n − p)        interval = value ± t(n − p) · error
//! ```
//!
//! Bates and Watts, "Nonlinear Regression Analysis and Its Applications" (1988), section 2.3.

use nalgebra::DMatrix;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Solution, SolveError};

/// A fitted value with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    /// The best value.
    pub value: f64,
    /// The low end of the interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
}

impl Estimate {
    /// The estimate of a rising function of the value.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self {
            value: function(self.value),
            low: function(self.low),
            high: function(self.high),
        }
    }
}

/// The uncertainty of a solution, with the size of the noise taken from its residuals.
#[derive(Debug, Clone)]
pub struct Statistics {
    /// Each parameter with its Student's t interval.
    pub estimates: Vec<Estimate>,
    /// Each parameter's standard error.
    pub standard_errors: Vec<f64>,
    /// The parameters' covariance.
    pub covariance: DMatrix<f64>,
    /// The standard deviation of an observation with weight 1.
    pub residual_deviation: f64,
}

impl Statistics {
    /// Needs more observations than parameters.
    pub fn of(solution: &Solution) -> Result<Self, SolveError> {
        let freedom = solution
            .observations
            .saturating_sub(solution.parameters.len()) as f64;
        let t = StudentsT::new(0.0, 1.0, freedom)
            .map_err(|_| SolveError::TooFew)?
            .inverse_cdf(0.975);
        let variance = solution.sum_of_squares / freedom;
        let covariance = &solution.unscaled_covariance * variance;
        let standard_errors: Vec<f64> = covariance
            .diagonal()
            .iter()
            .map(|variance| variance.sqrt())
            .collect();
        let estimate = |(&value, error): (&f64, &f64)| Estimate {
            value,
            low: value - t * error,
            high: value + t * error,
        };
        let estimates = solution
            .parameters
            .iter()
            .zip(&standard_errors)
            .map(estimate)
            .collect();
        Ok(Self {
            estimates,
            standard_errors,
            covariance,
            residual_deviation: variance.sqrt(),
        })
    }
}

//! A fit with Cauchy loss on residuals and offsets alike, by iteratively reweighted least squares.
//!
//! ```text
//! weight = 1 ÷ (variance + scatter² + residual² ÷ 2)        deviation² = scatter² + offset²
//! ```
//!
//! A far datum has almost no weight, and a far offset is almost free, so most data and most groups
//! decide. The scatter starts wide and narrows in steps (graduated non-convexity).
//!
//! Holland and Welsch, "Robust regression using iteratively reweighted least-squares",
//! Communications in Statistics A6 (1977).

use super::{OffsetPrior, Problem, Weights};
use crate::stats::{SolveError, median};

const WIDEST_SCATTER: f64 = 0.1;
/// Each step narrows the scatter by this factor.
const NARROWING: f64 = 4.0;
const TOLERANCE: f64 = 1e-3;
/// The deviation of an offset that nothing ties to 0.
const UNTIED: f64 = 10.0;

#[derive(Debug, Clone)]
pub(crate) struct CauchyFit {
    pub parameters: Vec<f64>,
    pub offsets: Vec<f64>,
    /// Each datum's distance from its prediction and offset.
    pub residuals: Vec<f64>,
}

impl Problem<'_> {
    /// Fits down to `least_scatter`. `tied` says, for each group, whether its offset is likely to be 0.
    pub fn cauchy_fit(
        &self,
        start: &[f64],
        tied: &[bool],
        least_scatter: f64,
    ) -> Result<CauchyFit, SolveError> {
        let mut predictions = (self.predict)(start);
        let mut by_group = vec![Vec::new(); self.groups];
        for (datum, residual) in self.data.iter().zip(self.residuals(&predictions)) {
            by_group[datum.group].push(residual);
        }
        let middle = |residuals: Vec<f64>| median(residuals.into_iter()).unwrap_or(0.0);
        let mut offsets: Vec<f64> = by_group.into_iter().map(middle).collect();
        let mut parameters = start.to_vec();

        let narrowing =
            std::iter::successors(Some(WIDEST_SCATTER), |scatter| Some(scatter / NARROWING));
        for scatter in narrowing
            .take_while(|&scatter| scatter > least_scatter)
            .chain([least_scatter; 2])
        {
            let residuals = self.about_offsets(self.residuals(&predictions), &offsets);
            let weights = self.cauchy_weights(&residuals, &offsets, tied, scatter);
            if !parameters.is_empty() {
                parameters = self.solve(&weights, &parameters, TOLERANCE)?;
                predictions = (self.predict)(&parameters);
            }
            offsets = self.offsets(&weights, &predictions);
        }
        let residuals = self.about_offsets(self.residuals(&predictions), &offsets);
        if residuals.iter().all(|residual| residual.is_finite()) {
            Ok(CauchyFit {
                parameters,
                offsets,
                residuals,
            })
        } else {
            Err(SolveError::NoConvergence)
        }
    }

    fn about_offsets(&self, mut residuals: Vec<f64>, offsets: &[f64]) -> Vec<f64> {
        for (residual, datum) in residuals.iter_mut().zip(self.data) {
            *residual -= offsets[datum.group];
        }
        residuals
    }

    fn cauchy_weights(
        &self,
        residuals: &[f64],
        offsets: &[f64],
        tied: &[bool],
        scatter: f64,
    ) -> Weights {
        let data = self.data.iter().zip(residuals).map(|(datum, residual)| {
            datum.values.count / (datum.variance + scatter.powi(2) + residual.powi(2) / 2.0)
        });
        let offsets = offsets
            .iter()
            .zip(tied)
            .map(|(&offset, &tied)| OffsetPrior {
                mean: 0.0,
                deviation: if tied { scatter.hypot(offset) } else { UNTIED },
            });
        Weights {
            data: data.collect(),
            offsets: offsets.collect(),
        }
    }
}

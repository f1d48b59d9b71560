//! One group's likelihood in one state, with its offset integrated out and the model linearised.
//!
//! With t = (slopes, residual), weights w, their sum W, and the weighted mean t̄:
//!
//! ```text
//! M = Σ w (t − t̄)(t − t̄)ᵀ + (t̄ − mean)(t̄ − mean)ᵀ ÷ (deviation² + 1 ÷ W)
//! ln L(step) = ½ Σ ln(w ÷ 2π) − ½ ln(1 + deviation² W) − ½ (step, −1)ᵀ M (step, −1)
//! ```
//!
//! Integrating over the step as well gives the restricted likelihood (REML).
//!
//! Harville, "Bayesian inference for variance components using only error contrasts",
//! Biometrika 61 (1974).

use std::f64::consts::TAU;
use std::ops::Add;

use nalgebra::{SMatrix, SVector};

use super::{Matrix, PARAMETERS, Problem, State, Vector};

/// The slopes, then the residual.
type Terms = SVector<f64, { PARAMETERS + 1 }>;
type Products = SMatrix<f64, { PARAMETERS + 1 }, { PARAMETERS + 1 }>;
const RESIDUAL: usize = PARAMETERS;

/// No parameter is known to worse than this before any data are seen.
pub(super) const WIDEST_DEVIATION: f64 = 30.0;

/// All that the likelihood needs of one group's data.
#[derive(Clone, Default)]
pub(super) struct GroupSums {
    /// The first datum's terms. Sums are taken about them, which keeps their digits.
    origin: Terms,
    classes: Vec<ClassSums>,
}

/// The sums over data of one stated variance.
#[derive(Clone, Default)]
struct ClassSums {
    variance: f64,
    count: f64,
    terms: Terms,
    products: Products,
}

/// A log-likelihood that is quadratic in the step from the present parameters.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Quadratic {
    constant: f64,
    products: Products,
}

/// A group in one state.
#[derive(Clone, Copy)]
pub(super) struct InState {
    /// With the state's prior.
    pub likelihood: Quadratic,
    pub mean_residual: f64,
    pub mean_slopes: Vector,
    pub total_weight: f64,
}

/// What a likelihood says of the step.
pub(super) struct Posterior {
    pub restricted_likelihood: f64,
    pub step: Vector,
    pub covariance: Matrix,
}

impl Problem<'_> {
    pub(super) fn group_sums(&self, parameters: &[f64]) -> Vec<GroupSums> {
        let mut groups = vec![GroupSums::default(); self.groups];
        for (datum, predicted) in self.data.iter().zip((self.predict)(parameters)) {
            let GroupSums { origin, classes } = &mut groups[datum.group];
            let terms = predicted.slopes.push(datum.values.mean - predicted.value);
            if classes.is_empty() {
                *origin = terms;
            }
            let known = classes
                .iter()
                .position(|class| class.variance == datum.variance);
            let class = known.unwrap_or_else(|| {
                classes.push(ClassSums {
                    variance: datum.variance,
                    ..ClassSums::default()
                });
                classes.len() - 1
            });
            let (class, terms, count) = (&mut classes[class], terms - *origin, datum.values.count);
            class.count += count;
            class.terms += count * terms;
            class.products += count * terms * terms.transpose();
            class.products[(RESIDUAL, RESIDUAL)] += datum.values.squares;
        }
        groups
    }
}

impl GroupSums {
    pub fn in_state(&self, state: &State) -> InState {
        let mut constant = state.log_prior;
        let mut total_weight = 0.0;
        let mut terms = Terms::zeros();
        let mut products = Products::zeros();
        for class in &self.classes {
            let weight = state.variance(class.variance).recip();
            constant += 0.5 * class.count * (weight / TAU).ln();
            total_weight += weight * class.count;
            terms += weight * class.terms;
            products += weight * class.products;
        }
        let mean = self.origin + terms / total_weight;
        let mut off_prior = mean;
        off_prior[RESIDUAL] -= state.offset.mean;
        let offset_variance = state.offset.deviation.powi(2);
        products -= terms / total_weight * terms.transpose();
        products += off_prior / (offset_variance + total_weight.recip()) * off_prior.transpose();
        constant -= 0.5 * (offset_variance * total_weight).ln_1p();
        InState {
            likelihood: Quadratic { constant, products },
            mean_residual: mean[RESIDUAL],
            mean_slopes: mean.fixed_rows::<PARAMETERS>(0).into(),
            total_weight,
        }
    }
}

impl Quadratic {
    /// The log-likelihood of the present parameters.
    pub fn here(&self) -> f64 {
        self.constant - 0.5 * self.products[(RESIDUAL, RESIDUAL)]
    }

    /// `None` where rounding has left the information indefinite.
    pub fn posterior(&self) -> Option<Posterior> {
        let prior = Matrix::identity() / WIDEST_DEVIATION.powi(2);
        let information = self.products.fixed_view::<PARAMETERS, PARAMETERS>(0, 0) + prior;
        let gradient: Vector = self
            .products
            .fixed_view::<PARAMETERS, 1>(0, RESIDUAL)
            .into();
        let cholesky = information.cholesky()?;
        let covariance = cholesky.inverse();
        let step = covariance * gradient;
        let restricted_likelihood =
            self.here() + 0.5 * step.dot(&gradient) - 0.5 * cholesky.determinant().ln();
        restricted_likelihood.is_finite().then_some(Posterior {
            restricted_likelihood,
            step,
            covariance,
        })
    }
}

impl Add for Quadratic {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            constant: self.constant + other.constant,
            products: self.products + other.products,
        }
    }
}

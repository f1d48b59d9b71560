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

use super::{Problem, State};

/// No parameter is known to worse than this before any data are seen.
pub(super) const WIDEST_DEVIATION: f64 = 30.0;

/// A datum's slopes by up to `N` parameters, and its residual.
#[derive(Clone, Copy)]
pub(super) struct Terms<const N: usize> {
    pub slopes: SVector<f64, N>,
    pub residual: f64,
}

/// The weighted sum of each term times each.
#[derive(Debug, Clone, Copy)]
struct Products<const N: usize> {
    slopes: SMatrix<f64, N, N>,
    across: SVector<f64, N>,
    residuals: f64,
}

/// All that the likelihood needs of one group's data.
#[derive(Clone)]
pub(super) struct GroupSums<const N: usize> {
    /// The first datum's terms. Sums are taken about them, which keeps their digits.
    origin: Terms<N>,
    classes: Vec<ClassSums<N>>,
}

/// The sums over data of one stated variance.
#[derive(Clone)]
struct ClassSums<const N: usize> {
    variance: f64,
    count: f64,
    terms: Terms<N>,
    products: Products<N>,
}

/// A log-likelihood that is quadratic in the step from the present parameters.
#[derive(Debug, Clone, Copy)]
pub(super) struct Quadratic<const N: usize> {
    constant: f64,
    products: Products<N>,
}

/// A group in one state.
#[derive(Clone, Copy)]
pub(super) struct InState<const N: usize> {
    /// With the state's prior.
    pub likelihood: Quadratic<N>,
    pub mean: Terms<N>,
    pub total_weight: f64,
}

/// What a likelihood says of the step.
pub(super) struct Posterior<const N: usize> {
    pub restricted_likelihood: f64,
    pub step: SVector<f64, N>,
    pub covariance: SMatrix<f64, N, N>,
}

impl<const N: usize> Terms<N> {
    fn zero() -> Self {
        Self {
            slopes: SVector::zeros(),
            residual: 0.0,
        }
    }

    fn plus(self, weight: f64, other: Self) -> Self {
        Self {
            slopes: self.slopes + weight * other.slopes,
            residual: self.residual + weight * other.residual,
        }
    }

    fn products(self) -> Products<N> {
        Products {
            slopes: self.slopes * self.slopes.transpose(),
            across: self.slopes * self.residual,
            residuals: self.residual * self.residual,
        }
    }
}

impl<const N: usize> Products<N> {
    fn plus(self, weight: f64, other: Self) -> Self {
        Self {
            slopes: self.slopes + weight * other.slopes,
            across: self.across + weight * other.across,
            residuals: self.residuals + weight * other.residuals,
        }
    }
}

impl Problem<'_> {
    pub(super) fn group_sums<const N: usize>(&self, parameters: &[f64]) -> Vec<GroupSums<N>> {
        let mut groups = vec![
            GroupSums {
                origin: Terms::zero(),
                classes: Vec::new()
            };
            self.groups
        ];
        for (datum, predicted) in self.data.iter().zip((self.predict)(parameters)) {
            let GroupSums { origin, classes } = &mut groups[datum.group];
            let terms = Terms {
                slopes: predicted.slopes.fixed_rows::<N>(0).into(),
                residual: datum.values.mean - predicted.value,
            };
            if classes.is_empty() {
                *origin = terms;
            }
            let known = classes
                .iter()
                .position(|class| class.variance == datum.variance);
            let class = known.unwrap_or_else(|| {
                let none = Terms::zero();
                classes.push(ClassSums {
                    variance: datum.variance,
                    count: 0.0,
                    terms: none,
                    products: none.products(),
                });
                classes.len() - 1
            });
            let (class, count) = (&mut classes[class], datum.values.count);
            let terms = terms.plus(-1.0, *origin);
            class.count += count;
            class.terms = class.terms.plus(count, terms);
            class.products = class.products.plus(count, terms.products());
            class.products.residuals += datum.values.squares;
        }
        groups
    }
}

impl<const N: usize> GroupSums<N> {
    pub fn in_state(&self, state: &State) -> InState<N> {
        let mut constant = state.log_prior;
        let mut total_weight = 0.0;
        let mut terms = Terms::zero();
        let mut products = terms.products();
        for class in &self.classes {
            let weight = state.variance(class.variance).recip();
            constant += 0.5 * class.count * (weight / TAU).ln();
            total_weight += weight * class.count;
            terms = terms.plus(weight, class.terms);
            products = products.plus(weight, class.products);
        }
        let mean = self.origin.plus(total_weight.recip(), terms);
        let off_prior = Terms {
            residual: mean.residual - state.offset.mean,
            ..mean
        };
        let offset_variance = state.offset.deviation.powi(2);
        products = products.plus(-total_weight.recip(), terms.products());
        products = products.plus(
            (offset_variance + total_weight.recip()).recip(),
            off_prior.products(),
        );
        constant -= 0.5 * (offset_variance * total_weight).ln_1p();
        InState {
            likelihood: Quadratic { constant, products },
            mean,
            total_weight,
        }
    }
}

impl<const N: usize> Quadratic<N> {
    /// That of no data.
    pub fn flat() -> Self {
        Self {
            constant: 0.0,
            products: Terms::zero().products(),
        }
    }

    /// The log-likelihood of the present parameters.
    pub fn here(&self) -> f64 {
        self.constant - 0.5 * self.products.residuals
    }

    /// `None` where rounding has left the information indefinite.
    pub fn posterior(&self) -> Option<Posterior<N>> {
        let prior = SMatrix::<f64, N, N>::identity() / WIDEST_DEVIATION.powi(2);
        let gradient = self.products.across;
        let cholesky = (self.products.slopes + prior).cholesky()?;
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

impl<const N: usize> Add for Quadratic<N> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            constant: self.constant + other.constant,
            products: self.products.plus(1.0, other.products),
        }
    }
}

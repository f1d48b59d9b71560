//! Bayesian model averaging over each group's states.
//!
//! Taking the likeliest states for certain makes intervals too narrow. So each group's states are
//! weighed in turn, with the other groups at their modes:
//!
//! ```text
//! V(group) = Σ weight · (covariance + step · stepᵀ)        V = V₀ + Σ (V(group) − V₀)
//! ```
//!
//! V₀ is the covariance at the modes. With one group this is exact. Intervals are quantiles of the
//! mixture of the group that adds the most, widened by what the others add.
//!
//! Hoeting, Madigan, Raftery and Volinsky, "Bayesian model averaging: a tutorial", Statistical
//! Science 14 (1999).

use nalgebra::{SMatrix, SVector};

use super::likelihood::{GroupSums, InState, Posterior, Quadratic, WIDEST_DEVIATION};
use super::{Matrix, PARAMETERS, State};
use crate::stats::normal_mixture::{self, Component, log_sum_exp};
use crate::stats::{Estimate, SolveError};

/// States with less weight than this are left out of the mixtures.
const NEGLIGIBLE: f64 = 1e-5;
/// The same, where the parameters are anchored and no remote state can stretch an interval.
const UNLIKELY: f64 = 1e-3;

/// A model's fit.
#[derive(Debug, Clone)]
pub(crate) struct Fit {
    pub parameters: Vec<f64>,
    pub covariance: Matrix,
    pub groups: Vec<GroupFit>,
    /// The mixture of the group that adds the most.
    mixture: Vec<Weighted<PARAMETERS>>,
    /// What the other groups add.
    widening: Matrix,
}

/// What a fit says of one group.
#[derive(Debug, Clone)]
pub(crate) struct GroupFit {
    /// Over all its states, at the fitted parameters.
    pub log_likelihood: f64,
    /// The index of its likeliest state.
    pub mode: usize,
    /// The index and weight of each state that has some.
    pub weights: Vec<(usize, f64)>,
    /// The weighted mean of its residuals.
    pub mean_residual: f64,
    /// The variance of that, with the parameters' share.
    pub variance: f64,
}

#[derive(Debug, Clone)]
struct Weighted<const N: usize> {
    weight: f64,
    step: SVector<f64, N>,
    covariance: SMatrix<f64, N, N>,
}

impl<const N: usize> Weighted<N> {
    fn padded(&self) -> Weighted<PARAMETERS> {
        Weighted {
            weight: self.weight,
            step: self.step.fixed_resize(0.0),
            covariance: self.covariance.fixed_resize(0.0),
        }
    }
}

/// Builds a [`Fit`], a group at a time.
pub(super) struct Averager<const N: usize> {
    fit: Fit,
    at_modes: SMatrix<f64, N, N>,
    largest_addition: Matrix,
    /// Whether no one group can move the parameters, so that a state unlikely at them is unlikely at all.
    is_anchored: bool,
}

impl<const N: usize> Averager<N> {
    pub fn new(
        parameters: &[f64],
        at_modes: &Quadratic<N>,
        is_anchored: bool,
    ) -> Result<Self, SolveError> {
        let Posterior {
            covariance, step, ..
        } = at_modes.posterior().ok_or(SolveError::RankDeficient)?;
        let fit = Fit {
            parameters: parameters.to_vec(),
            covariance: covariance.fixed_resize(0.0),
            groups: Vec::new(),
            mixture: vec![
                Weighted {
                    weight: 1.0,
                    step,
                    covariance,
                }
                .padded(),
            ],
            widening: Matrix::zeros(),
        };
        Ok(Self {
            fit,
            at_modes: covariance,
            largest_addition: Matrix::zeros(),
            is_anchored,
        })
    }

    /// Weighs a group's states given what the `others` say, and returns its likelihood in the best.
    pub fn add_group(
        &mut self,
        sums: &GroupSums<N>,
        states: &[State],
        others: Quadratic<N>,
    ) -> Result<Quadratic<N>, SolveError> {
        let in_each: Vec<InState<N>> = states.iter().map(|state| sums.in_state(state)).collect();
        let log_likelihood = log_sum_exp(in_each.iter().map(|own| own.likelihood.here()));
        let mut options: Vec<(usize, InState<N>, Posterior<N>)> = Vec::new();
        for (index, own) in in_each.into_iter().enumerate() {
            let is_hopeless =
                self.is_anchored && own.likelihood.here() < log_likelihood + UNLIKELY.ln();
            if !is_hopeless && let Some(posterior) = (others + own.likelihood).posterior() {
                options.push((index, own, posterior));
            }
        }
        let total = log_sum_exp(
            options
                .iter()
                .map(|(.., posterior)| posterior.restricted_likelihood),
        );
        let best = options.iter().max_by(|a, b| {
            a.2.restricted_likelihood
                .total_cmp(&b.2.restricted_likelihood)
        });
        let &(mode, at_mode, _) = best.ok_or(SolveError::RankDeficient)?;

        let mut group = GroupFit {
            log_likelihood,
            mode,
            weights: Vec::new(),
            mean_residual: at_mode.mean.residual,
            variance: 0.0,
        };
        let mut mixture = Vec::new();
        let mut variances = Vec::new();
        let mut addition = SMatrix::<f64, N, N>::zeros();
        for (index, own, posterior) in options {
            let Posterior {
                restricted_likelihood,
                step,
                covariance,
            } = posterior;
            let weight = (restricted_likelihood - total).exp();
            if weight > NEGLIGIBLE {
                addition += weight * (covariance + step * step.transpose() - self.at_modes);
                let from_parameters = own.mean.slopes.dot(&(covariance * own.mean.slopes));
                variances.push((own.total_weight.recip() + from_parameters, weight));
                group.weights.push((index, weight));
                mixture.push(Weighted {
                    weight,
                    step,
                    covariance,
                });
            }
        }
        group.variance = trimmed_mean(variances);
        self.fit.groups.push(group);
        self.widen(addition.fixed_resize(0.0), &mixture);
        Ok(at_mode.likelihood)
    }

    fn widen(&mut self, addition: Matrix, mixture: &[Weighted<N>]) {
        // A group that would narrow the intervals is ignored, which keeps the sum a covariance.
        if addition.trace() <= 0.0 {
            return;
        }
        self.fit.covariance += addition;
        if addition.trace() > self.largest_addition.trace() {
            self.fit.widening += self.largest_addition;
            self.largest_addition = addition;
            self.fit.mixture = mixture.iter().map(Weighted::padded).collect();
        } else {
            self.fit.widening += addition;
        }
    }

    /// Refuses a fit that says hardly more of some parameter than was known before.
    pub fn finish(self) -> Result<Fit, SolveError> {
        let is_determined =
            |slot: usize| self.at_modes[(slot, slot)].sqrt() < WIDEST_DEVIATION / 2.0;
        if (0..self.fit.parameters.len()).all(is_determined) {
            Ok(self.fit)
        } else {
            Err(SolveError::RankDeficient)
        }
    }
}

/// The weighted mean of (variance, weight) pairs, without the widest tenth. A remote chance of huge
/// noise would swamp the mean, and hardly moves a 95% interval.
fn trimmed_mean(mut variances: Vec<(f64, f64)>) -> f64 {
    variances.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut sum, mut total_weight) = (0.0, 0.0);
    for (variance, weight) in variances {
        if total_weight < 0.9 {
            sum += weight * variance;
            total_weight += weight;
        }
    }
    sum / total_weight
}

impl Fit {
    /// Each group's likeliest state, from the lists that it was fitted with.
    pub fn modes(&self, states: &[&[State]]) -> Vec<State> {
        self.groups
            .iter()
            .zip(states)
            .map(|(group, states)| states[group.mode])
            .collect()
    }

    /// Whether other parameters are within a standard error of these.
    pub(super) fn is_near(&self, others: &[f64]) -> bool {
        let mut steps = others
            .iter()
            .zip(&self.parameters)
            .map(|(other, own)| other - own)
            .enumerate();
        steps.all(|(slot, step)| step * step < self.covariance[(slot, slot)])
    }

    /// Takes nearby parameters as the best, and leaves the intervals where they are.
    pub(super) fn move_to(&mut self, parameters: Vec<f64>) {
        for (slot, (new, old)) in parameters.iter().zip(&self.parameters).enumerate() {
            for part in &mut self.mixture {
                part.step[slot] -= new - old;
            }
        }
        self.parameters = parameters;
    }

    /// One parameter, with its 95% interval.
    pub fn estimate(&self, slot: usize) -> Estimate {
        let component = |part: &Weighted<PARAMETERS>| Component {
            weight: part.weight,
            mean: part.step[slot],
            deviation: (part.covariance[(slot, slot)] + self.widening[(slot, slot)].max(0.0))
                .sqrt(),
        };
        let components: Vec<Component> = self.mixture.iter().map(component).collect();
        normal_mixture::estimate(self.parameters[slot], &components)
    }
}

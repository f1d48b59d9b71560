//! Mixtures of normal distributions: their weights from log-likelihoods, and their quantiles by
//! Brent's method.
//!
//! ```text
//! F(x) = Σ weight · Φ((x − mean) ÷ deviation)
//! ```
//!
//! Brent, "Algorithms for Minimization without Derivatives" (1973), chapter 4.

use argmin::core::{CostFunction, Error, Executor};
use argmin::solver::brent::BrentRoot;
use statrs::distribution::{ContinuousCDF, Normal};

use super::Estimate;

pub(super) struct Component {
    pub weight: f64,
    pub mean: f64,
    pub deviation: f64,
}

/// ln Σ exp(term), without overflow.
pub(super) fn log_sum_exp(terms: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = terms.clone().fold(f64::NEG_INFINITY, f64::max);
    largest + terms.map(|term| (term - largest).exp()).sum::<f64>().ln()
}

/// Zero where the mixture's distribution function reaches `share`.
struct Quantile<'a> {
    components: &'a [Component],
    share: f64,
    /// The unit that positions are in, so that one tolerance serves mixtures of any width.
    reach: f64,
}

impl CostFunction for Quantile<'_> {
    type Param = f64;
    type Output = f64;

    fn cost(&self, position: &f64) -> Result<f64, Error> {
        let below = |part: &Component| {
            let z = (position * self.reach - part.mean) / part.deviation.max(f64::MIN_POSITIVE);
            part.weight * Normal::standard().cdf(z)
        };
        Ok(self.components.iter().map(below).sum::<f64>() - self.share)
    }
}

/// The 95% interval around `value` of a mixture whose means are steps from it.
pub(super) fn estimate(value: f64, components: &[Component]) -> Estimate {
    let reach = components
        .iter()
        .map(|part| part.mean.abs() + 3.0 * part.deviation)
        .fold(0.0, f64::max);
    let step_to = |share: f64| {
        let search = Executor::new(
            Quantile {
                components,
                share,
                reach,
            },
            BrentRoot::new(-1.0, 1.0, 1e-11),
        );
        let finished = search.configure(|state| state.max_iters(100)).run().ok();
        let root = finished.and_then(|result| result.state.param);
        reach * root.unwrap_or(if share < 0.5 { -1.0 } else { 1.0 })
    };
    Estimate {
        value,
        low: value + step_to(0.025).min(0.0),
        high: value + step_to(0.975).max(0.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_far_component_with_a_twentieth_of_the_weight_holds_the_upper_end() {
        let part = |weight, mean| Component {
            weight,
            mean,
            deviation: 2.0,
        };
        let alone = estimate(10.0, &[part(1.0, 0.0)]);
        assert!((alone.high - 13.919928).abs() < 1e-6);
        let mixed = estimate(0.0, &[part(0.95, 0.0), part(0.05, 100.0)]);
        assert!((mixed.high - 100.0).abs() < 1e-6);
    }

    #[test]
    fn huge_terms_dont_overflow() {
        assert_eq!(
            log_sum_exp([1000.0, 1000.0].into_iter()),
            1000.0 + 2_f64.ln()
        );
    }
}

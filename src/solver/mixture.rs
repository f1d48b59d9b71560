//! The 95% interval of a mixture of normal distributions.

use argmin::core::{CostFunction, Error, Executor};
use argmin::solver::brent::BrentRoot;
use statrs::distribution::{ContinuousCDF, Normal};

use super::Estimate;

pub(super) struct Component {
    share: f64,
    mean: f64,
    deviation: f64,
}

impl Component {
    pub fn new(share: f64, mean: f64, variance: f64) -> Self {
        Self {
            share,
            mean,
            deviation: variance.max(f64::MIN_POSITIVE).sqrt(),
        }
    }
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
            part.share
                * Normal::standard().cdf((position * self.reach - part.mean) / part.deviation)
        };
        Ok(self.components.iter().map(below).sum::<f64>() - self.share)
    }
}

/// The interval around `value` of a mixture whose means are steps from it.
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
        let root = search
            .configure(|state| state.max_iters(100))
            .run()
            .ok()
            .and_then(|result| result.state.param);
        reach * root.unwrap_or(if share < 0.5 { -1.0 } else { 1.0 })
    };
    Estimate {
        value,
        low: value + step_to(0.025).min(0.0),
        high: value + step_to(0.975).max(0.0),
    }
}

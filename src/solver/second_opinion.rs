//! A search that needs no derivatives, to catch a minimum that Levenberg-Marquardt missed.

use argmin::core::{CostFunction, Error, Executor};
use argmin::solver::neldermead::NelderMead;
use nalgebra::DVector;

struct Cost<'a>(&'a dyn Fn(&[f64]) -> f64);

impl CostFunction for Cost<'_> {
    type Param = DVector<f64>;
    type Output = f64;

    fn cost(&self, parameters: &DVector<f64>) -> Result<f64, Error> {
        let cost = (self.0)(parameters.as_slice());
        Ok(if cost.is_nan() { f64::INFINITY } else { cost })
    }
}

/// A point with a clearly lower cost than `start`, if Nelder-Mead finds one in so many steps.
pub(super) fn search(start: &[f64], steps: u64, cost: &dyn Fn(&[f64]) -> f64) -> Option<Vec<f64>> {
    if start.is_empty() {
        return None;
    }
    let (cost, start) = (Cost(cost), DVector::from_column_slice(start));
    let to_beat = cost.cost(&start).ok()? * (1.0 - 1e-6);
    let corner = |moved: usize| {
        start.map_with_location(|at, _, value| {
            if at == moved {
                0.7 * value + 0.01
            } else {
                value
            }
        })
    };
    let simplex = (0..=start.len()).map(corner).collect();
    let state = Executor::new(cost, NelderMead::new(simplex))
        .configure(|state| state.max_iters(steps))
        .run()
        .ok()?
        .state;
    state
        .best_param
        .filter(|_| state.best_cost < to_beat)
        .map(|best| best.as_slice().to_vec())
}

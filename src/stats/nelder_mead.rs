//! The Nelder-Mead simplex search. It needs no derivatives, so it can leave a plateau where
//! Levenberg-Marquardt has stalled.
//!
//! Nelder and Mead, "A simplex method for function minimization", Computer Journal 7 (1965).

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

/// A point with a clearly lower cost than `start`, if Nelder-Mead finds one.
pub(super) fn search(
    start: &[f64],
    most_steps: usize,
    cost: &dyn Fn(&[f64]) -> f64,
) -> Option<Vec<f64>> {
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
        .configure(|state| state.max_iters(most_steps as u64))
        .run()
        .ok()?
        .state;
    state
        .best_param
        .filter(|_| state.best_cost < to_beat)
        .map(|best| best.as_slice().to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rosenbrocks_valley_is_followed_to_its_end() {
        let cost = |p: &[f64]| 100.0 * (p[1] - p[0] * p[0]).powi(2) + (1.0 - p[0]).powi(2);
        let found = search(&[-1.2, 1.0], 400, &cost).unwrap();
        assert!(
            found
                .iter()
                .all(|coordinate| (coordinate - 1.0).abs() < 1e-4)
        );
        assert_eq!(search(&[1.0, 1.0], 400, &cost), None);
    }
}

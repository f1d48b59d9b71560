//! Each model's parameters and unweighted errors, in sample and held out.

use rayon::prelude::*;

use super::ModelFit;
use super::measured::{Candidate, Measured, significant};
use super::sample::Batch;
use super::study::{Study, score};
use crate::model::Formula;
use crate::solver::{Average, FOLDS, Moments, Problem, State};

/// The kept rows of one point and fold, in the unit that errors are reported in.
struct PlainCell {
    point: usize,
    count: f64,
    mean: f64,
    scatter: f64,
}

impl<X: Measured> Study<'_, X> {
    /// Every model, side by side.
    pub fn compare(&self) -> Vec<ModelFit> {
        let (folds, published) = (self.plain_cells(), score(&self.fits[0]));
        let summarise = |(formula, fit): (&'static Formula<X>, &super::study::Fit)| {
            let average = match fit {
                Ok(average) => average,
                Err(error) => return ModelFit::unfitted(formula, format!("not fitted: {error}")),
            };
            let model = Candidate::free(formula);
            let (rmse, cv_rmse) = self.with_problem(&model, &self.free, |problem| {
                errors::<X>(problem, average, &folds)
            });
            let parameters = formula
                .parameters
                .iter()
                .enumerate()
                .map(|(index, parameter)| {
                    let natural = |unknown: f64| {
                        if parameter.positive {
                            unknown.min(700.0).exp()
                        } else {
                            unknown
                        }
                    };
                    (
                        parameter.name,
                        average
                            .parameter(index)
                            .map(|unknown| significant(natural(unknown), 10)),
                    )
                });
            ModelFit {
                rmse,
                cv_rmse,
                score: Some(significant(score(fit) - published, 6)).filter(|lead| lead.is_finite()),
                parameters: parameters.collect(),
                reason: cv_rmse
                    .is_none()
                    .then(|| "too few rows to hold any out".to_owned()),
                ..ModelFit::unfitted(formula, String::new())
            }
        };
        X::FORMULAS
            .par_iter()
            .zip(&self.fits)
            .map(summarise)
            .collect()
    }

    fn plain_cells(&self) -> Vec<Vec<PlainCell>> {
        let sample = &self.sample;
        let add_batch = |mut cells: rustc_hash::FxHashMap<(u8, u32), Moments>, batch: &Batch| {
            for reading in batch.readings.iter().filter(|reading| !reading.set_aside) {
                cells
                    .entry((sample.folds.of(batch.fold_hash(reading)), reading.point))
                    .or_default()
                    .add(X::plain(reading.value));
            }
            cells
        };
        let share = sample.batches.len().div_ceil(rayon::current_num_threads());
        let parts = sample
            .batches
            .par_iter()
            .with_min_len(share)
            .fold(Default::default, add_batch);
        let mut parts: Vec<((u8, u32), Moments)> = parts.flatten_iter().collect();
        parts.sort_unstable_by_key(|(key, _)| *key);
        let mut folds: Vec<Vec<PlainCell>> = (0..FOLDS).map(|_| Vec::new()).collect();
        for parts in parts.chunk_by(|a, b| a.0 == b.0) {
            let ((fold, point), mut moments) = (parts[0].0, Moments::default());
            parts.iter().for_each(|(_, part)| moments.merge(*part));
            let (mean, scatter) = moments.mean_and_scatter();
            folds[usize::from(fold)].push(PlainCell {
                point: point as usize,
                count: moments.count.into(),
                mean,
                scatter,
            });
        }
        folds
    }
}

/// The RMSE of the full fit, and that of each fold's rows under the fit without them.
fn errors<X: Measured>(
    problem: &Problem,
    full: &Average,
    folds: &[Vec<PlainCell>],
) -> (Option<f64>, Option<f64>) {
    let squared_error = |cell: &PlainCell, state: &State| {
        let miss = cell.mean - X::plain(problem.tangent(cell.point, state).value);
        let unit = X::unit(state.offsets[problem.groups[cell.point]]);
        (
            cell.count,
            (cell.scatter + cell.count * miss * miss) / (unit * unit),
        )
    };
    let add = |a: (f64, f64), b: (f64, f64)| (a.0 + b.0, a.1 + b.1);
    let root_mean = |(count, sum): (f64, f64)| {
        Some(significant((sum / count).sqrt(), 6)).filter(|rmse| rmse.is_finite())
    };
    let held_out = |(fold, cells): (usize, &Vec<PlainCell>)| {
        let refit = problem.without_fold(fold as u8, full).ok()?;
        let predictable = cells
            .iter()
            .filter(|cell| refit.predicts[problem.groups[cell.point]]);
        Some(
            predictable
                .map(|cell| squared_error(cell, &refit.state))
                .fold((0.0, 0.0), add),
        )
    };
    let sums: Option<Vec<_>> = folds
        .par_iter()
        .enumerate()
        .filter(|(_, cells)| !cells.is_empty())
        .map(held_out)
        .collect();
    let in_sample = folds
        .iter()
        .flatten()
        .map(|cell| squared_error(cell, &full.state))
        .fold((0.0, 0.0), add);
    (
        root_mean(in_sample),
        sums.and_then(|sums| root_mean(sums.into_iter().fold((0.0, 0.0), add))),
    )
}

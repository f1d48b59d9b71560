//! Every model side by side: its parameters from all the rows, and its errors in sample and held out.
//!
//! Errors are unweighted. They are taken on one set of rows for all models: those that the leading
//! explanation keeps, corrected for the rates and lag that it finds.

use rayon::prelude::*;

use super::candidates::Candidates;
use super::hypothesis::{Candidate, Regression};
use super::noise::{Status, Trust};
use super::observations::{Layout, Observation, to_noise_class};
use super::outcome::{Eligibility, ModelFit, Unfitted};
use super::own_models::has_free_scale;
use super::policy::OUT_OF_THE_RUNNING;
use super::quantities::Measured;
use super::significant;
use super::sources::{Explanation, Group};
use crate::model::{Curve, Formula, Predictor};
use crate::stats::random_offsets::{Datum, Fit, OffsetPrior, State};
use crate::stats::{FOLDS, Folds, Moments, SolveError};

/// Held-out errors need fewer digits than the fit itself.
const HELD_OUT_TOLERANCE: f64 = 1e-5;

/// Kept observations that share a point, a group, a variance and a fold.
#[derive(Clone)]
pub(super) struct Cell {
    pub point: usize,
    pub fold: usize,
    pub datum: Datum,
    /// Their values in the unit that errors are reported in, less their source's bias.
    pub plain: Moments,
}

/// The models of one sample.
pub(super) struct Comparison<X: 'static> {
    /// One for each formula, with its curve if it could be fitted.
    pub models: Vec<(ModelFit, Option<Curve<X>>)>,
    /// All the rows that the leader keeps.
    pub cells: Vec<Cell>,
}

/// What every model is fitted to and scored on.
struct Bench<'b, 'a, Q: Measured> {
    layout: &'b Layout<'a, Q>,
    all: &'b [Observation],
    sample: &'b [Observation],
    /// Whether the sample leaves rows out.
    is_sampled: bool,
    leader: &'b Explanation<Q::X>,
    folds: Folds,
    cells: Vec<Cell>,
}

pub(super) fn compare<Q: Measured>(
    layout: &Layout<Q>,
    all: &[Observation],
    sample: &[Observation],
    candidates: &Candidates<Q::X>,
    leader: &Explanation<Q::X>,
) -> Comparison<Q::X> {
    let folds = Folds::over(sample.iter().map(|observation| observation.run));
    let cells = pool(layout, all, leader, &folds);
    let bench = Bench {
        layout,
        all,
        sample,
        is_sampled: all
            .iter()
            .filter(|observation| !observation.is_repeat)
            .count()
            > sample.len(),
        leader,
        folds,
        cells,
    };
    let published = candidates.of_formula(&Q::X::formulas()[0]);
    let baseline = published.map_or(f64::NAN, |published| published.score);
    let model = |formula: &'static Formula| {
        let fitted = candidates
            .of_formula(formula)
            .and_then(|own| bench.model(own, baseline));
        let (model, curve) = match fitted {
            Ok((model, curve)) => (model, Some(curve)),
            Err(error) => (ModelFit::unfitted(formula, Unfitted::Unsolved(error)), None),
        };
        (
            ModelFit {
                eligibility: candidates.eligibility_of(formula),
                ..model
            },
            curve,
        )
    };
    Comparison {
        models: candidates.formulas().into_par_iter().map(model).collect(),
        cells: bench.cells,
    }
}

/// Pools the observations that an explanation keeps. Its sums stand in for them exactly.
fn pool<Q: Measured>(
    layout: &Layout<Q>,
    observations: &[Observation],
    explanation: &Explanation<Q::X>,
    folds: &Folds,
) -> Vec<Cell> {
    let mut cells: Vec<Cell> = Vec::new();
    // The cell of each fold, for the observations that share all else with the last one.
    let mut open_cells = [None; FOLDS];
    let mut last = None;
    let screened = explanation.screen.apply(layout, observations);
    for row in screened.filter(|row| !row.is_slip && !row.observation.is_repeat) {
        let (point, group, variance) = (
            row.observation.point(),
            row.group,
            row.observation.variance(),
        );
        if last.replace((point, group, variance)) != Some((point, group, variance)) {
            open_cells = [None; FOLDS];
        }
        let fold = folds.of(row.observation.run);
        let cell = *open_cells[fold].get_or_insert_with(|| {
            let datum = Datum {
                group,
                values: Moments::default(),
                variance,
            };
            cells.push(Cell {
                point,
                fold,
                datum,
                plain: Moments::default(),
            });
            cells.len() - 1
        });
        cells[cell].datum.values.add(row.corrected);
        cells[cell]
            .plain
            .add(Q::plain(row.corrected - explanation.groups[group].bias()));
    }
    cells
}

impl<Q: Measured> Bench<'_, '_, Q> {
    fn model(
        &self,
        own: &Explanation<Q::X>,
        baseline: f64,
    ) -> Result<(ModelFit, Curve<Q::X>), SolveError> {
        let candidate = own.candidate();
        let is_running = own.score > self.leader.score - OUT_OF_THE_RUNNING;
        let cells = |observations: &[Observation]| {
            let view = if is_running { own } else { self.leader };
            let is_pooled_already =
                std::ptr::eq(view, self.leader) && observations.len() == self.all.len();
            let cells = if is_pooled_already {
                self.cells.clone()
            } else {
                pool(self.layout, observations, view, &self.folds)
            };
            if is_running {
                cells
            } else {
                self.as_leader_corrects(cells)
            }
        };
        let states = if is_running {
            self.own_states(own)
        } else {
            vec![any_noise()]
        };
        let training = cells(self.sample);
        let is_as_explained = is_running && !self.is_sampled && !self.takes_rates_as_stated(own);
        let fit = match self.is_sampled {
            _ if own.fit.parameters.is_empty() || is_as_explained => own.fit.clone(),
            true => self.refit(&cells(self.all), own, &states)?,
            false => self.refit(&training, own, &states)?,
        };

        let formula = candidate.formula();
        let parameters = formula
            .parameters
            .iter()
            .enumerate()
            .map(|(slot, parameter)| {
                let natural =
                    |varied: f64| candidate.parameter(slot, varied.into()).value.min(f64::MAX);
                (
                    parameter.name.as_str(),
                    fit.estimate(slot)
                        .map(|varied| significant(natural(varied), 10)),
                )
            });
        let held_out = self.held_out_parameters(&training, &candidate, &fit, &states);
        let cv_rmse = held_out.and_then(|by_fold| self.rmse(&candidate, &by_fold));
        let model = ModelFit {
            name: &formula.name,
            eligibility: Eligibility::BuiltIn,
            formula: formula.to_string(),
            rmse: self.rmse(&candidate, &vec![fit.parameters.clone(); FOLDS]),
            cv_rmse,
            score: Some(significant(own.score - baseline, 6)).filter(|lead| lead.is_finite()),
            parameters: parameters.collect(),
            lack: cv_rmse.is_none().then_some(Unfitted::NoneToHoldOut),
        };
        Ok((model, candidate.curve(&fit)))
    }

    /// Whether a model's values are given with the sound sources' offsets at 0. Otherwise nothing bounds
    /// a scale, and a model would trade shape for offsets that a known curve shows there are none of.
    fn takes_rates_as_stated(&self, own: &Explanation<Q::X>) -> bool {
        has_free_scale(&own.curve())
            || (self.leader.fit.parameters.is_empty() && self.leader.is_untroubled())
    }

    /// The states that each group may be in.
    fn own_states(&self, own: &Explanation<Q::X>) -> Vec<Vec<State>> {
        let of_group = |group: &Group| {
            let mut states = self.layout.noise.states(group.trust).to_vec();
            if self.takes_rates_as_stated(own)
                && group.status == Status::Sound
                && group.trust != Trust::Untied
            {
                states.retain(|state| state.offset.deviation == 0.0);
            }
            states
        };
        own.groups.iter().map(of_group).collect()
    }

    /// The leader's cells as one group, with its corrections and weights. A model that misses would
    /// otherwise lean on the sources' offsets, and its parameters would mean little.
    fn as_leader_corrects(&self, mut cells: Vec<Cell>) -> Vec<Cell> {
        cells.retain(|cell| self.leader.groups[cell.datum.group].trust != Trust::Untied);
        for Cell { datum, .. } in &mut cells {
            let group = &self.leader.groups[datum.group];
            datum.values.mean -= group.bias();
            datum.variance = to_noise_class(group.state.variance(datum.variance)).into();
            datum.group = 0;
        }
        cells
    }

    fn refit(
        &self,
        cells: &[Cell],
        own: &Explanation<Q::X>,
        states: &[Vec<State>],
    ) -> Result<Fit, SolveError> {
        let states: Vec<&[State]> = states.iter().map(Vec::as_slice).collect();
        regression(cells, states.len()).as_problem(self.layout, &own.candidate(), |problem| {
            problem.fit(&own.fit.parameters, &states)
        })
    }

    /// For each fold, the parameters that the other folds give.
    fn held_out_parameters(
        &self,
        training: &[Cell],
        candidate: &Candidate<Q::X>,
        fit: &Fit,
        states: &[Vec<State>],
    ) -> Option<Vec<Vec<f64>>> {
        if fit.parameters.is_empty() {
            return Some(vec![Vec::new(); FOLDS]);
        }
        let modes: Vec<State> = fit
            .groups
            .iter()
            .zip(states)
            .map(|(group, states)| states[group.mode])
            .collect();
        regression(training, modes.len()).as_problem(self.layout, candidate, |problem| {
            let without = |fold: usize| {
                let mut weights = problem.weights(&modes);
                for (weight, cell) in weights.data.iter_mut().zip(training) {
                    *weight *= f64::from(cell.fold != fold);
                }
                problem
                    .solve(&weights, &fit.parameters, HELD_OUT_TOLERANCE)
                    .ok()
            };
            (0..FOLDS).map(without).collect()
        })
    }

    /// The RMSE with each row predicted by its fold's parameters. A creature whose figure is fitted is left out.
    fn rmse(&self, candidate: &Candidate<Q::X>, by_fold: &[Vec<f64>]) -> Option<f64> {
        let mut predictors: Vec<_> = by_fold
            .iter()
            .map(|varied| candidate.at_points(self.layout, varied))
            .collect();
        let (mut squares, mut rows) = (0.0, 0.0);
        for cell in self
            .cells
            .iter()
            .filter(|cell| self.leader.groups[cell.datum.group].trust != Trust::Untied)
        {
            squares += cell
                .plain
                .squares_about(Q::plain(predictors[cell.fold](cell.point).value));
            rows += cell.plain.count;
        }
        Some(significant((squares / rows).sqrt(), 6)).filter(|rmse| rmse.is_finite())
    }
}

/// No offset, and noise of any size from the stated one up.
fn any_noise() -> Vec<State> {
    let state = |step: i32| State {
        offset: OffsetPrior {
            mean: 0.0,
            deviation: 0.0,
        },
        noise_factor: 1.5_f64.powi(step),
        scatter: 0.0,
        log_prior: 0.0,
    };
    (0..45).map(state).collect()
}

fn regression(cells: &[Cell], groups: usize) -> Regression {
    let mut regression = Regression::with_groups(groups);
    for cell in cells {
        regression.push(cell.point, cell.datum);
    }
    regression
}

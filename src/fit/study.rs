//! One sample, screened and fitted by every model, with stale creature figures set free.

use rayon::prelude::*;

use super::SetAside;
use super::measured::{Candidate, Measured};
use super::sample::Sample;
use super::slips::Slip;
use super::yardstick::Yardstick;
use crate::measurement::Measurements;
use crate::model::Curve;
use crate::solver::{Average, Pool, Problem, SolveError, State};

/// What each parameter costs a model's score.
pub(super) const PARAMETER_COST: f64 = 2.0;
/// The lead in score that is more than chance would give.
pub(super) const CLEAR_LEAD: f64 = 4.0;
/// The fewest independent readings that can overturn a curve or a figure.
pub(super) const FEWEST_READINGS: usize = 3;
/// The second look at slips needs this many readings beyond the unknowns.
const ENOUGH_TO_LEARN_NOISE: usize = 12;

pub(super) type Fit = Result<Average, SolveError>;

pub(super) struct Study<'a, X> {
    pub sample: Sample<'a, X>,
    pub yardstick: Yardstick,
    pub pool: Pool,
    /// Whether each subject's figure is fitted, being missing or stale.
    pub free: Vec<bool>,
    /// Each subject's independent readings: a run counts once.
    pub readings: Vec<usize>,
    /// One for each of `X::FORMULAS`.
    pub fits: Vec<Fit>,
}

/// The noise-averaged log-likelihood, less the cost of the parameters.
pub(super) fn score(fit: &Fit) -> f64 {
    fit.as_ref().map_or(f64::NEG_INFINITY, |fit| {
        fit.log_likelihood - PARAMETER_COST * fit.state.parameters.len() as f64
    })
}

pub(super) fn best(fits: &[Fit]) -> usize {
    (0..fits.len())
        .rev()
        .max_by(|&a, &b| score(&fits[a]).total_cmp(&score(&fits[b])))
        .unwrap_or_default()
}

impl<'a, X: Measured> Study<'a, X> {
    /// `None` if the sample is empty. `known` is a curve that other rows have shown.
    pub fn of(mut sample: Sample<'a, X>, known: Option<Curve<X>>) -> Option<Self> {
        if sample.points.is_empty() {
            return None;
        }
        let yardstick = Yardstick::first_look(&mut sample);
        let mut study = Self::fitted(sample, yardstick);
        if let Some(yardstick) = study.second_look(known) {
            study.yardstick = yardstick;
            if study.yardstick.screen(&mut study.sample) {
                study = Self::fitted(study.sample, study.yardstick);
            }
        }
        study.take_second_opinion();
        Some(study)
    }

    fn second_look(&self, known: Option<Curve<X>>) -> Option<Yardstick> {
        let (leader, freedom) = (self.best(), self.freedom());
        if freedom >= ENOUGH_TO_LEARN_NOISE {
            let (model, fit) = (
                Candidate::free(&X::FORMULAS[leader]),
                self.fits[leader].as_ref().ok()?,
            );
            return Some(
                self.yardstick
                    .second_look(&self.sample, &model, fit, freedom),
            );
        }
        let mut known = known.into_iter().chain([Curve::published()]);
        known.find_map(|curve| self.yardstick.along_known_curve(&self.sample, &curve))
    }

    fn fitted(sample: Sample<'a, X>, yardstick: Yardstick) -> Self {
        let pool = sample.pool(
            &yardstick
                .marks
                .iter()
                .map(|mark| mark.pace)
                .collect::<Vec<_>>(),
        );
        let free = sample
            .subjects
            .iter()
            .map(|subject| !subject.is_known())
            .collect();
        let readings = sample.independent_readings(&pool);
        let mut study = Self {
            sample,
            yardstick,
            pool,
            free,
            readings,
            fits: Vec::new(),
        };
        study.fits = study.fit_all(&study.free);
        while let Some((free, fits)) = study.with_stale_figures_freed() {
            (study.free, study.fits) = (free, fits);
        }
        study
    }

    /// The index of the model with the highest score.
    pub fn best(&self) -> usize {
        best(&self.fits)
    }

    pub fn with_problem<R>(
        &self,
        model: &Candidate<X>,
        free: &[bool],
        work: impl FnOnce(&Problem) -> R,
    ) -> R {
        let model = |point: usize, unknowns: &[f64], offset| {
            model.tangent(&self.sample.points[point].x, unknowns, offset)
        };
        work(&Problem {
            pool: &self.pool,
            groups: &self.sample.subject_of,
            free,
            model: &model,
        })
    }

    pub fn fit(&self, model: &Candidate<X>, free: &[bool]) -> Fit {
        let offsets = self
            .yardstick
            .offsets
            .iter()
            .zip(free)
            .map(|(&offset, &free)| if free { offset } else { 0.0 });
        self.fit_from(
            model,
            free,
            &State {
                parameters: model.start(),
                offsets: offsets.collect(),
            },
        )
    }

    fn fit_from(&self, model: &Candidate<X>, free: &[bool], start: &State) -> Fit {
        /// No parameter is known to worse than this, or its logarithm for a positive one.
        const WIDEST_ERROR: f64 = 20.0;
        let fit = self.with_problem(model, free, |problem| {
            problem.average(start, &self.sample.noise.priors)
        })?;
        let logs_in_reach = model
            .parameters(&fit.state.parameters)
            .iter()
            .all(|parameter| parameter.value.abs() < 1e100);
        if fit.covariance.trace() < WIDEST_ERROR * WIDEST_ERROR && logs_in_reach {
            Ok(fit)
        } else {
            Err(SolveError::RankDeficient)
        }
    }

    pub fn fit_all(&self, free: &[bool]) -> Vec<Fit> {
        X::FORMULAS
            .par_iter()
            .map(|formula| self.fit(&Candidate::free(formula), free))
            .collect()
    }

    fn take_second_opinion(&mut self) {
        let (leader, model) = (self.best(), Candidate::free(&X::FORMULAS[self.best()]));
        let Ok(fit) = &self.fits[leader] else { return };
        let points = self.pool.weighted(fit.sizes, None);
        let better_start = self.with_problem(&model, &self.free, |problem| {
            problem.second_opinion(&points, &fit.state)
        });
        let refit = better_start.map(|start| self.fit_from(&model, &self.free, &start));
        if let Some(refit) = refit.filter(|refit| score(refit) > score(&self.fits[leader])) {
            self.fits[leader] = refit;
        }
    }

    /// The independent readings that aren't spent on a free figure.
    pub fn freedom(&self) -> usize {
        let unspent = |(readings, &free): (&usize, &bool)| readings.saturating_sub(free.into());
        self.readings.iter().zip(&self.free).map(unspent).sum()
    }

    /// At how many distinct places the subjects that `counts` holds for have readings.
    pub fn spread(&self, counts: impl Fn(usize) -> bool) -> usize {
        let points = self
            .pool
            .cells
            .chunk_by(|a, b| a.point == b.point)
            .map(|cells| cells[0].point as usize);
        let points = points.filter(|&point| counts(self.sample.subject_of[point]));
        let mut places: Vec<f64> = points
            .map(|point| self.sample.points[point].x.abscissa(0.0))
            .collect();
        places.sort_unstable_by(f64::total_cmp);
        // Levels derived from a shown maximum differ by a hair from whole ones.
        places.dedup_by(|next, kept| *next <= *kept * 1.005);
        places.len()
    }

    /// The rows that were set aside, in the order read.
    pub fn set_aside(&self, all: &Measurements) -> Vec<SetAside> {
        let slips = self
            .sample
            .par_readings()
            .filter(|reading| reading.set_aside)
            .map(|reading| {
                let (observed, expected) = (
                    X::plain(reading.value),
                    X::plain(self.yardstick.marks[reading.point as usize].value),
                );
                let reason = Slip {
                    figure: self.sample.figure,
                    observed,
                    expected,
                };
                SetAside {
                    file: all.files[usize::from(reading.file)].clone(),
                    line: reading.line,
                    reason,
                }
            });
        slips.collect()
    }
}

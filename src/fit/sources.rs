//! Stage 3: each source's factor and noise under one hypothesis, and the score that results.

use std::collections::BTreeSet;

use super::hypothesis::{Candidate, Hypothesis, Regression};
use super::noise::{Status, Trust};
use super::observations::{Layout, Observation, count_runs};
use super::outliers::{GroupKey, Screen, Screened};
use super::policy::{
    EXPLAINED_SHARE, HONEST_SCATTER, PARAMETER_COST, SLIP_LOG_LIKELIHOOD, SMALLEST_OFFSET,
};
use super::quantities::Measured;
use crate::model::{Curve, Predictor};
use crate::stats::SolveError;
use crate::stats::random_offsets::{Datum, Fit, GroupFit, State};

/// A hypothesis, fitted to a sample.
pub(super) struct Explanation<X: 'static> {
    pub screen: Screen<X>,
    pub fit: Fit,
    pub groups: Vec<Group>,
    /// The log-likelihood, less the cost of the parameters and corrections.
    pub score: f64,
}

/// What an explanation says of the observations that share an offset.
#[derive(Debug, Clone)]
pub(super) struct Group {
    pub key: GroupKey,
    pub trust: Trust,
    /// Its likeliest state.
    pub state: State,
    /// Its likeliest status, and the probability of that.
    pub status: Status,
    pub certainty: f64,
    /// The mean of its residuals, and the variance of that.
    pub offset: f64,
    pub offset_variance: f64,
    /// With its slips.
    pub log_likelihood: f64,
    /// Its observations that are no slips.
    pub kept: Vec<Observation>,
    pub slips: usize,
}

impl<X: Predictor> Explanation<X> {
    pub fn of_curve<Q: Measured<X = X>>(
        layout: &Layout<Q>,
        sample: &[Observation],
        candidate: Candidate<X>,
    ) -> Result<Self, SolveError> {
        Self::new(layout, sample, Hypothesis::plain(candidate))
    }

    pub fn new<Q: Measured<X = X>>(
        layout: &Layout<Q>,
        sample: &[Observation],
        hypothesis: Hypothesis<X>,
    ) -> Result<Self, SolveError> {
        let varied = hypothesis.candidate.start().len();
        if varied > 0 && free_readings(layout, sample.iter()) <= varied {
            return Err(SolveError::TooFew);
        }
        let screen = Screen::fit(layout, sample, hypothesis)?;
        let mut regression = Regression::with_groups(screen.groups.len());
        let mut kept = vec![Vec::new(); regression.groups];
        let mut slips = vec![0; regression.groups];
        for Screened {
            observation,
            group,
            corrected,
            is_slip,
            ..
        } in screen.apply(layout, sample)
        {
            if is_slip {
                slips[group] += 1;
            } else {
                kept[group].push(*observation);
                regression.push(
                    observation.point(),
                    Datum::single(group, corrected, observation.variance()),
                );
            }
        }
        if varied > 0 && free_readings(layout, kept.iter().flatten()) <= varied {
            return Err(SolveError::TooFew);
        }

        let mut keys: Vec<GroupKey> = screen.groups.keys().copied().collect();
        keys.sort_by_key(|key| screen.groups[key]);
        let states: Vec<&[State]> = keys
            .iter()
            .map(|&key| layout.noise.states(layout.trust(key)))
            .collect();
        let candidate = &screen.hypothesis.candidate;
        let fit = regression.as_problem(layout, candidate, |problem| {
            problem.fit(&screen.parameters, &states)
        })?;
        let groups: Vec<Group> = (kept.into_iter().enumerate())
            .map(|(group, kept)| {
                Group::new(layout, keys[group], &fit.groups[group], kept, slips[group])
            })
            .collect();
        let log_likelihood: f64 = groups.iter().map(|group| group.log_likelihood).sum();
        let score = log_likelihood - PARAMETER_COST * varied as f64 - screen.hypothesis.cost;
        if score.is_finite() {
            Ok(Self {
                screen,
                fit,
                groups,
                score,
            })
        } else {
            Err(SolveError::NoConvergence)
        }
    }

    pub fn hypothesis(&self) -> &Hypothesis<X> {
        &self.screen.hypothesis
    }

    pub fn candidate(&self) -> Candidate<X> {
        self.hypothesis().candidate
    }

    pub fn name(&self) -> &'static str {
        &self.candidate().formula().name
    }

    pub fn curve(&self) -> Curve<X> {
        self.candidate().curve(&self.fit)
    }

    /// The group of each source's known subjects.
    pub fn known_groups(&self) -> impl Iterator<Item = &Group> + Clone {
        self.groups
            .iter()
            .filter(|group| group.key.unknown_subject.is_none())
    }

    pub fn group_of(&self, source: usize) -> Option<&Group> {
        let index = self.screen.groups.get(&GroupKey {
            source,
            unknown_subject: None,
        })?;
        Some(&self.groups[*index])
    }

    pub fn sound_groups(&self) -> impl Iterator<Item = &Group> + Clone {
        self.known_groups()
            .filter(|group| group.status == Status::Sound)
    }

    /// Whether every source is sound, with hardly any slips.
    pub fn is_untroubled(&self) -> bool {
        self.known_groups()
            .all(|group| group.status == Status::Sound && 10 * group.slips <= group.kept.len())
    }

    /// Whether most rows lie within honest noise of it.
    pub fn explains_rows(&self) -> bool {
        let honest = self
            .groups
            .iter()
            .filter(|group| group.state.scatter <= HONEST_SCATTER);
        let explained: usize = honest.map(|group| group.kept.len()).sum();
        let all: usize = self
            .groups
            .iter()
            .map(|group| group.kept.len() + group.slips)
            .sum();
        explained as f64 >= EXPLAINED_SHARE * all as f64
    }
}

impl Group {
    fn new<Q: Measured>(
        layout: &Layout<Q>,
        key: GroupKey,
        fit: &GroupFit,
        kept: Vec<Observation>,
        slips: usize,
    ) -> Self {
        let trust = layout.trust(key);
        let states = layout.noise.states(trust);
        let status_of = |state: usize| {
            let is_slight = fit.mean_residual.abs() < SMALLEST_OFFSET
                && states[state].scatter < SMALLEST_OFFSET;
            if is_slight {
                Status::Sound
            } else {
                layout.noise.statuses(trust)[state]
            }
        };
        let chance = |status: Status| -> f64 {
            let alike = fit
                .weights
                .iter()
                .filter(|&&(state, _)| status_of(state) == status);
            alike.map(|(_, weight)| weight).sum()
        };
        let statuses = [
            Status::Rate,
            Status::Laggy,
            Status::Scattered,
            Status::Sound,
        ]
        .into_iter();
        let status = statuses
            .max_by(|&a, &b| chance(a).total_cmp(&chance(b)))
            .unwrap_or(Status::Unclear);
        Self {
            key,
            trust,
            state: states[fit.mode],
            status,
            certainty: chance(status),
            offset: fit.mean_residual,
            offset_variance: fit.variance,
            log_likelihood: fit.log_likelihood + SLIP_LOG_LIKELIHOOD * slips as f64,
            kept,
            slips,
        }
    }

    pub fn runs(&self) -> usize {
        count_runs(self.kept.iter())
    }

    /// The offset that its readings are corrected by: none, unless it has a rate or lags.
    pub fn bias(&self) -> f64 {
        let is_tied_to_zero = self.status == Status::Sound || self.state.offset.deviation == 0.0;
        if is_tied_to_zero && self.trust != Trust::Untied {
            0.0
        } else {
            self.offset
        }
    }

    /// The weight of one of its observations.
    pub fn weight(&self, observation: &Observation) -> f64 {
        self.state.variance(observation.variance()).recip()
    }
}

impl<Q: Measured> Layout<'_, Q> {
    fn trust(&self, key: GroupKey) -> Trust {
        match key.unknown_subject {
            Some(_) => Trust::Untied,
            None => self.sources[key.source].1,
        }
    }
}

/// The independent readings that aren't spent on an unknown figure.
pub(super) fn free_readings<'o, Q: Measured>(
    layout: &Layout<Q>,
    observations: impl Iterator<Item = &'o Observation> + Clone,
) -> usize {
    let keys = observations
        .clone()
        .map(|observation| layout.group_key(observation));
    let unknown: BTreeSet<GroupKey> = keys.filter(|key| key.unknown_subject.is_some()).collect();
    count_runs(observations).saturating_sub(unknown.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::testing::{LEVELS, pool, rate_rows, torpor};
    use crate::model::Size;

    #[test]
    fn each_source_gets_its_status_and_only_the_sound_set_the_scale() {
        let laggy = |level: f64| pool(level) * (0.96 + 0.025 * level.sin());
        let rows = torpor(&rate_rows(&[
            ("a", &LEVELS, &pool),
            ("b", &LEVELS, &|level| 0.8 * pool(level)),
            ("c", &LEVELS, &laggy),
        ]));
        let explanation = Explanation::of_curve(
            &rows.layout,
            &rows.all,
            Candidate::free(&Size::formulas()[2]),
        )
        .unwrap();
        let statuses: Vec<Status> = explanation
            .groups
            .iter()
            .map(|group| group.status)
            .collect();
        assert_eq!(statuses, [Status::Sound, Status::Rate, Status::Laggy]);
        assert!((explanation.groups[1].offset.exp() - 0.8).abs() < 1e-4);
        assert!((explanation.curve().values[0] - 0.625).abs() < 1e-4);
    }

    #[test]
    fn two_readings_dont_test_two_parameters() {
        let rows = torpor(&rate_rows(&[("a", &[5.0, 150.0], &pool)]));
        let power = Explanation::of_curve(
            &rows.layout,
            &rows.all,
            Candidate::free(&Size::formulas()[1]),
        );
        assert_eq!(power.err(), Some(SolveError::TooFew));
    }
}

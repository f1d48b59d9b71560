//! Stage 2: finding slips, the readings that lie too far from the rest of their source.
//!
//! Each hypothesis has slips of its own, and pays for them in its score. So a reading that one curve
//! can't explain still counts for a rival that can.

use std::collections::BTreeMap;

use super::hypothesis::{Hypothesis, Regression};
use super::observations::{Layout, Observation};
use super::policy::{GENEROUS_VARIANCE, SLIP_DEVIATIONS};
use super::quantities::Measured;
use crate::stats::random_offsets::Datum;
use crate::stats::{SolveError, hampel_limit};

/// Observations that share an offset: a source's, but for each subject whose figure is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GroupKey {
    pub source: usize,
    pub unknown_subject: Option<usize>,
}

/// A robust fit, and how far from it each group's readings may lie.
pub(super) struct Screen<X: 'static> {
    pub hypothesis: Hypothesis<X>,
    pub parameters: Vec<f64>,
    pub groups: BTreeMap<GroupKey, usize>,
    offsets: Vec<f64>,
    /// In generous standard deviations.
    limits: Vec<f64>,
}

/// An observation as a [`Screen`] sees it.
#[derive(Clone, Copy)]
pub(super) struct Screened<'o> {
    pub observation: &'o Observation,
    pub group: usize,
    /// Its value, less the hypothesis's correction.
    pub corrected: f64,
    /// The curve's value for it.
    pub predicted: f64,
    /// How far it lies from the rest of its group.
    pub miss: f64,
    pub is_slip: bool,
}

impl<Q: Measured> Layout<'_, Q> {
    #[inline]
    pub fn group_key(&self, observation: &Observation) -> GroupKey {
        let subject = self.subject(observation.point());
        GroupKey {
            source: observation.source(),
            unknown_subject: self.subjects[subject].in_force.is_none().then_some(subject),
        }
    }

    /// A standard deviation that few sound readings exceed.
    #[inline]
    pub fn generous_deviation(&self, observation: &Observation) -> f64 {
        (GENEROUS_VARIANCE * observation.variance() + self.noise.generous_scatter.powi(2)).sqrt()
    }
}

impl<X: crate::model::Predictor> Screen<X> {
    pub fn fit<Q: Measured<X = X>>(
        layout: &Layout<Q>,
        sample: &[Observation],
        hypothesis: Hypothesis<X>,
    ) -> Result<Self, SolveError> {
        let start = hypothesis.candidate.start();
        let mut predict = hypothesis.candidate.at_points(layout, &start);
        let mut groups = BTreeMap::new();
        let mut tied = Vec::new();
        let mut regression = Regression::default();
        for observation in sample {
            let (key, point) = (layout.group_key(observation), observation.point());
            let group = *groups.entry(key).or_insert_with(|| {
                tied.push(key.unknown_subject.is_none());
                tied.len() - 1
            });
            let correction =
                hypothesis.correction(observation, layout.subject(point), predict(point).value);
            let variance = GENEROUS_VARIANCE * observation.variance();
            regression.push(
                point,
                Datum::single(group, observation.value - correction, variance),
            );
        }
        regression.groups = groups.len();
        let scatter = layout.noise.generous_scatter;
        let robust = regression.as_problem(layout, &hypothesis.candidate, |problem| {
            problem.cauchy_fit(&start, &tied, scatter)
        })?;

        let mut standardised = vec![Vec::new(); groups.len()];
        for ((observation, datum), residual) in
            sample.iter().zip(&regression.data).zip(robust.residuals)
        {
            standardised[datum.group].push(residual / layout.generous_deviation(observation));
        }
        let limit = |of_group: Vec<f64>| hampel_limit(of_group.into_iter(), SLIP_DEVIATIONS);
        let limits = standardised.into_iter().map(limit).collect();
        Ok(Self {
            hypothesis,
            parameters: robust.parameters,
            groups,
            offsets: robust.offsets,
            limits,
        })
    }

    /// Judges observations of the groups that it was fitted to.
    pub fn apply<'s, 'o: 's, Q: Measured<X = X>>(
        &'s self,
        layout: &'s Layout<'s, Q>,
        observations: &'o [Observation],
    ) -> impl Iterator<Item = Screened<'o>> + 's {
        let mut predict = self
            .hypothesis
            .candidate
            .at_points(layout, &self.parameters);
        observations.iter().filter_map(move |observation| {
            let group = *self.groups.get(&layout.group_key(observation))?;
            let predicted = predict(observation.point()).value;
            let subject = layout.subject(observation.point());
            let corrected =
                observation.value - self.hypothesis.correction(observation, subject, predicted);
            let miss = corrected - predicted - self.offsets[group];
            let is_near = miss.abs() <= self.limits[group] * layout.generous_deviation(observation);
            Some(Screened {
                observation,
                group,
                corrected,
                predicted,
                miss,
                is_slip: !is_near,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::hypothesis::Candidate;
    use crate::fit::testing::{LEVELS, pool, pool_curve, rate_rows, torpor};

    #[test]
    fn a_lone_stray_is_a_slip_and_a_source_that_is_all_off_has_none() {
        let with_slip = |level| pool(level) * if level == 40.0 { 1.5 } else { 1.0 };
        let rows = torpor(&rate_rows(&[
            ("a", &LEVELS, &with_slip),
            ("b", &LEVELS, &|level| 1.5 * pool(level)),
        ]));
        let screen = Screen::fit(
            &rows.layout,
            &rows.all,
            Hypothesis::plain(Candidate::Held(pool_curve())),
        )
        .unwrap();
        let slips = screen
            .apply(&rows.layout, &rows.all)
            .filter(|row| row.is_slip);
        assert_eq!(
            slips.map(|slip| slip.observation.line).collect::<Vec<_>>(),
            [4]
        );
    }
}

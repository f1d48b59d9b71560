//! A creature or food whose figure in the game data is wrong.
//!
//! On one server that looks exactly like an unnoted rate. So it takes a source whose other creatures
//! are sound, a source whose rates were checked, or two sources that agree.

use std::collections::{BTreeMap, BTreeSet};

use super::noise::Trust;
use super::observations::{Layout, Observation, count_runs};
use super::policy::{
    CLEAR_LEAD, FEWEST_READINGS, FEWEST_WITNESSES, LAG, LARGEST_CORRECTION, SMALLEST_OFFSET,
    SUSPECT_DEVIATIONS,
};
use super::quantities::{Measured, Subject};
use super::sources::{Explanation, Group};
use crate::stats::winsorised_mean;

/// A figure's offset and the curve's parameters are fitted in turn, at most this many times,
const BACKFITS: usize = 4;
/// or until the offset moves by less than this many standard errors.
const SETTLED: f64 = 0.1;
/// Each round tries this many of the subjects that are furthest off.
const SUSPECTS_TRIED: usize = 2;

/// The explanation with every figure corrected that the rows clearly show to be wrong.
pub(super) fn with_wrong_figures<Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    mut explanation: Explanation<Q::X>,
) -> Explanation<Q::X> {
    if !Q::allows_figures(&explanation.curve()) {
        return explanation;
    }
    loop {
        let suspects = suspects(layout, sample, &explanation)
            .into_iter()
            .take(SUSPECTS_TRIED);
        let corrected = suspects
            .filter_map(|(subject, offset)| correct(layout, sample, &explanation, subject, offset));
        match corrected.max_by(|a, b| a.score.total_cmp(&b.score)) {
            Some(better) if better.score > explanation.score => explanation = better,
            _ => return explanation,
        }
    }
}

/// The subjects whose rows are off together, each with its offset, the worst first.
fn suspects<Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    explanation: &Explanation<Q::X>,
) -> Vec<(usize, f64)> {
    // A source's own offset can be told from a figure only where it has several subjects.
    let has_several = |group: &Group| {
        let mut subjects = group.kept.iter().map(|kept| layout.subject(kept.point()));
        subjects
            .next()
            .is_some_and(|first| subjects.any(|other| other != first))
    };
    let have_several: Vec<bool> = explanation.groups.iter().map(has_several).collect();
    let mut by_subject: BTreeMap<usize, Vec<(f64, f64)>> = BTreeMap::new();
    for row in explanation.screen.apply(layout, sample) {
        let subject = layout.subject(row.observation.point());
        let is_open = layout.subjects[subject].in_force.is_some()
            && layout.subjects[subject] != Subject::NONE
            && !explanation.hypothesis().figures.contains_key(&subject);
        if is_open {
            let residual = if have_several[row.group] {
                row.miss
            } else {
                row.corrected - row.predicted
            };
            by_subject
                .entry(subject)
                .or_default()
                .push((residual, layout.generous_deviation(row.observation)));
        }
    }
    let mut suspects = Vec::new();
    for (subject, rows) in by_subject {
        let (offset, error) = winsorised_mean(&rows);
        if rows.len() >= FEWEST_READINGS && offset.abs() > SUSPECT_DEVIATIONS * error {
            suspects.push((subject, offset, offset.abs() / error));
        }
    }
    suspects.sort_by(|a, b| b.2.total_cmp(&a.2));
    suspects
        .into_iter()
        .map(|(subject, offset, _)| (subject, offset))
        .collect()
}

/// The explanation with one more figure corrected, if the sources can vouch for that.
fn correct<Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    uncorrected: &Explanation<Q::X>,
    subject: usize,
    mut offset: f64,
) -> Option<Explanation<Q::X>> {
    let explain = |offset: f64| {
        let mut hypothesis = uncorrected.hypothesis().clone();
        hypothesis.figures.insert(subject, offset);
        // The more subjects are tried, the more one of them gains by chance.
        hypothesis.cost += CLEAR_LEAD + (layout.subjects.len() as f64).ln();
        Explanation::new(layout, sample, hypothesis).ok()
    };
    let mut corrected = explain(offset)?;
    for _ in 0..BACKFITS {
        let (step, variance) = remaining_offset(layout, &corrected, subject)?;
        if step.abs() < SETTLED * variance.sqrt() {
            break;
        }
        offset += step;
        corrected = explain(offset)?;
    }
    let is_plausible = (SMALLEST_OFFSET..LARGEST_CORRECTION.ln()).contains(&offset.abs());
    (is_plausible && is_vouched_for(layout, &corrected, subject, offset)).then_some(corrected)
}

/// The mean residual of a corrected subject's rows in sound sources, and the variance of that.
pub(super) fn remaining_offset<Q: Measured>(
    layout: &Layout<Q>,
    explanation: &Explanation<Q::X>,
    subject: usize,
) -> Option<(f64, f64)> {
    let corrected_by = explanation.hypothesis().figures.get(&subject)?;
    let mut predict = explanation
        .candidate()
        .at_points(layout, &explanation.fit.parameters);
    let (mut sum, mut total_weight) = (0.0, 0.0);
    for group in explanation
        .known_groups()
        .filter(|group| group.bias() == 0.0)
    {
        for observation in group
            .kept
            .iter()
            .filter(|kept| layout.subject(kept.point()) == subject)
        {
            sum += group.weight(observation)
                * (observation.value - corrected_by - predict(observation.point()).value);
            total_weight += group.weight(observation);
        }
    }
    (total_weight > 0.0).then(|| (sum / total_weight, total_weight.recip()))
}

fn is_vouched_for<Q: Measured>(
    layout: &Layout<Q>,
    corrected: &Explanation<Q::X>,
    subject: usize,
    offset: f64,
) -> bool {
    let (mut readings, mut has_control, mut is_checked) = (0, false, false);
    let mut agreeing = BTreeSet::new();
    for group in corrected
        .sound_groups()
        .filter(|group| group.trust != Trust::Contradicted)
    {
        let (own, others): (Vec<&Observation>, Vec<_>) = group
            .kept
            .iter()
            .partition(|kept| layout.subject(kept.point()) == subject);
        let weight: f64 = own
            .iter()
            .map(|observation| group.weight(observation))
            .sum();
        readings += count_runs(own.into_iter());
        if offset.abs() * weight.sqrt() > SUSPECT_DEVIATIONS {
            let is_uncorrected = |other: &&Observation| {
                !corrected
                    .hypothesis()
                    .figures
                    .contains_key(&layout.subject(other.point()))
            };
            has_control |=
                count_runs(others.into_iter().filter(is_uncorrected)) >= FEWEST_WITNESSES;
            is_checked |= group.trust == Trust::Checked;
            agreeing.insert(layout.sources[group.key.source].0.key);
        }
    }
    let may_be_lag = layout.noise.is_timed && LAG.contains(&offset);
    readings >= FEWEST_READINGS
        && (has_control || (!may_be_lag && (is_checked || agreeing.len() > 1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::hypothesis::Candidate;
    use crate::fit::testing::{LEVELS, pool, pool_curve, rate_rows, torpor};

    fn factors(table: &str) -> Vec<f64> {
        let rows = torpor(table);
        let plain =
            Explanation::of_curve(&rows.layout, &rows.all, Candidate::Held(pool_curve())).unwrap();
        let corrected = with_wrong_figures(&rows.layout, &rows.all, plain);
        let offsets = corrected.hypothesis().figures.values();
        offsets
            .map(|offset| (1000.0 * offset.exp()).round() / 1000.0)
            .collect()
    }

    #[test]
    fn one_source_alone_corrects_no_figure_but_a_control_or_a_second_source_does() {
        let doubled = |level| 2.0 * pool(level);
        let alone = rate_rows(&[("a", &LEVELS, &doubled)]);
        assert_eq!(factors(&alone), [0.0; 0]);
        assert_eq!(
            factors(&format!("{alone}a,Rex,1,0.725\na,Raptor,1,0.3")),
            [2.0]
        );
        assert_eq!(
            factors(&rate_rows(&[
                ("a", &LEVELS, &doubled),
                ("b", &LEVELS, &doubled)
            ])),
            [2.0]
        );
    }

    #[test]
    fn two_sources_that_lag_alike_correct_nothing() {
        let slow = |level| 0.95 * pool(level);
        assert_eq!(
            factors(&rate_rows(&[("a", &LEVELS, &slow), ("b", &LEVELS, &slow)])),
            [0.0; 0]
        );
    }
}

//! A source whose rows come from two servers, and so fall into two clusters about a known curve.

use std::collections::BTreeMap;

use super::hypothesis::{Hypothesis, Split};
use super::noise::Status;
use super::observations::{Layout, Observation, count_runs};
use super::outliers::Screened;
use super::policy::{CLEAR_LEAD, FEWEST_READINGS, FEWEST_WITNESSES, PARAMETER_COST};
use super::quantities::Measured;
use super::sources::Explanation;
use crate::stats::two_means;

/// The explanation with each source split in two where that clearly gains; `None` if none does.
/// Its curve must be held, so that sources are independent.
pub(super) fn with_splits<Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    whole: &Explanation<Q::X>,
) -> Option<Explanation<Q::X>> {
    let mut troubled: BTreeMap<usize, Vec<Screened>> = BTreeMap::new();
    for row in whole.screen.apply(layout, sample) {
        let group = &whole.groups[row.group];
        if group.key.unknown_subject.is_none()
            && (group.status != Status::Sound || group.slips >= FEWEST_WITNESSES)
        {
            troubled.entry(group.key.source).or_default().push(row);
        }
    }
    let mut proposals: Vec<(usize, Split, f64)> = Vec::new();
    for (source, rows) in troubled {
        proposals.extend(propose(layout, &rows).map(|(split, cost)| (source, split, cost)));
    }
    let explain = |proposals: &[(usize, Split, f64)]| {
        let hypothesis = Hypothesis {
            splits: proposals
                .iter()
                .map(|&(source, split, _)| (source, split))
                .collect(),
            cost: whole.hypothesis().cost + proposals.iter().map(|(.., cost)| cost).sum::<f64>(),
            ..whole.hypothesis().clone()
        };
        (!proposals.is_empty()).then(|| Explanation::new(layout, sample, hypothesis).ok())?
    };

    let all_split = explain(&proposals)?;
    let proposed = proposals.len();
    let likelihood = |explanation: &Explanation<Q::X>, source| {
        explanation
            .group_of(source)
            .map_or(0.0, |group| group.log_likelihood)
    };
    proposals.retain(|&(source, _, cost)| {
        likelihood(&all_split, source) - likelihood(whole, source) > cost + CLEAR_LEAD
    });
    if proposals.len() == proposed {
        Some(all_split)
    } else {
        explain(&proposals)
    }
}

/// Two offsets for one source's rows, and what it costs to say which row has which.
fn propose<Q: Measured>(layout: &Layout<Q>, rows: &[Screened]) -> Option<(Split, f64)> {
    let residual = |row: &Screened| row.corrected - row.predicted;
    let data: Vec<(f64, f64)> = rows
        .iter()
        .map(|row| {
            (
                residual(row),
                layout.generous_deviation(row.observation).powi(2),
            )
        })
        .collect();
    let [low, high] = two_means(&data)?;
    let split = if low.abs() < high.abs() {
        Split {
            near: low,
            far: high,
        }
    } else {
        Split {
            near: high,
            far: low,
        }
    };
    let (far, near): (Vec<&Screened>, Vec<&Screened>) =
        rows.iter().partition(|row| split.is_far(residual(row)));
    // Two rows among many are more likely two slips of one kind.
    let is_a_server = |cluster: &[&Screened]| {
        let runs = count_runs(cluster.iter().map(|row| row.observation));
        runs >= FEWEST_READINGS || (runs >= FEWEST_WITNESSES && 3 * cluster.len() >= rows.len())
    };
    if !is_a_server(&near) || !is_a_server(&far) {
        return None;
    }

    let abscissa = |row: &&Screened| layout.point(row.observation.point()).abscissa;
    let is_below = |lower: &[&Screened], upper: &[&Screened]| {
        lower.iter().map(abscissa).fold(0.0, f64::max)
            < upper.iter().map(abscissa).fold(f64::INFINITY, f64::min)
    };
    let all = rows.len() as f64;
    let labels = if is_below(&near, &far) || is_below(&far, &near) {
        all.ln()
    } else {
        [near.len(), far.len()]
            .map(|rows| rows as f64 * (all / rows as f64).ln())
            .iter()
            .sum()
    };
    Some((split, PARAMETER_COST + labels))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::hypothesis::Candidate;
    use crate::fit::testing::{LEVELS, pool, pool_curve, rate_rows, torpor};

    fn splits(multiple: &dyn Fn(f64) -> f64) -> Option<Split> {
        let rows = torpor(&rate_rows(&[("a", &LEVELS, multiple)]));
        let whole =
            Explanation::of_curve(&rows.layout, &rows.all, Candidate::Held(pool_curve())).unwrap();
        with_splits(&rows.layout, &rows.all, &whole).map(|split| split.hypothesis().splits[&0])
    }

    #[test]
    fn two_factors_are_a_split_and_one_factor_is_none() {
        let split = splits(&|level| pool(level) * if level > 70.0 { 0.5 } else { 1.0 }).unwrap();
        assert!(split.near.abs() < 1e-6 && (split.far.exp() - 0.5).abs() < 1e-6);
        assert!(splits(&|level| 0.5 * pool(level)).is_none());
    }
}

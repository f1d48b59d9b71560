//! The figures of single creatures and foods that an explanation supplies or corrects.

use std::collections::BTreeMap;

use super::observations::{Layout, Observation};
use super::policy::{FEWEST_WITNESSES, SMALLEST_OFFSET, SUSPECT_DEVIATIONS, UNSEEN_LAG};
use super::quantities::Measured;
use super::significant;
use super::sources::Explanation;
use super::wrong_figures::remaining_offset;
use crate::model::{Figure, FigureKind, Z_95};

/// A figure's offset from the one in force, or from 1 where there is none.
#[derive(Debug, Clone, Copy)]
pub(super) struct Offset {
    pub value: f64,
    variance: f64,
}

/// Those that are wrong in the game data, and those that it lacks and most sources agree on.
pub(super) fn figures<Q: Measured>(
    layout: &Layout<Q>,
    all: &[Observation],
    explanation: &Explanation<Q::X>,
) -> Vec<Figure> {
    let Some(kind) = Q::FIGURE else {
        return Vec::new();
    };
    let mut offsets = BTreeMap::new();
    for (&subject, &value) in &explanation.hypothesis().figures {
        let variance =
            remaining_offset(layout, explanation, subject).map_or(0.0, |(_, variance)| variance);
        offsets.insert(subject, Offset { value, variance });
    }
    for (subject, votes) in votes(layout, all, explanation) {
        offsets.extend(consensus(&votes).map(|offset| (subject, offset)));
    }
    if offsets.is_empty() {
        return Vec::new();
    }

    let mut rows = vec![0; layout.subjects.len()];
    for row in explanation
        .screen
        .apply(layout, all)
        .filter(|row| !row.is_slip)
    {
        rows[layout.subject(row.observation.point())] += 1;
    }
    let figure = |(index, offset): (usize, Offset)| {
        let subject = layout.subjects[index];
        let at = |offset: f64| {
            significant(
                subject.in_force.unwrap_or(1.0) * Q::factor(offset.clamp(-30.0, 30.0)),
                8,
            )
        };
        let reach = Z_95 * offset.variance.sqrt();
        let ends = [at(offset.value - reach), at(offset.value + reach)];
        let of_food = kind == FigureKind::FoodValue;
        Figure {
            game: layout.game,
            creature: (!of_food).then(|| subject.name.to_owned()),
            food: of_food.then(|| subject.name.to_owned()),
            figure: kind,
            value: at(offset.value),
            low: ends[0].min(ends[1]),
            high: ends[0].max(ends[1]),
            replaces: subject.game_data,
            rows: rows[index],
        }
    };
    offsets.into_iter().map(figure).collect()
}

/// What one source says of a figure that the game data lacks.
#[derive(Debug, Clone, Copy)]
pub(super) struct Vote {
    /// Less the source's own bias.
    pub offset: Offset,
    /// Whether the source has known creatures that show its bias.
    has_control: bool,
}

/// The votes on each subject that has no figure. Exact readings that differ within a source each have one.
pub(super) fn votes<Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    explanation: &Explanation<Q::X>,
) -> BTreeMap<usize, Vec<Vote>> {
    let mut dissent: BTreeMap<usize, f64> = BTreeMap::new();
    if !layout.noise.is_timed {
        let slips = explanation
            .screen
            .apply(layout, sample)
            .filter(|row| row.is_slip);
        dissent.extend(slips.map(|slip| (slip.group, slip.miss)));
    }
    let mut by_subject: BTreeMap<usize, Vec<Vote>> = BTreeMap::new();
    for (index, group) in explanation.groups.iter().enumerate() {
        let Some(subject) = group.key.unknown_subject else {
            continue;
        };
        let control = explanation
            .group_of(group.key.source)
            .filter(|known| known.runs() >= FEWEST_WITNESSES);
        let (bias, bias_variance) = match control {
            Some(control) if control.bias() != 0.0 => (control.bias(), control.offset_variance),
            None if layout.noise.is_timed => (0.0, UNSEEN_LAG.powi(2)),
            _ => (0.0, 0.0),
        };
        let vote = |miss: f64| Vote {
            offset: Offset {
                value: group.offset + miss - bias,
                variance: group.offset_variance + bias_variance,
            },
            has_control: control.is_some(),
        };
        let misses = [0.0].into_iter().chain(dissent.get(&index).copied());
        by_subject
            .entry(subject)
            .or_default()
            .extend(misses.map(vote));
    }
    by_subject
}

/// The weighted mean of the votes that agree with the median one, if those are most of them. Votes
/// with a control outrank those without.
pub(super) fn consensus(votes: &[Vote]) -> Option<Offset> {
    let any_has_control = votes.iter().any(|vote| vote.has_control);
    let counted = votes
        .iter()
        .filter(|vote| vote.has_control == any_has_control);
    let mut offsets: Vec<Offset> = counted.map(|vote| vote.offset).collect();
    offsets.sort_by(|a, b| a.value.total_cmp(&b.value));
    let (all, middle) = (offsets.len(), *offsets.get(offsets.len() / 2)?);
    offsets.retain(|offset| {
        let allowed = SUSPECT_DEVIATIONS * (offset.variance + middle.variance).sqrt();
        (offset.value - middle.value).abs() <= allowed.max(SMALLEST_OFFSET)
    });
    let weight: f64 = offsets.iter().map(|offset| offset.variance.recip()).sum();
    let sum: f64 = offsets
        .iter()
        .map(|offset| offset.value / offset.variance)
        .sum();
    (2 * offsets.len() > all).then_some(Offset {
        value: sum / weight,
        variance: weight.recip(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_that_disagree_are_never_averaged() {
        let agreed = |values: &[f64]| {
            let vote = |&value| Vote {
                offset: Offset {
                    value,
                    variance: 1.0 / 4096.0,
                },
                has_control: false,
            };
            consensus(&values.iter().map(vote).collect::<Vec<_>>()).map(|offset| offset.value)
        };
        assert_eq!(agreed(&[1.0, 2.0]), None);
        assert_eq!(agreed(&[1.0, 2.0, 1.03125]), Some(1.015625));
    }
}

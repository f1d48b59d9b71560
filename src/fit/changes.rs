//! Dates at which the rows change from one level or shape to another, by binary segmentation.
//!
//! A change point in the residuals proposes a date. It stands if fitting the two sides apart
//! clearly gains. Undated rows count with the earliest.

use std::borrow::Cow;

use jiff::civil::Date;

use super::candidates::{Candidates, KnownCurves};
use super::observations::{Layout, Observation, count_runs};
use super::outliers::Screened;
use super::policy::{CHANGE_DEPTH, CHANGE_LEAD, CLEAR_LEAD, FEWEST_READINGS, SMALLEST_CHANGE};
use super::quantities::Measured;
use super::selection::largest_difference;
use super::sources::Explanation;
use crate::stats::likeliest_change;

/// The variance that standardised residuals are taken to have at least.
const LEAST_VARIANCE: f64 = 0.3;

/// The observations between one change and the next.
pub(super) type Span<'o> = Cow<'o, [Observation]>;

/// The observations, cut at each change, the earliest first.
pub(super) fn spans<'o, Q: Measured>(
    layout: &Layout<Q>,
    all: &'o [Observation],
    known: &KnownCurves<Q::X>,
) -> Vec<Span<'o>> {
    let mut spans = Vec::new();
    if !all.is_empty() {
        segment(layout, Cow::Borrowed(all), known, CHANGE_DEPTH, &mut spans);
    }
    spans
}

fn segment<'o, Q: Measured>(
    layout: &Layout<Q>,
    span: Span<'o>,
    known: &KnownCurves<Q::X>,
    depth: usize,
    spans: &mut Vec<Span<'o>>,
) {
    let has_days = || first_and_last_day(&span).is_some_and(|(first, last)| first < last);
    let change = if depth > 0 && has_days() {
        first_day_after_change(layout, &layout.sample(&span), known)
    } else {
        None
    };
    match change {
        Some(day) => {
            for side in cut_at(&span, day) {
                segment(layout, Cow::Owned(side), known, depth - 1, spans);
            }
        }
        None => spans.push(span),
    }
}

pub(super) fn first_and_last_day(observations: &[Observation]) -> Option<(Date, Date)> {
    let days = observations
        .iter()
        .filter_map(|observation| observation.day);
    Some((days.clone().min()?, days.max()?))
}

fn cut_at(observations: &[Observation], day: Date) -> [Vec<Observation>; 2] {
    let (before, after) = observations
        .iter()
        .partition(|observation| observation.day < Some(day));
    [before, after]
}

fn first_day_after_change<Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    known: &KnownCurves<Q::X>,
) -> Option<Date> {
    if sample.len() < 2 * FEWEST_READINGS {
        return None;
    }
    let together = Candidates::fit_if_troubled(layout, sample, known)?;
    let (standing, best) = (&together.defence.whole, together.best_whole());
    let proposals = [
        propose(layout, sample, standing, |row| {
            row.corrected - row.predicted
        }),
        propose(layout, sample, standing, |row| row.miss),
        propose(layout, sample, best, |row| row.miss),
    ];
    let mut days: Vec<Date> = proposals.into_iter().flatten().collect();
    days.sort_unstable();
    days.dedup();
    let scored = days
        .into_iter()
        .filter_map(|day| Some((day, score_apart(layout, sample, known, day)?)));
    let (day, score) = scored.max_by(|a, b| a.1.total_cmp(&b.1))?;
    (score - best.score > CHANGE_LEAD + (sample.len() as f64).ln()).then_some(day)
}

/// The first day after the likeliest change in some residual.
fn propose<Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    explanation: &Explanation<Q::X>,
    residual: fn(&Screened) -> f64,
) -> Option<Date> {
    // asinh leaves a sound row's residual as it is, and tames a slip's.
    let dated = |row: Screened| {
        Some((
            row.observation.day?,
            (residual(&row) / layout.generous_deviation(row.observation)).asinh(),
        ))
    };
    let mut rows: Vec<(Date, f64)> = explanation
        .screen
        .apply(layout, sample)
        .filter_map(dated)
        .collect();
    rows.sort_by_key(|&(day, _)| day);
    let (days, series): (Vec<Date>, Vec<f64>) = rows.into_iter().unzip();
    let allowed = |at: usize| at.min(days.len() - at) >= FEWEST_READINGS && days[at - 1] < days[at];
    let change = likeliest_change(&series, LEAST_VARIANCE, allowed)?;
    (change.gain > CLEAR_LEAD).then(|| days[change.first_after])
}

/// The two sides' scores together, if each has enough rows and they differ in more than their noise.
fn score_apart<Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    known: &KnownCurves<Q::X>,
    day: Date,
) -> Option<f64> {
    let fit = |side: Vec<Observation>| {
        (count_runs(side.iter()) >= FEWEST_READINGS)
            .then(|| Candidates::fit_if_troubled(layout, &side, known))?
    };
    let [before, after] = cut_at(sample, day).map(fit);
    let (before, after) = (before?, after?);
    let (before, after) = (before.best_whole(), after.best_whole());
    let curves_differ =
        largest_difference(layout, sample, &before.curve(), &after.curve()) > SMALLEST_CHANGE;
    let figures_differ = !before
        .hypothesis()
        .figures
        .keys()
        .eq(after.hypothesis().figures.keys());
    let a_source_moved = before.known_groups().any(|earlier| {
        after
            .group_of(earlier.key.source)
            .is_some_and(|later| (later.bias() - earlier.bias()).abs() > SMALLEST_CHANGE)
    });
    (curves_differ || figures_differ || a_source_moved).then_some(before.score + after.score)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::testing::{LEVELS, pool, pool_curve, published, torpor};

    /// The number of rows in each span, where each of two sources reads a curve for eight days.
    fn span_sizes(sources: [(&str, &dyn Fn(f64) -> f64); 2]) -> Vec<usize> {
        let mut table = "source,date,creature,level,rate\n".to_owned();
        for (month, (source, multiple)) in (1..).zip(sources) {
            for (day, level) in (1..).zip(LEVELS) {
                table += &format!(
                    "{source},2026-{month}-{day},Direwolf,{level},{}\n",
                    0.5 * multiple(level)
                );
            }
        }
        let rows = torpor(&table);
        spans(&rows.layout, &rows.all, &KnownCurves::new(pool_curve(), []))
            .iter()
            .map(|span| span.len())
            .collect()
    }

    #[test]
    fn a_new_shape_or_a_sources_new_rate_is_a_change() {
        assert_eq!(span_sizes([("a", &published), ("b", &pool)]), [8, 8]);
        assert_eq!(
            span_sizes([("a", &pool), ("a", &|level| 0.5 * pool(level))]),
            [8, 8]
        );
    }

    #[test]
    fn a_later_source_with_a_rate_of_its_own_is_no_change() {
        assert_eq!(
            span_sizes([("a", &pool), ("b", &|level| 0.5 * pool(level))]),
            [16]
        );
    }
}

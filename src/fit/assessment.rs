//! The stages in order, for the rows of one game, quantity and origin.

use super::candidates::{Candidates, KnownCurves};
use super::changes::spans;
use super::comparison::{Cell, compare};
use super::figures::figures;
use super::hypothesis::Candidate;
use super::noise::{REACTION_SECONDS, Trust};
use super::observations::{Layout, Observation, Observations, count_runs};
use super::outcome::{ModelFit, Noise};
use super::plot_data::{Mark, marks};
use super::policy::{CLEAR_LEAD, FEWEST_READINGS, FEWEST_WITNESSES, NEAR_TIE};
use super::quantities::{Curved, Measured};
use super::selection::{Decision, Selection, has_unusual_scale, select};
use super::significant;
use super::sources::Explanation;
use crate::model::{Curve, Figure, Predictor};

/// What one origin's rows say of a curve. Where they change at a date, the latest decide.
pub(super) struct Assessment<X: 'static> {
    /// The curve that stood before the latest rows.
    pub standing: Curve<X>,
    pub decision: Decision,
    /// The curve that stands after them.
    pub curve: Curve<X>,
    /// Whether its parameters come from these rows.
    pub is_fitted: bool,
    /// Whether these rows chose it, or are enough to have overturned it.
    pub is_tested: bool,
    /// Other curves that they haven't ruled out.
    pub rivals: Vec<Curve<X>>,
    /// A known curve that they favour, though not enough to adopt it.
    pub challenger: Option<Curve<X>>,
    pub figures: Vec<Figure>,
    pub models: Vec<(ModelFit, Option<Curve<X>>)>,
    pub readings: usize,
    pub coverage: Coverage,
    pub noise: Noise,
    pub marks: Vec<Mark>,
}

/// Where the kept rows lie.
#[derive(Default)]
pub(super) struct Coverage {
    pub rows: usize,
    /// How many are of creatures whose figure was known.
    pub rows_compared: usize,
    /// The level and weight of those.
    pub levels: Vec<(f64, f64)>,
    /// The lowest reading among them.
    pub lowest: Option<f64>,
}

/// `None` if there are no rows.
pub(super) fn assess<Q: Curved>(
    observations: &Observations<Q>,
    known: &KnownCurves<Q::X>,
) -> Option<Assessment<Q::X>> {
    let layout = &observations.layout;
    let mut latest: Option<Assessment<Q::X>> = None;
    // A formula that is only on trial mustn't decide where the rows are cut.
    for span in spans(
        layout,
        &observations.all,
        &KnownCurves::new(known.standing, known.all()),
    ) {
        let standing = latest
            .as_ref()
            .map_or(known.standing, |earlier| earlier.curve);
        let Some(mut next) = assess_span(layout, &span, &known.led_by(standing)) else {
            continue;
        };
        // Rows that go back to the curve which stood before need only favour it.
        if next.challenger == Some(known.standing) {
            next = assess_span(layout, &span, known)?;
        }
        if let Some(earlier) = latest {
            next.inherit(earlier);
        }
        latest = Some(next);
    }
    latest
}

/// The figures that the latest rows give, for a quantity with no curve.
pub(super) fn assess_figures<Q: Measured>(observations: &Observations<Q>) -> Vec<Figure> {
    let (layout, known) = (
        &observations.layout,
        KnownCurves::new(Curve::published(), []),
    );
    let mut found = Vec::new();
    for span in spans(layout, &observations.all, &known) {
        if let Some(candidates) = Candidates::fit(layout, &layout.sample(&span), &known) {
            found = with_earlier(figures(layout, &span, candidates.defence.best()), found);
        }
    }
    found
}

/// Later figures, and the earlier ones that the game data lacks and the later rows don't give.
fn with_earlier(mut later: Vec<Figure>, mut earlier: Vec<Figure>) -> Vec<Figure> {
    earlier
        .retain(|old| old.replaces.is_none() && later.iter().all(|new| new.owner() != old.owner()));
    later.extend(earlier);
    later
}

fn assess_span<Q: Curved>(
    layout: &Layout<Q>,
    span: &[Observation],
    known: &KnownCurves<Q::X>,
) -> Option<Assessment<Q::X>> {
    let sample = layout.sample(span);
    let candidates = Candidates::fit(layout, &sample, known)?;
    let selection = select(layout, &sample, &candidates);
    let (adopted, leader) = (selection.adopted, selection.leader());
    let comparison = compare(layout, span, &sample, &candidates, leader);
    let from_all_rows = |name: &str| {
        comparison
            .models
            .iter()
            .find(|(model, _)| model.name == name)
            .and_then(|(_, curve)| *curve)
    };

    let is_fitted = matches!(adopted.candidate(), Candidate::Free(_));
    let curve = from_all_rows(adopted.name())
        .filter(|_| is_fitted)
        .unwrap_or(adopted.curve());
    let rivals = unrefuted(&candidates, adopted)
        .into_iter()
        .filter_map(from_all_rows)
        .collect();
    Some(Assessment {
        standing: known.standing,
        decision: selection.decision,
        curve,
        is_fitted,
        is_tested: is_tested(layout, &candidates, &selection),
        rivals,
        challenger: selection
            .favoured
            .filter(|rival| rival.fit.parameters.is_empty())
            .map(Explanation::curve),
        figures: figures(layout, span, adopted),
        readings: count_runs(span.iter()),
        coverage: coverage(layout, leader, &comparison.cells),
        noise: typical_noise(leader),
        marks: marks(layout, &sample, leader, &curve),
        models: comparison.models,
    })
}

impl<X> Assessment<X> {
    fn inherit(&mut self, earlier: Self) {
        if self.curve == earlier.curve {
            self.is_fitted |= earlier.is_fitted;
            self.is_tested |= earlier.is_tested;
            self.rivals = earlier.rivals;
        }
        self.marks
            .extend(earlier.marks.into_iter().map(|mark| Mark {
                is_superseded: true,
                ..mark
            }));
        self.figures = with_earlier(std::mem::take(&mut self.figures), earlier.figures);
    }
}

/// Whether the rows chose the adopted curve, or sound sources bear it out at more than one place.
fn is_tested<Q: Measured>(
    layout: &Layout<Q>,
    candidates: &Candidates<Q::X>,
    selection: &Selection<Q::X>,
) -> bool {
    let adopted = selection.adopted;
    let sound = adopted.sound_groups().flat_map(|group| &group.kept);
    let is_borne_out =
        layout.has_spread(sound.clone()) && adopted.explains_rows() && selection.favoured.is_none();
    let published = candidates.of_formula(&Q::X::formulas()[0]);
    match selection.decision {
        Decision::Replaced { .. } => true,
        _ if adopted.curve().is_published() => is_borne_out && count_runs(sound) >= FEWEST_READINGS,
        _ => {
            let beats_published =
                published.is_ok_and(|published| adopted.score > published.score + CLEAR_LEAD);
            is_borne_out && beats_published && count_runs(sound) >= FEWEST_WITNESSES
        }
    }
}

/// The formulas whose intervals the calculator's range must span: any that nearly ties, and the one
/// that a curve with no free parameter belongs to.
fn unrefuted<X: Predictor + Send + Sync>(
    candidates: &Candidates<X>,
    adopted: &Explanation<X>,
) -> Vec<&'static str> {
    match adopted.candidate() {
        Candidate::Free(_) => {
            let nearly_ties = |rival: &&Explanation<X>| {
                rival.name() != adopted.name()
                    && rival.score > adopted.score - NEAR_TIE
                    && !has_unusual_scale(rival)
            };
            let free = candidates
                .fitted_rivals()
                .filter(|rival| !rival.fit.parameters.is_empty());
            free.filter(nearly_ties).map(Explanation::name).collect()
        }
        _ if adopted.curve().is_published() => vec![&X::formulas()[1].name],
        _ => vec![adopted.name()],
    }
}

fn coverage<Q: Measured>(
    layout: &Layout<Q>,
    leader: &Explanation<Q::X>,
    cells: &[Cell],
) -> Coverage {
    let mut coverage = Coverage::default();
    for cell in cells {
        let (group, rows) = (&leader.groups[cell.datum.group], cell.plain.count);
        coverage.rows += rows as usize;
        if group.trust != Trust::Untied {
            coverage.rows_compared += rows as usize;
            coverage.levels.push((
                layout.point(cell.point).level,
                rows / group.state.variance(cell.datum.variance),
            ));
            coverage.lowest = Some(
                coverage
                    .lowest
                    .map_or(cell.plain.mean, |lowest| lowest.min(cell.plain.mean)),
            );
        }
    }
    coverage
}

/// The noise of each source's likeliest state, averaged over the rows.
fn typical_noise<X>(leader: &Explanation<X>) -> Noise {
    let rows: usize = leader.groups.iter().map(|group| group.kept.len()).sum();
    let mean = |of: fn(&super::sources::Group) -> f64| {
        let sum: f64 = leader
            .groups
            .iter()
            .map(|group| of(group) * group.kept.len() as f64)
            .sum();
        significant(sum / rows as f64, 3)
    };
    Noise {
        reaction_seconds: mean(|group| group.state.noise_factor * REACTION_SECONDS),
        lag: mean(|group| group.state.scatter),
    }
}

//! Stage 5: whether a rival replaces the standing curve.
//!
//! One source can show a curve's shape, but not its scale. So a rival must clearly beat every
//! ordinary mistake that would explain the rows under the standing curve.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use super::candidates::{Candidates, Defence};
use super::hypothesis::Candidate;
use super::noise::{Status, Trust};
use super::observations::{Layout, Observation};
use super::own_models::is_off_scale;
use super::policy::{
    CLEAR_LEAD, FEWEST_READINGS, MOST_LEFT_OUT, NEAR_TIE, SLIP_LOG_LIKELIHOOD, SMALLEST_DIFFERENCE,
};
use super::quantities::Measured;
use super::sources::{Explanation, free_readings};
use crate::model::{Curve, Predictor};

/// Why the standing curve stays, or doesn't. A `rival` is a model's name.
#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are as the variants describe them")]
pub enum Decision {
    /// There are no rows.
    NoRows,
    /// There are too few independent readings.
    TooFew { readings: usize },
    /// The rows are all at one level, or one amount of feeding.
    OnePlace,
    /// The rows determine no rival.
    NoRival,
    /// The best rival's `lead` in score isn't a clear one.
    NoClearLead { rival: &'static str, lead: f64 },
    /// The best rival predicts the same.
    SamePredictions { rival: &'static str },
    /// Two servers in one source explain the rows as well as the rival does.
    TwoServers { rival: &'static str },
    /// An unnoted rate explains the rows as well as the rival does.
    OnlyScale { rival: &'static str },
    /// No curve explains the rows.
    RowsDisagree,
    /// The rival has a better shape, and a scale that only one source vouches for.
    ScaleUnproven { rival: &'static str },
    /// The rival's lead rests on one run.
    OneRun { rival: &'static str },
    /// The rival is adopted.
    Replaced { rival: &'static str, lead: f64 },
}

/// A decision, with the explanations that it bears on.
pub(super) struct Selection<'c, X: 'static> {
    pub decision: Decision,
    /// The one whose curve the calculator is to use.
    pub adopted: &'c Explanation<X>,
    /// A rival that the rows favour, though not enough to adopt it.
    pub favoured: Option<&'c Explanation<X>>,
}

impl<'c, X> Selection<'c, X> {
    /// The explanation that sources and slips are judged by.
    pub fn leader(&self) -> &'c Explanation<X> {
        self.favoured.unwrap_or(self.adopted)
    }
}

pub(super) fn select<'c, Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    candidates: &'c Candidates<Q::X>,
) -> Selection<'c, Q::X> {
    let defender = candidates.defence.best();
    let stays = |decision, favoured| Selection {
        decision,
        adopted: defender,
        favoured,
    };
    // Near ties go to the rival with fewer parameters.
    let merit =
        |rival: &Explanation<Q::X>| rival.score - NEAR_TIE * rival.fit.parameters.len() as f64;
    let mut rivals: Vec<&Explanation<Q::X>> = candidates.fitted_rivals().collect();
    rivals.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let known_curve = rivals.iter().copied().find(|rival| {
        rival.fit.parameters.is_empty()
            && rival.score > defender.score + NEAR_TIE
            && rival.explains_rows()
    });
    if let Some(lack) = lack_of_rows(layout, sample) {
        return stays(lack, known_curve);
    }

    let trial = Trial {
        layout,
        sample,
        defence: &candidates.defence,
    };
    let mut refusal = None;
    for rival in rivals {
        let decision = trial.judge(rival);
        match decision {
            Decision::Replaced { .. } => {
                return Selection {
                    decision,
                    adopted: rival,
                    favoured: None,
                };
            }
            // Another formula may have the same shape without a scale of its own.
            Decision::ScaleUnproven { .. } => {
                _ = refusal.get_or_insert(stays(decision, Some(rival)))
            }
            _ => return refusal.unwrap_or(stays(decision, known_curve)),
        }
    }
    refusal.unwrap_or(stays(Decision::NoRival, None))
}

fn lack_of_rows<Q: Measured>(layout: &Layout<Q>, sample: &[Observation]) -> Option<Decision> {
    let readings = free_readings(layout, sample.iter());
    if readings < FEWEST_READINGS {
        return Some(Decision::TooFew { readings });
    }
    (!layout.has_spread(sample.iter())).then_some(Decision::OnePlace)
}

/// The standing curve's defence against one rival after another.
struct Trial<'t, 'a, Q: Measured> {
    layout: &'t Layout<'a, Q>,
    sample: &'t [Observation],
    defence: &'t Defence<Q::X>,
}

impl<Q: Measured> Trial<'_, '_, Q> {
    fn judge(&self, explanation: &Explanation<Q::X>) -> Decision {
        let (rival, standing) = (explanation.name(), self.defence.whole.curve());
        let lead = explanation.score - self.defence.whole.score;
        let leads = |other: f64| explanation.score - other > CLEAR_LEAD;
        if !explanation.explains_rows() && !self.defence.best().explains_rows() {
            return Decision::RowsDisagree;
        }
        if lead <= CLEAR_LEAD {
            return Decision::NoClearLead { rival, lead };
        }
        if largest_difference(self.layout, self.sample, &explanation.curve(), &standing)
            < SMALLEST_DIFFERENCE
        {
            return Decision::SamePredictions { rival };
        }
        if !leads(self.defence.best().score) {
            return Decision::TwoServers { rival };
        }

        let scale_is_proven = self.scale_is_vouched_for(explanation);
        let has_own_scale = has_unusual_scale(explanation);
        // Any other rival would turn one level's scale into a guess at all the rest.
        let scale_suffices =
            scale_is_proven && (has_own_scale || explanation.fit.parameters.is_empty());
        let rescaled = (!scale_suffices).then_some(Candidate::Rescaled(standing));
        let rescaled_lead = explanation.score - self.score_of(rescaled, self.sample);
        if rescaled_lead <= CLEAR_LEAD {
            return Decision::OnlyScale { rival };
        }
        if !explanation.explains_rows() {
            return Decision::RowsDisagree;
        }
        let least_lead = rescaled_lead.min(explanation.score - self.defence.best().score);
        if self
            .decisive_runs(least_lead)
            .into_iter()
            .any(|run| !self.leads_without(run, explanation, rescaled))
        {
            return Decision::OneRun { rival };
        }
        if has_own_scale && !scale_is_proven {
            return Decision::ScaleUnproven { rival };
        }
        Decision::Replaced { rival, lead }
    }

    fn score_of(&self, candidate: Option<Candidate<Q::X>>, sample: &[Observation]) -> f64 {
        let explanation = candidate
            .and_then(|candidate| Explanation::of_curve(self.layout, sample, candidate).ok());
        explanation.map_or(f64::NEG_INFINITY, |explanation| explanation.score)
    }

    /// Whether the rival clears two sources that the standing curve accuses, or one with checked rates.
    fn scale_is_vouched_for(&self, rival: &Explanation<Q::X>) -> bool {
        let is_accused = |source| {
            self.defence
                .whole
                .group_of(source)
                .is_some_and(|group| group.status != Status::Sound)
        };
        let cleared = rival
            .sound_groups()
            .filter(|group| group.trust != Trust::Contradicted && is_accused(group.key.source));
        let names: BTreeSet<u64> = cleared
            .clone()
            .map(|group| self.layout.sources[group.key.source].0.key)
            .collect();
        names.len() > 1
            || cleared
                .into_iter()
                .any(|group| group.trust == Trust::Checked)
    }

    /// The runs that may be worth all of `lead`. None is worth more than it costs to call it a slip.
    fn decisive_runs(&self, lead: f64) -> Vec<u64> {
        /// What a precise reading gains where its source's noise is lower than stated.
        const MARGIN: f64 = 2.0;
        let mut worths: BTreeMap<u64, f64> = BTreeMap::new();
        for observation in self.sample {
            let at_best = MARGIN - 0.5 * (TAU * observation.variance()).ln();
            *worths.entry(observation.run).or_default() += at_best - SLIP_LOG_LIKELIHOOD;
        }
        let mut runs: Vec<(u64, f64)> = worths
            .into_iter()
            .filter(|&(_, worth)| lead - worth <= NEAR_TIE)
            .collect();
        runs.sort_by(|a, b| b.1.total_cmp(&a.1));
        runs.into_iter()
            .take(MOST_LEFT_OUT)
            .map(|(run, _)| run)
            .collect()
    }

    fn leads_without(
        &self,
        run: u64,
        rival: &Explanation<Q::X>,
        rescaled: Option<Candidate<Q::X>>,
    ) -> bool {
        let rest: Vec<Observation> = self
            .sample
            .iter()
            .filter(|observation| observation.run != run)
            .copied()
            .collect();
        let Ok(rival) = Explanation::new(self.layout, &rest, rival.hypothesis().clone()) else {
            return false;
        };
        let defence = Defence::new(self.layout, &rest, self.defence.whole.curve());
        let defended = defence.map_or(f64::NEG_INFINITY, |defence| defence.best().score);
        rival.score - defended.max(self.score_of(rescaled, &rest)) > NEAR_TIE
    }
}

/// Whether a fit has moved a parameter that a server rate could have moved as well.
pub(super) fn has_unusual_scale<X: Predictor>(explanation: &Explanation<X>) -> bool {
    matches!(explanation.candidate(), Candidate::Free(_)) && is_off_scale(&explanation.curve())
}

/// How far two curves are apart among the readings, on the fitted scale.
pub(super) fn largest_difference<Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    a: &Curve<Q::X>,
    b: &Curve<Q::X>,
) -> f64 {
    let [mut a, mut b] = [a, b].map(|curve| Candidate::Held(*curve).at_points(layout, &[]));
    let differences = sample
        .iter()
        .map(|observation| a(observation.point()).value - b(observation.point()).value);
    differences.map(f64::abs).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::candidates::KnownCurves;
    use crate::fit::testing::{LEVELS, Simulated, pool, pool_curve, published, rate_rows, torpor};

    /// The decision's code, and the name of the curve that the calculator then uses.
    fn decide(sources: &[Simulated]) -> (&'static str, &'static str) {
        let rows = torpor(&rate_rows(sources));
        let candidates =
            Candidates::fit(&rows.layout, &rows.all, &KnownCurves::new(pool_curve(), [])).unwrap();
        let selection = select(&rows.layout, &rows.all, &candidates);
        (selection.decision.into(), selection.adopted.name())
    }

    #[test]
    fn one_source_shows_a_shape() {
        assert_eq!(
            decide(&[("a", &LEVELS, &published)]),
            ("replaced", "published")
        );
        assert_eq!(
            decide(&[("a", &LEVELS, &|level| 1.0 + 0.03 * level)]),
            ("replaced", "linear")
        );
    }

    #[test]
    fn one_source_shows_no_scale_even_when_it_shows_a_shape() {
        let high = [140.0, 145.0, 150.0];
        assert_eq!(decide(&[("a", &high, &published)]), ("only_scale", "pool"));
        assert_eq!(
            decide(&[("a", &LEVELS, &|level| 0.5 + 0.015 * level)]),
            ("replaced", "linear")
        );
    }

    #[test]
    fn two_sources_show_the_scale_of_a_known_curve() {
        let rex = |level| published(level) * 0.725 / 0.5;
        let table = rate_rows(&[
            ("a", &[140.0, 150.0], &published),
            ("b", &[135.0, 145.0], &rex),
        ]);
        let rows = torpor(&table.replace("b,Direwolf", "b,Rex"));
        let candidates =
            Candidates::fit(&rows.layout, &rows.all, &KnownCurves::new(pool_curve(), [])).unwrap();
        assert_eq!(
            select(&rows.layout, &rows.all, &candidates).adopted.name(),
            "published"
        );
    }

    #[test]
    fn too_few_rows_or_rows_that_disagree_change_nothing() {
        assert_eq!(
            decide(&[("a", &[5.0, 150.0], &published)]),
            ("too_few", "pool")
        );
        let wild = |level: f64| pool(level) * (1.0 + 0.4 * level.sin());
        assert_eq!(decide(&[("a", &LEVELS, &wild)]), ("rows_disagree", "pool"));
    }
}

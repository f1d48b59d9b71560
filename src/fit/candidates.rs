//! Stage 4: the standing curve and every rival, each at its best.

use rayon::prelude::*;

use super::hypothesis::{Candidate, Hypothesis};
use super::observations::{Layout, Observation};
use super::outcome::Eligibility;
use super::own_models;
use super::policy::CLEAR_LEAD;
use super::quantities::Measured;
use super::sources::Explanation;
use super::two_servers::with_splits;
use super::wrong_figures::with_wrong_figures;
use crate::game::Game;
use crate::model::{Constants, Curve, Formula, OwnModel, Predictor};
use crate::stats::SolveError;

/// The curves that are known before the rows are seen.
pub(super) struct KnownCurves<X: 'static> {
    /// The one that stays unless the rows overturn it.
    pub standing: Curve<X>,
    /// Rivals with no free parameter, such as the other game's curve.
    others: Vec<Curve<X>>,
    /// The user's formulas, to fit beside the built-in ones.
    pub own_models: Vec<OwnModel>,
}

/// The standing curve's best explanations of a sample.
pub(super) struct Defence<X: 'static> {
    /// With each source as one server.
    pub whole: Explanation<X>,
    /// With some as two, if that is better.
    pub split: Option<Explanation<X>>,
}

pub(super) struct Rival<X: 'static> {
    pub candidate: Candidate<X>,
    pub explanation: Result<Explanation<X>, SolveError>,
    pub eligibility: Eligibility,
}

impl<X> Rival<X> {
    /// Its explanation, if that may bear on what is adopted.
    fn in_the_running(&self) -> Option<&Explanation<X>> {
        let may_be_adopted = matches!(self.eligibility, Eligibility::BuiltIn | Eligibility::Kept);
        self.explanation.as_ref().ok().filter(|_| may_be_adopted)
    }
}

pub(super) struct Candidates<X: 'static> {
    pub defence: Defence<X>,
    pub rivals: Vec<Rival<X>>,
}

impl<X: Predictor> KnownCurves<X> {
    /// The published curve is always among them.
    pub fn new(standing: Curve<X>, others: impl IntoIterator<Item = Curve<X>>) -> Self {
        let mut known = Self {
            standing,
            others: Vec::new(),
            own_models: Vec::new(),
        };
        for curve in [Curve::published()].into_iter().chain(others) {
            if curve != standing && !known.others.contains(&curve) {
                known.others.push(curve);
            }
        }
        known
    }

    /// The curve that the calculator uses for `game`, beside its rivals and the other game's.
    pub fn in_force<Q: Measured<X = X>>(constants: &Constants, game: Game) -> Self {
        let [own, asa, ase] =
            [game, Game::Asa, Game::Ase].map(|game| Q::in_force(constants.of(game)));
        Self::new(
            own.curve,
            [asa.curve, ase.curve].into_iter().chain(own.overruled()),
        )
    }

    /// The same curves, with `standing` in the lead.
    pub fn led_by(&self, standing: Curve<X>) -> Self {
        Self::new(standing, self.all()).with(&self.own_models)
    }

    /// The same, with those of `models` that are of this quantity.
    pub fn with(mut self, models: &[OwnModel]) -> Self {
        self.own_models = models
            .iter()
            .filter(|model| model.is_of::<X>())
            .cloned()
            .collect();
        self
    }

    pub fn all(&self) -> impl Iterator<Item = Curve<X>> {
        [self.standing]
            .into_iter()
            .chain(self.others.iter().copied())
    }
}

impl<X: Predictor> Defence<X> {
    /// `None` if the curve can't be evaluated at some reading.
    pub fn new<Q: Measured<X = X>>(
        layout: &Layout<Q>,
        sample: &[Observation],
        standing: Curve<X>,
    ) -> Option<Self> {
        let plain = Explanation::of_curve(layout, sample, Candidate::Held(standing)).ok()?;
        // Two servers can pass for some wrong figures, and one wrong figure for two servers.
        let split = with_splits(layout, sample, &plain);
        let whole = with_wrong_figures(layout, sample, plain);
        let split = split.filter(|split| split.score > whole.score + CLEAR_LEAD);
        Some(Self { whole, split })
    }

    pub fn best(&self) -> &Explanation<X> {
        self.split.as_ref().unwrap_or(&self.whole)
    }
}

impl<X: Predictor + Send + Sync> Candidates<X> {
    pub fn fit<Q: Measured<X = X>>(
        layout: &Layout<Q>,
        sample: &[Observation],
        known: &KnownCurves<X>,
    ) -> Option<Self> {
        let (defence, rivals) = rayon::join(
            || Defence::new(layout, sample, known.standing),
            || rivals(layout, sample, known),
        );
        Some(Self {
            defence: defence?,
            rivals,
        })
    }

    /// The same, but with no rivals where the standing curve leaves nothing to explain.
    pub fn fit_if_troubled<Q: Measured<X = X>>(
        layout: &Layout<Q>,
        sample: &[Observation],
        known: &KnownCurves<X>,
    ) -> Option<Self> {
        let defence = Defence::new(layout, sample, known.standing)?;
        let is_settled =
            defence.whole.is_untroubled() && defence.whole.hypothesis().figures.is_empty();
        let rivals = if is_settled {
            Vec::new()
        } else {
            rivals(layout, sample, known)
        };
        Some(Self { defence, rivals })
    }

    /// The built-in formulas, then the user's.
    pub fn formulas(&self) -> Vec<&'static Formula> {
        let free = self
            .rivals
            .iter()
            .filter(|rival| matches!(rival.candidate, Candidate::Free(_)));
        let own = free
            .map(|rival| rival.candidate.formula())
            .filter(|formula| formula.is_own);
        X::formulas().iter().chain(own).collect()
    }

    pub fn eligibility_of(&self, formula: &Formula) -> Eligibility {
        let is_own = |rival: &&Rival<X>| matches!(rival.candidate, Candidate::Free(start) if start.name() == formula.name);
        self.rivals
            .iter()
            .find(is_own)
            .map_or(Eligibility::BuiltIn, |rival| rival.eligibility)
    }

    /// The rivals that could be fitted, and may be adopted.
    pub fn fitted_rivals(&self) -> impl Iterator<Item = &Explanation<X>> {
        self.rivals.iter().filter_map(Rival::in_the_running)
    }

    /// One formula's own fit. For `published`, that may be the standing curve's.
    pub fn of_formula(&self, formula: &Formula) -> Result<&Explanation<X>, SolveError> {
        let is_own = |candidate: Candidate<X>| {
            candidate.formula().name == formula.name
                && candidate.start().len() == formula.parameters.len()
        };
        match self.rivals.iter().find(|rival| is_own(rival.candidate)) {
            Some(rival) => rival.explanation.as_ref().map_err(|error| *error),
            None if is_own(self.defence.whole.candidate()) => Ok(&self.defence.whole),
            None => Err(SolveError::NoConvergence),
        }
    }

    /// The highest-scoring explanation with each source as one server.
    pub fn best_whole(&self) -> &Explanation<X> {
        let better = |best, rival| if is_better(rival, best) { rival } else { best };
        self.fitted_rivals().fold(&self.defence.whole, better)
    }
}

fn is_better<X>(a: &Explanation<X>, b: &Explanation<X>) -> bool {
    a.score > b.score
}

/// Every other known curve, every built-in formula that has parameters, and the user's formulas.
fn rivals<Q: Measured>(
    layout: &Layout<Q>,
    sample: &[Observation],
    known: &KnownCurves<Q::X>,
) -> Vec<Rival<Q::X>> {
    let held = known.others.iter().copied().map(Candidate::Held);
    let free = Q::X::formulas()
        .iter()
        .filter(|formula| !formula.parameters.is_empty())
        .map(Candidate::free);
    let own = known
        .own_models
        .iter()
        .map(|model| (own_models::candidate(model, layout, sample), Some(model)));
    let candidates: Vec<(Candidate<Q::X>, Option<&OwnModel>)> = held
        .chain(free)
        .map(|candidate| (candidate, None))
        .chain(own)
        .collect();
    let explain_all = |corrections: &Hypothesis<Q::X>| -> Vec<Rival<Q::X>> {
        let explain = |&(candidate, model): &(Candidate<Q::X>, Option<&OwnModel>)| {
            let explanation = Explanation::new(
                layout,
                sample,
                Hypothesis {
                    candidate,
                    ..corrections.clone()
                },
            );
            let fitted = || explanation.as_ref().ok().map(Explanation::curve);
            let eligibility = model.map_or(Eligibility::BuiltIn, |model| {
                own_models::eligibility(model, fitted())
            });
            Rival {
                candidate,
                explanation,
                eligibility,
            }
        };
        candidates.par_iter().map(explain).collect()
    };

    let mut rivals = explain_all(&Hypothesis::plain(Candidate::Held(known.standing)));
    let scores = rivals
        .iter()
        .enumerate()
        .filter_map(|(place, rival)| Some((place, rival.in_the_running()?.score)));
    let Some((best, _)) = scores.max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return rivals;
    };
    // Figures that the best rival finds to be wrong are corrected for them all.
    let mut rival = rivals.remove(best);
    rival.explanation = rival
        .explanation
        .map(|explanation| with_wrong_figures(layout, sample, explanation));
    if let Some(corrected) = rival
        .in_the_running()
        .filter(|best| !best.hypothesis().figures.is_empty())
    {
        return explain_all(corrected.hypothesis());
    }
    rivals.insert(best, rival);
    rivals
}

//! Setting players' readings against the `save` rows.
//!
//! Save rows are far more precise, but players' readings measure the very thing that the calculator
//! predicts. So the two are never pooled: where they disagree, the players' readings decide.

use super::choice::Choice;
use super::measured::{Candidate, Measured};
use super::study::{CLEAR_LEAD, FEWEST_READINGS, Fit, Study, score};
use crate::model::{Curve, Evidence};

/// Which rows decide, and what they say.
pub(super) struct Standing<'s, 'a, X: 'static> {
    pub deciding: &'s Study<'a, X>,
    pub choice: Choice,
    pub evidence: Evidence,
    /// How the two kinds of row stand with each other, where there are both.
    pub verdict: Option<String>,
    pub in_conflict: bool,
    /// The curve of readings that contradict the adopted one, and are too few to replace it.
    pub challenger: Option<Curve<X>>,
    /// The other kind's rows, with the fit that gives their creatures' figures.
    pub other: Option<(&'s Study<'a, X>, Fit)>,
}

impl<'s, 'a, X: Measured> Standing<'s, 'a, X> {
    /// `None` if there are no rows of either kind.
    pub fn of(save: Option<&'s Study<'a, X>>, player: Option<&'s Study<'a, X>>) -> Option<Self> {
        let alone = |deciding: &'s Study<'a, X>, evidence, other: Option<&'s Study<'a, X>>| {
            let choice = deciding.choose();
            let adopted = Candidate::held(deciding.curve(choice.model));
            let other = other.map(|other| (other, other.fit(&adopted, &other.free)));
            Self {
                deciding,
                evidence: if choice.tested {
                    evidence
                } else {
                    Evidence::None
                },
                choice,
                verdict: None,
                in_conflict: false,
                challenger: None,
                other,
            }
        };
        match (save, player) {
            (Some(save), Some(player)) if save.choose().tested => {
                Some(alone(save, Evidence::Save, Some(player)).tried_by(player))
            }
            (_, Some(player)) => Some(alone(player, Evidence::Player, save)),
            (save, None) => save.map(|save| alone(save, Evidence::Save, None)),
        }
    }

    /// Tries the save rows' curve against players' readings.
    fn tried_by(mut self, player: &'s Study<'a, X>) -> Self {
        let (save, saved_curve, own) = (
            self.deciding,
            self.deciding.curve(self.choice.model),
            player.choose(),
        );
        let (readings, spread) = (player.freedom(), player.has_spread());
        let saved_score = self
            .other
            .as_ref()
            .map_or(f64::NEG_INFINITY, |(_, fit)| score(fit));
        let (rival, lead) = (
            player.curve(player.best()),
            score(&player.fits[player.best()]) - saved_score,
        );
        let over_published = saved_score - score(&player.fits[0]);
        let enough = readings >= FEWEST_READINGS || (readings >= 2 && spread);
        let contradicted = enough && lead > CLEAR_LEAD && player.tells_apart(&rival, &saved_curve);

        // The save rows' curve, with every creature's figure free to fit the readings.
        let rescaled = contradicted.then(|| {
            player.fit(
                &Candidate::held(saved_curve),
                &vec![true; player.free.len()],
            )
        });
        let factor = rescaled
            .as_ref()
            .and_then(|fit| common_factor(player, &saved_curve, fit));
        let lone_creature = known_subjects(player).count() == 1 && readings >= FEWEST_READINGS;
        self.in_conflict = contradicted && !(lone_creature && factor.is_some());

        let count: usize = player.readings.iter().sum();
        let rows = format!(
            "{count} reading{} by players",
            if count == 1 { "" } else { "s" }
        );
        let curve = format!("the save rows' curve ({})", saved_curve.formula.name);
        let hint = factor.map(|factor| {
            format!(" They have that curve's shape at {factor:.2} times its size: is a server rate missing from them?")
        });
        let hint = hint.unwrap_or_default();
        self.verdict = Some(if contradicted && !self.in_conflict {
            self.other = rescaled.map(|fit| (player, fit));
            format!(
                "The {rows} are of one creature, and follow {curve} once its own figure is corrected. Measure a \
                 second species to confirm it."
            )
        } else if contradicted
            && (own.tested || (over_published < 0.0 && player.is_plausible(&player.fits[0])))
        {
            self.other = Some((save, save.fits[self.choice.model].clone()));
            let returns =
                format!("published is adopted: it matches the {rows}, and {curve} doesn't.");
            let choice = Choice {
                reason: if own.tested { own.reason } else { returns },
                ..own
            };
            (self.deciding, self.choice, self.evidence) = (player, choice, Evidence::Conflict);
            format!(
                "Conflict: {rows} contradict {curve}. They measure what the calculator predicts, so they decide.{hint}"
            )
        } else if contradicted {
            self.challenger = Some(rival);
            format!(
                "Conflict: {rows} contradict both {curve} and the published one, but can't fix a curve of their own. \
                 That takes {FEWEST_READINGS}, at more than one {}. Until then the calculator's ranges cover \
                 them.{hint}",
                X::SPREAD
            )
        } else if enough
            && spread
            && self
                .other
                .as_ref()
                .is_some_and(|(_, fit)| player.is_plausible(fit))
            && (over_published > CLEAR_LEAD || (saved_curve.is_published() && own.tested))
        {
            self.evidence = Evidence::Confirmed;
            format!("Confirmed: {rows} agree with {curve}.")
        } else {
            format!(
                "So far, {rows} can't settle whether {curve} holds in play. `tamefit suggest` says what would."
            )
        });
        self
    }
}

impl<X: Measured> Study<'_, X> {
    /// Whether a fit leaves no more scatter than honest readings have.
    fn is_plausible(&self, fit: &Fit) -> bool {
        fit.as_ref().is_ok_and(|fit| {
            fit.sizes
                .iter()
                .zip(self.sample.noise.most)
                .all(|(size, most)| *size <= most)
        })
    }
}

/// The subjects that have readings and keep the game data's figure.
fn known_subjects<X>(study: &Study<X>) -> impl Iterator<Item = usize> {
    (0..study.free.len()).filter(|&subject| !study.free[subject] && study.readings[subject] > 0)
}

/// The one factor by which the readings differ from the save rows' curve, if that explains them.
fn common_factor<X: Measured>(
    player: &Study<X>,
    saved_curve: &Curve<X>,
    rescaled: &Fit,
) -> Option<f64> {
    const ALIKE: f64 = 0.04;
    /// About what each freed figure has cost the score.
    const FIGURE_COST: f64 = 6.0;
    let fit = rescaled
        .as_ref()
        .ok()
        .filter(|_| player.has_spread() && player.is_plausible(rescaled))?;
    let offsets: Vec<f64> = known_subjects(player)
        .map(|subject| fit.state.offsets[subject])
        .collect();
    if score(rescaled) + FIGURE_COST * (offsets.len() as f64)
        < score(&player.fits[player.best()]) - CLEAR_LEAD
    {
        return None;
    }
    let mean = offsets.iter().sum::<f64>() / offsets.len() as f64;
    // For a single creature, a curve that starts from its figure and fits as well is the better explanation.
    let start = X::at_abscissa(1.0);
    let anchored = (0..player.fits.len())
        .filter(|&model| model == 0 || player.curve(model).at(&start) == saved_curve.at(&start));
    let beaten = offsets.len() == 1
        && anchored
            .into_iter()
            .any(|model| score(&player.fits[model]) > score(rescaled));
    (!beaten && offsets.iter().all(|offset| (offset - mean).abs() < ALIKE) && mean.is_finite())
        .then(|| mean.exp())
}

//! Setting players' readings against the `save` rows.
//!
//! Save rows are far more precise, but players' readings measure the very thing that the calculator
//! predicts. So the two are never pooled: where they disagree, the players' readings decide.

use super::choice::Choice;
use super::measured::{Candidate, Measured};
use super::study::{CLEAR_LEAD, FEWEST_READINGS, Fit, Study, score};
use crate::model::{Curve, Evidence};

/// Which rows decide, and what they say.
pub(super) struct Standing<'s, 'a, X> {
    pub deciding: &'s Study<'a, X>,
    pub choice: Choice,
    pub evidence: Evidence,
    /// How the two kinds of row stand with each other, where there are both.
    pub verdict: Option<String>,
    pub in_conflict: bool,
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
                evidence: if choice.tested { evidence } else { Evidence::None },
                choice,
                verdict: None,
                in_conflict: false,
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
        let (save, saved_curve) = (self.deciding, self.deciding.curve(self.choice.model));
        let (name, own, readings, spread) =
            (saved_curve.formula.name, player.choose(), player.freedom(), player.has_spread());
        let saved_score = self.other.as_ref().map_or(f64::NEG_INFINITY, |(_, fit)| score(fit));
        let rival = if spread { player.best() } else { 0 };
        let (lead, over_published) = (score(&player.fits[rival]) - saved_score, saved_score - score(&player.fits[0]));
        let enough = readings >= FEWEST_READINGS || (readings >= 2 && spread);
        let contradicted = enough && lead > CLEAR_LEAD && player.tells_apart(&player.curve(rival), &saved_curve);
        let rows = format!("{readings} reading{} by players", if readings == 1 { "" } else { "s" });

        let stale_figure = contradicted.then(|| one_stale_figure(player, &saved_curve)).flatten();
        let in_conflict = contradicted && stale_figure.is_none();
        let verdict = if let Some(fit) = stale_figure {
            self.other = Some((player, fit));
            format!(
                "The {rows} are of one creature, and follow the save rows' curve once its own figure is corrected. Time a second species to confirm the curve."
            )
        } else if contradicted && (own.tested || over_published < 0.0) {
            let figures = save.fits[self.choice.model].clone();
            self = Self {
                deciding: player,
                choice: own,
                evidence: Evidence::Conflict,
                verdict: None,
                in_conflict: false,
                other: Some((save, figures)),
            };
            format!(
                "Conflict: {rows} contradict the save rows' curve ({name}), by {lead:.1} in score. They measure what the calculator \
                 predicts, so they decide. If that surprises you, `tamefit check` looks for a server rate that explains them."
            )
        } else if contradicted {
            format!(
                "Conflict: {rows} contradict both the save rows' curve ({name}) and the published one. One more reading will let them decide."
            )
        } else if enough && spread && (over_published > CLEAR_LEAD || (saved_curve.is_published() && own.tested)) {
            self.evidence = Evidence::Confirmed;
            format!("Confirmed: {rows} agree with the save rows' curve ({name}).")
        } else {
            format!(
                "So far, {rows} can't settle whether the save rows' curve ({name}) holds in play. `tamefit suggest` says what would."
            )
        };
        Self { verdict: Some(verdict), in_conflict, ..self }
    }
}

/// Readings of a single creature can't tell its own figure from everyone's curve. If they have the
/// shape of the save rows' curve, this is their fit with that figure freed.
fn one_stale_figure<X: Measured>(player: &Study<X>, saved_curve: &Curve<X>) -> Option<Fit> {
    let readings = player.readings_by_subject();
    let known: Vec<usize> = (0..readings.len()).filter(|&s| !player.free[s] && readings[s] > 0).collect();
    let [only] = known[..] else { return None };
    let enough = readings[only] >= FEWEST_READINGS && player.spread(|subject| subject == only) > 1;
    let fit = enough.then(|| player.fit(&Candidate::held(*saved_curve), &vec![true; readings.len()]))?;
    // A curve that starts from the game data's figure, and fits nearly as well, is the better explanation.
    let starts_at_figure =
        |model: &usize| player.curve(*model).at(&X::at_abscissa(1.0)) == saved_curve.at(&X::at_abscissa(1.0));
    let to_beat = (0..player.fits.len())
        .filter(starts_at_figure)
        .map(|model| score(&player.fits[model]))
        .fold(f64::MIN, f64::max);
    (score(&fit) > to_beat.max(score(&player.fits[player.best()]) - 2.0 * CLEAR_LEAD)).then_some(fit)
}

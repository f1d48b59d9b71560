//! What the rows don't yet settle. `fit` and `suggest` both speak of these.

use super::{Decision, Outcome, Quantity};
use crate::game::Game;
use crate::model::Evidence;

/// Below this effectiveness, in percent, the models part enough to be told from each other.
pub(crate) const POOR_MEAL: f64 = 80.0;

/// A question that more measurements would settle.
#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Question {
    /// Whether the save rows' torpor curve holds in play.
    SaveCurveInPlay,
    /// Whether the published torpor curve is right.
    PublishedCurve,
    /// Whether the scale of this rival model is the game's or one server's.
    Scale(Quantity, &'static str),
    /// Which effectiveness model holds on a poor meal.
    PoorMeal,
    /// How much food kibble restores.
    KibbleValue,
}

impl Outcome {
    /// One game's open questions, the weightiest first.
    pub fn questions(&self, game: Game) -> Vec<Question> {
        let [torpor, effectiveness] =
            [Quantity::Torpor, Quantity::Effectiveness].map(|quantity| self.of(game, quantity));
        let mut questions = Vec::new();
        match torpor.evidence {
            Evidence::Save => questions.push(Question::SaveCurveInPlay),
            Evidence::None => questions.push(Question::PublishedCurve),
            Evidence::Player | Evidence::Confirmed | Evidence::Conflict => {}
        }
        for fit in [torpor, effectiveness] {
            if let Decision::ScaleUnproven { rival } = fit.decision {
                questions.push(Question::Scale(fit.quantity, rival));
            }
        }
        if effectiveness.lowest.is_none_or(|lowest| lowest > POOR_MEAL) {
            questions.push(Question::PoorMeal);
        }
        if !self
            .constants
            .figures
            .iter()
            .any(|figure| figure.game == game && figure.food.is_some())
        {
            questions.push(Question::KibbleValue);
        }
        questions
    }
}

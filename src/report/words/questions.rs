//! What would settle each open question.

use crate::fit::{POOR_MEAL, Question};
use crate::game::Game;

pub fn question(question: Question, game: Game) -> String {
    match question {
        Question::SaveCurveInPlay => format!(
            "{game}'s torpor curve comes from save files of tamed creatures. Time one wild species at a low and a high \
             level to confirm it; overturning it takes two readings at each."
        ),
        Question::PublishedCurve => format!(
            "Too few readings test {game}'s torpor curve. Time one wild species twice at a low level and twice at a high \
             one, and the next fit will keep it or replace it."
        ),
        Question::Scale(quantity, rival) => format!(
            "The {rival} model of {game} {quantity} needs proof that the server's rates were as stated. Log with \
             --settings, set rates_checked, or add rows from a second server."
        ),
        Question::PoorMeal => format!(
            "Tame something in {game} on raw meat or berries, and log its effectiveness: no reading is below {POOR_MEAL}%, \
             which is where the effectiveness models part."
        ),
        Question::KibbleValue => {
            "Time three kibble tames without starving, and log their seconds with --settings: sources disagree on \
             kibble's food value."
                .to_owned()
        }
    }
}

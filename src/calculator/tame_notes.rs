//! What a player should know beside a creature's plans.

use super::{Assumption, Calculator, Note, Plan, Present, Tame};
use crate::game::{Creature, Method, Rules};
use crate::model::{Evidence, FigureKind, ServerRate};

impl Calculator<'_> {
    pub(super) fn tame_notes(
        &self,
        tame: &Tame,
        creature: &Creature,
        present: Present,
    ) -> Vec<Note> {
        let mut notes = how_it_is_tamed(tame, creature);
        let mut rates = Vec::new();
        if let Some(best) = tame.plans.first() {
            notes.extend(creature.doubt.clone().map(Note::Doubt));
            notes.extend(self.feeding_notes(creature, best, present));
            rates.extend([ServerRate::TamingSpeed, ServerRate::FoodDrain]);
        }
        if tame.is_knocked_out {
            notes.extend(self.drain_notes(creature, tame.level));
            notes.extend(tame.rival.map(Note::RivalCurve));
            rates.push(ServerRate::TorporDrain);
        }
        notes.extend(self.rates_note(&rates));
        notes
    }

    fn feeding_notes(&self, creature: &Creature, best: &Plan, present: Present) -> Vec<Note> {
        let mut notes = Vec::new();
        if best.assumed {
            notes.push(Note::FoodValuesAssumed);
        }
        notes.extend(
            best.reason
                .clone()
                .filter(|note| *note != Note::DrainUnknown),
        );
        notes.extend(self.figure_note(FigureKind::FoodRate, &creature.name, creature.food_rate));
        notes.extend(self.figure_note(
            FigureKind::Ineffectiveness,
            &creature.name,
            Some(creature.ineffectiveness),
        ));
        if self.constants.of(self.game).effectiveness.support.evidence == Evidence::Conflict {
            notes.push(Note::SavesOverruled("effectiveness"));
        }
        for food in creature.everyday_foods() {
            notes.extend(self.figure_note(
                FigureKind::FoodValue,
                food.family(),
                Some(food.food_value),
            ));
        }
        let eaten = best
            .foods
            .iter()
            .filter_map(|eaten| creature.find_food(&eaten.name).ok());
        let unconfirmed = eaten.filter(|food| food.unconfirmed);
        notes
            .extend(unconfirmed.map(|food| Note::Unconfirmed(Assumption::Food(food.name.clone()))));
        match best.method {
            Method::Knockout if present.food.is_some() && present.max_food.is_none() => {
                notes.push(Note::MaxFoodAssumed)
            }
            Method::Knockout => {}
            Method::Passive => {
                if present.torpor.or(present.food).is_some() {
                    notes.push(Note::PresentIgnored);
                }
                if self.rates.passive_interval.get() != 1.0 && best.seconds.is_some() {
                    notes.push(Note::Unconfirmed(Assumption::PassiveInterval));
                }
            }
        }
        notes
    }
}

/// How, and with what, where the plans don't show that.
fn how_it_is_tamed(tame: &Tame, creature: &Creature) -> Vec<Note> {
    let mut notes = Vec::new();
    if creature.rules != Rules::Own {
        notes.extend(creature.note.clone().map(Note::Unusual));
    }
    if tame.plans.is_empty() {
        notes.extend(tame.reason.clone());
    }
    let mut unplanned = creature.reported_foods();
    unplanned.retain(|food| tame.plans.is_empty() || creature.find_food(food).is_err());
    if !unplanned.is_empty() && tame.meal.is_empty() {
        notes.push(Note::Eats(unplanned));
    }
    notes
}

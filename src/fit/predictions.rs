//! The calculator, run on what a row states.

use crate::calculator::{Calculator, KnockoutInput, Meal};
use crate::measurement::{Feeding, Hits, Row};
use crate::model::{Constants, Intake};

/// A stored x is taken as so many small feeds.
pub(super) const UNCOUNTED_FEEDS: u64 = 1_000_000;

impl<'a> Row<'a, Feeding> {
    /// The calculator for this row's game and server.
    pub(crate) fn calculator<'c>(&self, constants: &'c Constants) -> Calculator<'c> {
        Calculator {
            game: self.game,
            constants,
            rates: self.reading.rates,
        }
    }

    /// What the creature ate, with the calculator filling in a count that wasn't noted.
    pub(crate) fn meal(&self, calculator: &Calculator) -> Meal<'a> {
        let Feeding {
            level,
            meal,
            method,
            elixir,
            ..
        } = &self.reading;
        let meal = calculator.meal(self.creature, *level, meal, *method, *elixir);
        meal.expect("a row's meal was checked when it was read")
    }

    /// The x that the game stored, as very many small items, since their number isn't known.
    pub(crate) fn stored_intake(&self) -> Option<Intake> {
        self.reading
            .ineffectiveness_sum
            .map(|x| Intake::of_sum(x, UNCOUNTED_FEEDS))
    }

    /// In percent, from its stored x or else its meal.
    pub(crate) fn predicted_effectiveness(&self, calculator: &Calculator) -> f64 {
        match self.stored_intake() {
            Some(intake) => calculator.effectiveness_after(&intake),
            None => calculator.effectiveness(self.creature, &self.meal(calculator)),
        }
    }

    /// How many items of its meal tame the creature, with more of the last food if they fall short.
    pub(crate) fn items_needed(&self, calculator: &Calculator) -> u64 {
        let mut meal = self.meal(calculator);
        meal.stop_when_tame();
        let missing = meal.courses.last().map_or(0, |last| {
            meal.feeds_short(last.affinity)
                .saturating_mul(last.food.stack.into())
        });
        meal.items().saturating_add(missing)
    }
}

impl Row<'_, Hits> {
    /// `None` if the calculator says that it never drops.
    pub(crate) fn predicted_hits(&self, constants: &Constants) -> Option<u64> {
        let hits = &self.reading;
        let input = KnockoutInput {
            weapon: Some(hits.weapon),
            ammunition: None,
            weapon_damage: hits.weapon_damage,
            melee_damage: hits.melee_damage,
            zone: hits.zone.clone(),
            interval: hits.interval,
        };
        let calculator = Calculator {
            game: self.game,
            constants,
            rates: hits.rates,
        };
        calculator
            .hits(self.creature, hits.level, hits.weapon, &input)
            .ok()?
            .hits
    }
}

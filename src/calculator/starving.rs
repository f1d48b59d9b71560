//! A tame in progress: what is left, from the torpor and food that the creature has now.

use serde::Serialize;

use super::{Drain, PerNarcotic, narcotics};
use crate::error::{Error, Result};
use crate::game::{Amount, Creature};

/// What a knocked-out creature's inventory shows now, before it has been fed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Present {
    /// Its torpor; the maximum if `None`.
    pub torpor: Option<Amount>,
    /// Its food.
    pub food: Option<Amount>,
    /// Its maximum food.
    pub max_food: Option<Amount>,
}

/// What is left of a starve tame, from the creature's present state.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Remaining {
    /// Seconds until it is hungry enough for the whole meal, or has no food left.
    pub starve_seconds: f64,
    /// Seconds until it is tame.
    pub seconds: f64,
    /// The doses that keep it down until then, at the fastest likely drain.
    pub narcotics: Option<PerNarcotic<u64>>,
}

impl Present {
    pub(super) fn validate(&self, creature: &Creature, max_torpor: f64) -> Result<()> {
        if let Some(torpor) = self
            .torpor
            .filter(|torpor| torpor.get() > max_torpor + Creature::DISPLAY_STEP)
        {
            let cause = format!(
                "torpor {torpor} is above this {}'s maximum of {max_torpor:.1}",
                creature.name
            );
            return Err(Error::new(cause, "Check the level and the reading"));
        }
        match self.food.zip(self.max_food) {
            Some((food, max)) if food > max => Err(Error::new(
                format!("food {food} is above its maximum of {max}"),
                "Check the two readings",
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn remaining(
        &self,
        meal: f64,
        hunger: f64,
        drain: Option<Drain>,
        max_torpor: f64,
    ) -> Option<Remaining> {
        let food = self.food.or(self.max_food).map(Amount::get);
        let lost = self
            .max_food
            .zip(food)
            .map_or(0.0, |(max, food)| max.get() - food);
        let to_lose = (meal - lost).max(0.0);
        let (seconds, torpor) = (
            to_lose / hunger,
            self.torpor.map_or(max_torpor, Amount::get),
        );
        (*self != Self::default()).then(|| Remaining {
            starve_seconds: food.map_or(to_lose, |food| to_lose.min(food)) / hunger,
            seconds,
            narcotics: drain.map(|drain| narcotics::least(drain.fastest(), seconds, torpor)),
        })
    }
}

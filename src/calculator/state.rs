//! A tame in progress: the torpor and food that the creature has now.

use crate::error::{Error, ErrorKind, Result};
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

impl Present {
    pub(super) fn validate(&self, creature: &Creature, max_torpor: f64) -> Result<()> {
        let refuse = |cause: String, remedy: &str| {
            Err(Error::new(cause, remedy).of_kind(ErrorKind::Impossible))
        };
        match (self.torpor, self.food.zip(self.max_food)) {
            (Some(torpor), _) if torpor.get() > max_torpor + Creature::DISPLAY_STEP => refuse(
                format!(
                    "torpor {torpor} is above this {}'s maximum of {max_torpor:.1}",
                    creature.name
                ),
                "Check the level and the reading",
            ),
            (_, Some((food, max))) if food > max => refuse(
                format!("food {food} is above its maximum of {max}"),
                "Check the two readings",
            ),
            _ => Ok(()),
        }
    }

    pub(super) fn torpor_of(&self, max_torpor: f64) -> f64 {
        self.torpor
            .map_or(max_torpor, |torpor| torpor.get().min(max_torpor))
    }

    /// The food that it has lost already.
    pub(super) fn food_lost(&self) -> f64 {
        self.max_food
            .zip(self.food)
            .map_or(0.0, |(max, food)| max.get() - food.get())
    }

    /// The food that it has, if either figure was given.
    pub(super) fn food_left(&self) -> Option<f64> {
        self.food.or(self.max_food).map(Amount::get)
    }
}

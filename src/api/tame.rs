//! Asking for taming plans.

use serde::Deserialize;

use super::{Response, Session};
use crate::calculator::{Note, Present, Tame, TameInput};
use crate::error::Result;
use crate::game::{Amount, Level, Method, Portion};

/// How to tame a creature.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TameRequest {
    /// Its name or short form.
    pub creature: String,
    /// Its wild level.
    pub level: Level,
    /// The parts of one meal, such as `Raw Meat:20`. With none, each food gets a plan.
    #[serde(default)]
    pub food: Vec<String>,
    /// The creature whose diet it borrows.
    pub diet: Option<String>,
    /// The method; without it, every one that the creature has.
    pub method: Option<Method>,
    /// Whether a Sanguine Elixir is used.
    #[serde(default)]
    pub elixir: bool,
    /// Whether it has the lowest tier of the Frenetic trait.
    #[serde(default)]
    pub frenetic: bool,
    /// Whether to plan every kibble.
    #[serde(default)]
    pub all_foods: bool,
    /// Its torpor now.
    pub current_torpor: Option<Amount>,
    /// Its food now, before any feeding.
    pub current_food: Option<Amount>,
    /// Its maximum food.
    pub max_food: Option<Amount>,
}

impl Session {
    /// Plans a tame.
    pub fn tame(&self, request: &TameRequest) -> Result<Response<Tame>> {
        let mut creature = self.catalog.find(&request.creature)?.clone();
        let lender = request
            .diet
            .as_deref()
            .map(|name| self.catalog.find(name))
            .transpose()?;
        if let Some(lender) = lender {
            creature = creature.eating_like(lender)?;
        }
        let meals = request.food.iter().map(|meal| Portion::parse_meal(meal));
        let input = TameInput {
            meal: meals.collect::<Result<Vec<_>>>()?.concat(),
            method: request.method,
            elixir: request.elixir,
            all_foods: request.all_foods,
            present: Present {
                torpor: request.current_torpor,
                food: request.current_food,
                max_food: request.max_food,
            },
        };
        let mut tame =
            self.calculator(&creature, request.frenetic)?
                .tame(&creature, request.level, &input)?;
        // A trait is no rate of the server's.
        tame.rates = self.settings.rates();
        if let Some(lender) = lender {
            for note in tame
                .notes
                .iter_mut()
                .filter(|note| **note == Note::FoodValuesAssumed)
            {
                *note = Note::DietBorrowed(lender.name.clone());
            }
        }
        tame.notes.splice(0..0, self.notes(request.frenetic));
        Ok(self.respond(tame))
    }
}

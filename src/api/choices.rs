//! Asking what there is to choose from.

use serde::{Deserialize, Serialize};

use super::Session;
use crate::game::{Creature, Narcotic, Weapon};

/// What has been chosen so far.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChoicesRequest {
    /// A creature, or the start of its name.
    pub creature: Option<String>,
}

/// The names that requests take.
#[derive(Debug, Clone, Serialize)]
pub struct Choices<'a> {
    /// Every tameable creature.
    pub creatures: Vec<&'a str>,
    /// What the chosen creature eats; empty if none is chosen.
    pub foods: Vec<&'a str>,
    /// Every weapon.
    pub weapons: Vec<&'a str>,
    /// Every narcotic.
    pub narcotics: Vec<&'a str>,
}

impl Session {
    /// Lists the names.
    pub fn choices(&self, request: &ChoicesRequest) -> Choices<'_> {
        let chosen = request
            .creature
            .iter()
            .filter_map(|typed| self.catalog.find(typed).ok());
        Choices {
            creatures: self
                .catalog
                .tameable()
                .map(|creature| &*creature.name)
                .collect(),
            foods: chosen
                .flat_map(Creature::everyday_foods)
                .map(|food| &*food.name)
                .collect(),
            weapons: Weapon::all().iter().map(|weapon| &*weapon.title).collect(),
            narcotics: Narcotic::all()
                .iter()
                .map(|narcotic| &*narcotic.name)
                .collect(),
        }
    }
}

//! The server rates that measurements can reveal.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::{Game, Rates};

/// A multiplier that moves all of a server's readings of some quantity together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ServerRate {
    /// On torpor drain.
    TorporDrain,
    /// On hunger.
    FoodDrain,
    /// On affinity.
    TamingSpeed,
    /// On players' damage.
    PlayerDamage,
}

/// A rate that some source's rows show and don't state.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct UnnotedRate {
    /// The game.
    pub game: Game,
    /// Which rate.
    pub rate: ServerRate,
    /// What it seems to be.
    pub value: f64,
}

impl ServerRate {
    /// Its column in a table.
    pub fn column(self) -> &'static str {
        match self {
            Self::TorporDrain => "torpor_drain",
            Self::FoodDrain => "food_drain",
            Self::TamingSpeed => "taming_speed",
            Self::PlayerDamage => "player_damage",
        }
    }

    /// Its value among `rates`.
    pub fn of(self, rates: &Rates) -> f64 {
        match self {
            Self::TorporDrain => rates.torpor_drain.get(),
            Self::FoodDrain => rates.food_drain.get(),
            Self::TamingSpeed => rates.taming_speed.get(),
            Self::PlayerDamage => rates.player_damage.get(),
        }
    }
}

impl fmt::Display for ServerRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.column().replace('_', " "))
    }
}

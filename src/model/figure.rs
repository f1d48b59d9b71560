//! A single game figure that measurements supply or correct.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::Game;

/// A figure of one creature or one food, as fitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The game that it holds in.
    pub game: Game,
    /// The creature that it belongs to, unless it is a food's.
    pub creature: Option<String>,
    /// The food that it belongs to, unless it is a creature's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub food: Option<String>,
    /// Which figure it is.
    pub figure: FigureKind,
    /// Its fitted value.
    pub value: f64,
    /// The low end of its 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// The game data's value, if it has one. The figure lapses when the game data changes.
    pub replaces: Option<f64>,
    /// How many rows it rests on.
    pub rows: usize,
}

/// The figures that measurements can supply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FigureKind {
    /// A creature's torpor drain per second at level 1.
    TorporRate,
    /// A creature's hunger per second.
    FoodRate,
    /// A creature's ineffectiveness.
    Ineffectiveness,
    /// The food that one item restores.
    FoodValue,
}

impl Figure {
    pub(super) fn is(&self, game: Game, kind: FigureKind, owner: &str) -> bool {
        self.game == game && self.figure == kind && self.owner() == owner
    }

    /// The name of the creature or food that it belongs to.
    pub fn owner(&self) -> &str {
        self.creature
            .as_deref()
            .or(self.food.as_deref())
            .unwrap_or_default()
    }
}

impl fmt::Display for FigureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TorporRate => "level-1 drain",
            Self::FoodRate => "hunger",
            Self::Ineffectiveness => "ineffectiveness",
            Self::FoodValue => "food value",
        })
    }
}

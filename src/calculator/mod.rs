//! The calculator: pure functions of the game's facts and a set of constants.
//!
//! Make a [`Calculator`], then ask it to [`tame`](Calculator::tame) or [`knock out`](Calculator::knockout)
//! a creature, or to run a [`timer`](Calculator::timer). [`damage`] needs no constants.

mod damage;
mod drain;
mod hand_feeding;
mod knockout;
mod meal;
mod narcotics;
mod note;
mod plan;
mod state;
mod tame;
mod tame_notes;
mod timer;
mod wild_points;

pub use damage::{Attacker, Damage, DamageInput, damage};
pub use drain::{Drain, Range, Rival};
pub use knockout::{Hits, Knockout, KnockoutInput};
pub use meal::{Course, Meal};
pub use narcotics::{Dosing, PerNarcotic};
pub use note::{Assumption, Bearing, Note};
pub use plan::{Eaten, Plan, Remaining, Shortfall, bonus_levels};
pub use state::Present;
pub use tame::{Tame, TameInput};
pub use timer::{Event, ObservedDrain, Timeline};

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Creature, Game, Rates};
use crate::model::{Constants, FigureKind};

/// One game, on one server, under one set of constants.
#[derive(Debug, Clone, Copy)]
pub struct Calculator<'a> {
    /// The game.
    pub game: Game,
    /// The curves and fitted figures to use.
    pub constants: &'a Constants,
    /// The server's rates.
    pub rates: Rates,
}

impl<'a> Calculator<'a> {
    /// A calculator for official rates.
    pub fn new(game: Game, constants: &'a Constants) -> Self {
        Self {
            game,
            constants,
            rates: Rates::default(),
        }
    }

    /// The same, for a creature with the lowest tier of the Frenetic trait.
    pub fn frenetic(mut self) -> Result<Self> {
        if self.game == Game::Ase {
            return Err(Error::new(
                "creatures in ASE have no traits",
                "Leave Frenetic out, or choose ASA",
            )
            .of_kind(ErrorKind::Impossible));
        }
        self.rates.torpor_drain = self.rates.torpor_drain.times(Creature::FRENETIC_DRAIN);
        Ok(self)
    }

    /// Food lost per second while knocked out, if that is known.
    pub fn hunger(&self, creature: &Creature) -> Option<f64> {
        Some(
            self.figure(FigureKind::FoodRate, &creature.name, creature.food_rate)?
                * self.rates.food_drain.get(),
        )
    }

    /// A figure as fitted, or else as the game data has it.
    fn figure(&self, kind: FigureKind, owner: &str, game_data: Option<f64>) -> Option<f64> {
        self.constants
            .figure(self.game, kind, owner, game_data)
            .map(|fitted| fitted.value)
            .or(game_data)
    }
}

/// How many whole steps reach `amount`, forgiving the rounding error of an exact fit.
fn steps_to_reach(amount: f64, step: f64) -> u64 {
    (amount / step * (1.0 - 1e-12)).ceil() as u64
}

//! The flags for the game and the server's rates.

use clap::Args;

use crate::game::{Game, Multiplier, Settings};

#[derive(Debug, Args)]
#[command(next_help_heading = "Game and server")]
pub struct RateArgs {
    /// asa (the default) or ase
    #[arg(long)]
    game: Option<Game>,
    /// TamingSpeedMultiplier
    #[arg(long, value_name = "RATE")]
    taming_speed: Option<Multiplier>,
    /// The multiplier on a wild creature's hunger
    #[arg(long, value_name = "RATE")]
    food_drain: Option<Multiplier>,
    /// WildDinoTorporDrainMultiplier
    #[arg(long, value_name = "RATE")]
    torpor_drain: Option<Multiplier>,
    /// PassiveTameIntervalMultiplier
    #[arg(long, value_name = "RATE")]
    passive_interval: Option<Multiplier>,
    /// PlayerDamageMultiplier
    #[arg(long, value_name = "RATE")]
    player_damage: Option<Multiplier>,
    /// DinoResistanceMultiplier
    #[arg(long, value_name = "RATE")]
    dino_resistance: Option<Multiplier>,
    /// Single-player settings are on
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    single_player: Option<bool>,
}

impl RateArgs {
    pub fn settings(&self) -> Settings {
        Settings {
            game: self.game,
            taming_speed: self.taming_speed,
            food_drain: self.food_drain,
            torpor_drain: self.torpor_drain,
            passive_interval: self.passive_interval,
            player_damage: self.player_damage,
            dino_resistance: self.dino_resistance,
            single_player: self.single_player,
        }
    }
}

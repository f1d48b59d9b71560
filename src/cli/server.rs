//! The flags for the game and the server's rates.

use std::path::PathBuf;

use clap::Args;

use super::output;
use crate::error::Result;
use crate::game::{Game, Multiplier, Settings};
use crate::workspace::read_server_files;

#[derive(Debug, Args)]
#[command(next_help_heading = "Game and server")]
pub struct Server {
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
    /// TamedDinoDamageMultiplier
    #[arg(long, value_name = "RATE")]
    tamed_damage: Option<Multiplier>,
    /// The multiplier on the health that each wild point adds
    #[arg(long, value_name = "RATE")]
    wild_health: Option<Multiplier>,
    /// The multiplier on the food that each wild point adds
    #[arg(long, value_name = "RATE")]
    wild_food: Option<Multiplier>,
    /// Speed takes wild points, in ASA
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    speed_leveling: Option<bool>,
    /// The server's GameUserSettings.ini, Game.ini or launch script; flags win over it
    #[arg(long, value_name = "FILE")]
    settings: Vec<PathBuf>,
}

impl Server {
    /// Whether the rates come from the server's own files.
    pub fn is_read_from_files(&self) -> bool {
        !self.settings.is_empty()
    }

    pub fn settings(&self) -> Result<Settings> {
        let files = read_server_files(&self.settings)?;
        output::warnings(&files.warnings);
        let flags = Settings {
            game: self.game,
            taming_speed: self.taming_speed,
            food_drain: self.food_drain,
            torpor_drain: self.torpor_drain,
            passive_interval: self.passive_interval,
            player_damage: self.player_damage,
            dino_resistance: self.dino_resistance,
            single_player: self.single_player,
            tamed_damage: self.tamed_damage,
            wild_health: self.wild_health,
            wild_food: self.wild_food,
            speed_leveling: self.speed_leveling,
            ..Settings::default()
        };
        Ok(flags.or(files.settings()))
    }
}

//! Server rates: those in force, and the partial settings that they are put together from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Creature, Game, Multiplier};

const SINGLE_PLAYER_TAMING_SPEED: f64 = 2.5;

/// The server rates in force. The default is the official servers'.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rates {
    /// The factor on affinity per item.
    pub taming_speed: Multiplier,
    /// The factor on a wild creature's hunger.
    pub food_drain: Multiplier,
    /// The factor on a wild creature's torpor drain.
    pub torpor_drain: Multiplier,
    /// The factor on the wait between hand feeds.
    pub passive_interval: Multiplier,
    /// The factor on the damage that players deal.
    pub player_damage: Multiplier,
    /// The factor on the damage that wild creatures take.
    pub dino_resistance: Multiplier,
    /// The factor on the damage that tames deal.
    pub tamed_damage: Multiplier,
    /// The factor on the health that each wild point adds.
    pub wild_health: Multiplier,
    /// The factor on the food that each wild point adds.
    pub wild_food: Multiplier,
    /// Whether speed takes wild points in ASA.
    pub speed_leveling: bool,
    /// The game's own factor on affinity, which patches have raised.
    pub hidden_multiplier: Multiplier,
}

impl Rates {
    /// The hidden multiplier in ASA, and in ASE since patch 313.5.
    pub const HIDDEN_TODAY: f64 = 4.0;

    /// The taming speeds that servers and events use.
    pub const USUAL_SPEEDS: [f64; 24] = [
        0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 6.0, 7.0, 7.5, 8.0, 9.0, 10.0, 12.0,
        12.5, 15.0, 20.0, 25.0, 30.0, 50.0, 100.0,
    ];

    /// The hidden multiplier in `game` on a day given as (year, month, day). `None` for ASE in
    /// August 2020, when it changed on a day that isn't recorded.
    pub fn hidden_multiplier_on(game: Game, date: (i16, i8, i8)) -> Option<f64> {
        match game {
            Game::Ase if date < (2016, 12, 23) => Some(1.0),
            Game::Ase if date < (2020, 8, 1) => Some(2.0),
            Game::Ase if date < (2020, 9, 1) => None,
            _ => Some(Self::HIDDEN_TODAY),
        }
    }
}

impl Default for Rates {
    fn default() -> Self {
        Settings::default().rates()
    }
}

/// The settings that one source gives: flags, a server's files, or a workspace's memory.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Which game is played.
    pub game: Option<Game>,
    /// `TamingSpeedMultiplier`.
    pub taming_speed: Option<Multiplier>,
    /// The product of the two keys for a wild creature's hunger.
    pub food_drain: Option<Multiplier>,
    /// `WildDinoTorporDrainMultiplier`.
    pub torpor_drain: Option<Multiplier>,
    /// `PassiveTameIntervalMultiplier`.
    pub passive_interval: Option<Multiplier>,
    /// `PlayerDamageMultiplier`.
    pub player_damage: Option<Multiplier>,
    /// `DinoResistanceMultiplier`.
    pub dino_resistance: Option<Multiplier>,
    /// `bUseSingleplayerSettings`.
    pub single_player: Option<bool>,
    /// `TamedDinoDamageMultiplier`.
    pub tamed_damage: Option<Multiplier>,
    /// `PerLevelStatsMultiplier_DinoWild[0]`.
    pub wild_health: Option<Multiplier>,
    /// `PerLevelStatsMultiplier_DinoWild[4]`.
    pub wild_food: Option<Multiplier>,
    /// `bAllowSpeedLeveling`.
    pub speed_leveling: Option<bool>,
    /// `DinoClassResistanceMultipliers`, by class name in lower case. Each divides the damage taken.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub class_resistance: BTreeMap<String, Multiplier>,
}

impl Settings {
    /// These settings, with `fallback` wherever they are silent.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            game: self.game.or(fallback.game),
            taming_speed: self.taming_speed.or(fallback.taming_speed),
            food_drain: self.food_drain.or(fallback.food_drain),
            torpor_drain: self.torpor_drain.or(fallback.torpor_drain),
            passive_interval: self.passive_interval.or(fallback.passive_interval),
            player_damage: self.player_damage.or(fallback.player_damage),
            dino_resistance: self.dino_resistance.or(fallback.dino_resistance),
            single_player: self.single_player.or(fallback.single_player),
            tamed_damage: self.tamed_damage.or(fallback.tamed_damage),
            wild_health: self.wild_health.or(fallback.wild_health),
            wild_food: self.wild_food.or(fallback.wild_food),
            speed_leveling: self.speed_leveling.or(fallback.speed_leveling),
            class_resistance: fallback
                .class_resistance
                .into_iter()
                .chain(self.class_resistance)
                .collect(),
        }
    }

    /// The rates that result, with 1 for whatever isn't set.
    pub fn rates(&self) -> Rates {
        let bonus = if self.single_player == Some(true) {
            SINGLE_PLAYER_TAMING_SPEED
        } else {
            1.0
        };
        Rates {
            taming_speed: self.taming_speed.unwrap_or_default().times(bonus),
            food_drain: self.food_drain.unwrap_or_default(),
            torpor_drain: self.torpor_drain.unwrap_or_default(),
            passive_interval: self.passive_interval.unwrap_or_default(),
            player_damage: self.player_damage.unwrap_or_default(),
            dino_resistance: self.dino_resistance.unwrap_or_default(),
            tamed_damage: self.tamed_damage.unwrap_or_default(),
            wild_health: self.wild_health.unwrap_or_default(),
            wild_food: self.wild_food.unwrap_or_default(),
            speed_leveling: self.speed_leveling.unwrap_or_default(),
            hidden_multiplier: Multiplier::ONE.times(Rates::HIDDEN_TODAY),
        }
    }

    /// The rates for one creature, with its class's resistance in `dino_resistance`.
    pub fn rates_for(&self, creature: &Creature) -> Rates {
        let mut rates = self.rates();
        if let Some(resistance) = self.resistance_of(creature) {
            rates.dino_resistance = rates.dino_resistance.times(1.0 / resistance.get());
        }
        rates
    }

    /// What the server divides this creature's damage taken by, if it names its class.
    pub fn resistance_of(&self, creature: &Creature) -> Option<Multiplier> {
        let class = format!("{}_c", creature.class().to_lowercase());
        self.class_resistance
            .get(&class)
            .copied()
            .filter(|resistance| resistance.get() > 0.0)
    }
}

//! The server settings that bear on an answer, and where the game reads each.

use super::Value;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Multiplier;

/// The one place where the game reads a key.
#[derive(PartialEq)]
pub(super) struct Home {
    pub file: &'static str,
    /// The usual section first.
    pub sections: &'static [&'static str],
}

pub(super) const USER_SETTINGS: Home = Home {
    file: "GameUserSettings.ini",
    sections: &["ServerSettings"],
};
/// The second section is the Microsoft Store's.
pub(super) const GAME_MODE: Home = Home {
    file: "Game.ini",
    sections: &[
        "/Script/ShooterGame.ShooterGameMode",
        "ShooterGameMode_Options",
    ],
};

pub(super) const TAMING_SPEED: &str = "TamingSpeedMultiplier";
pub(super) const FOOD_DRAIN: &str = "DinoCharacterFoodDrainMultiplier";
pub(super) const PLAYER_DAMAGE: &str = "PlayerDamageMultiplier";
pub(super) const DINO_RESISTANCE: &str = "DinoResistanceMultiplier";
pub(super) const TAMED_DAMAGE: &str = "TamedDinoDamageMultiplier";
pub(super) const WILD_FOOD_DRAIN: &str = "WildDinoCharacterFoodDrainMultiplier";
pub(super) const TORPOR_DRAIN: &str = "WildDinoTorporDrainMultiplier";
pub(super) const PASSIVE_INTERVAL: &str = "PassiveTameIntervalMultiplier";
pub(super) const SINGLE_PLAYER: &str = "bUseSingleplayerSettings";
pub(super) const WILD_HEALTH: &str = "PerLevelStatsMultiplier_DinoWild[0]";
pub(super) const WILD_FOOD: &str = "PerLevelStatsMultiplier_DinoWild[4]";
pub(super) const SPEED_LEVELING: &str = "bAllowSpeedLeveling";
pub(super) const CLASS_RESISTANCE: &str = "DinoClassResistanceMultipliers";

/// What tamefit does with a key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Rate,
    Switch,
    /// A rate for one class of creature.
    ClassRate,
    /// The game itself ignores it.
    NoEffect,
    /// It may change an answer, and tamefit leaves it out.
    NotApplied,
}

pub(super) struct Key {
    pub name: &'static str,
    pub home: Home,
    pub used: Use,
}

const fn key(name: &'static str, home: Home, used: Use) -> Key {
    Key { name, home, used }
}

const KEYS: &[Key] = &[
    key(TAMING_SPEED, USER_SETTINGS, Use::Rate),
    key(FOOD_DRAIN, USER_SETTINGS, Use::Rate),
    key(PLAYER_DAMAGE, USER_SETTINGS, Use::Rate),
    key(DINO_RESISTANCE, USER_SETTINGS, Use::Rate),
    key(TAMED_DAMAGE, USER_SETTINGS, Use::Rate),
    key(WILD_FOOD_DRAIN, GAME_MODE, Use::Rate),
    key(TORPOR_DRAIN, GAME_MODE, Use::Rate),
    key(PASSIVE_INTERVAL, GAME_MODE, Use::Rate),
    key(WILD_HEALTH, GAME_MODE, Use::Rate),
    key(WILD_FOOD, GAME_MODE, Use::Rate),
    key(SINGLE_PLAYER, GAME_MODE, Use::Switch),
    key(SPEED_LEVELING, GAME_MODE, Use::Switch),
    key(CLASS_RESISTANCE, GAME_MODE, Use::ClassRate),
    key(
        "PerLevelStatsMultiplier_DinoWild[2]",
        GAME_MODE,
        Use::NoEffect,
    ),
    key("DinoDamageMultiplier", USER_SETTINGS, Use::NotApplied),
    key("PlayerResistanceMultiplier", USER_SETTINGS, Use::NotApplied),
    key(
        "TamedDinoResistanceMultiplier",
        USER_SETTINGS,
        Use::NotApplied,
    ),
    key("DinoClassDamageMultipliers", GAME_MODE, Use::NotApplied),
    key(
        "TamedDinoClassDamageMultipliers",
        GAME_MODE,
        Use::NotApplied,
    ),
    key(
        "TamedDinoClassResistanceMultipliers",
        GAME_MODE,
        Use::NotApplied,
    ),
    key("bAllowFlyerSpeedLeveling", GAME_MODE, Use::NotApplied),
    key("bDisableDinoTaming", GAME_MODE, Use::NotApplied),
    key("PreventDinoTameClassNames", GAME_MODE, Use::NotApplied),
];

impl Key {
    pub fn named(name: &str) -> Option<&'static Self> {
        KEYS.iter()
            .find(|key| key.name.eq_ignore_ascii_case(name.trim()))
    }

    /// Whether `text` is what official servers have. The engine starts a switch's name with `b`.
    pub fn is_official(&self, text: &str) -> bool {
        if self.name.starts_with('b') {
            switch(text) == Some(false)
        } else {
            rate(text) == Some(Multiplier::ONE)
        }
    }

    pub fn value(&self, text: &str) -> Result<Value> {
        if self.used == Use::Switch {
            switch(text)
                .map(Value::Switch)
                .ok_or_else(|| self.refusal("Use True or False"))
        } else {
            rate(text)
                .map(Value::Rate)
                .ok_or_else(|| self.refusal("Use a number from 0 up, with a decimal point"))
        }
    }

    /// The class, in lower case, and the rate of `(ClassName="Rex_Character_BP_C",Multiplier=0.5)`.
    pub fn class_rate(&self, text: &str) -> Result<(String, Multiplier)> {
        let field = |wanted: &str| {
            let mut fields = text
                .split(['(', ',', ')'])
                .filter_map(|field| field.split_once('='));
            fields
                .find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))
                .map(|(_, value)| value)
        };
        let class = field("ClassName")
            .map(bare)
            .filter(|class| class.ends_with("_c"));
        class.zip(field("Multiplier").and_then(rate).filter(|rate| rate.get() > 0.0)).ok_or_else(|| {
            self.refusal("Write it like (ClassName=\"Rex_Character_BP_C\",Multiplier=0.5), with a multiplier above 0")
        })
    }

    /// The value isn't quoted, since a password may have strayed into it.
    fn refusal(&self, remedy: &str) -> Error {
        Error::new(
            format!("{} has a value that it can't take", self.name),
            remedy,
        )
        .of_kind(ErrorKind::BadNumber)
    }
}

/// A value in lower case, without its quotes or a comment.
fn bare(text: &str) -> String {
    let value = text.split([';', '#']).next().unwrap_or_default();
    value.trim().trim_matches('"').to_lowercase()
}

/// The engine reads a point as the decimal mark, and nothing else.
fn rate(text: &str) -> Option<Multiplier> {
    Multiplier::new(bare(text).trim_end_matches('f').parse::<f64>().ok()?).ok()
}

fn switch(text: &str) -> Option<bool> {
    match bare(text).as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

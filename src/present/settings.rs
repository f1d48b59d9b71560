//! A server's settings in words.

use std::fmt;

use super::format::{counted, number};
use crate::game::{Notice, Place, Rates, Settings, Value};

/// The rates that aren't the official ones.
pub(super) fn rates_in_force(rates: &Rates) -> Vec<String> {
    let all = [
        ("taming speed", rates.taming_speed),
        ("food drain", rates.food_drain),
        ("torpor drain", rates.torpor_drain),
        ("passive interval", rates.passive_interval),
        ("player damage", rates.player_damage),
        ("dino resistance", rates.dino_resistance),
        ("tamed damage", rates.tamed_damage),
        ("wild health", rates.wild_health),
        ("wild food", rates.wild_food),
    ];
    let changed = all.iter().filter(|(_, rate)| rate.get() != 1.0);
    changed
        .map(|(name, rate)| format!("{name} ×{}", number(rate.get(), 6)))
        .chain(rates.speed_leveling.then(|| "speed leveling".to_owned()))
        .collect()
}

/// Such as "ASA at official rates" or "ASE, taming speed ×3".
pub fn settings_in_force(settings: &Settings) -> String {
    let game = settings.game.unwrap_or_default();
    let mut rates = rates_in_force(&settings.rates());
    if !settings.class_resistance.is_empty() {
        rates.push(counted(settings.class_resistance.len(), "class resistance"));
    }
    if rates.is_empty() {
        format!("{game} at official rates")
    } else {
        format!("{game}, {}", rates.join(", "))
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conflict {
                key,
                lost: (lost, lost_at),
                used: (used, used_at),
            } => {
                write!(
                    f,
                    "{key} is {lost} at {lost_at} but {used} at {used_at}; using {used}"
                )
            }
            Self::Misplaced {
                key,
                place,
                file,
                section,
            } => {
                write!(
                    f,
                    "{place}: {key} is ignored: the game reads it in {file}, under [{section}]"
                )
            }
            Self::NoEffect(key, place) => {
                write!(f, "{place}: {key} is ignored: it does nothing in the game")
            }
            Self::NotApplied(key, place) => {
                write!(f, "{place}: {key} is not applied: no answer allows for it")
            }
            Self::NothingSet(file) => {
                write!(f, "{file} sets none of the rates that taming depends on")
            }
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rate(rate) => rate.fmt(f),
            Self::Switch(on) => on.fmt(f),
        }
    }
}

//! Reading rates from a server's `GameUserSettings.ini` and `Game.ini`.
//!
//! These files hold passwords. Nothing is kept from a line unless it sets one of the keys below,
//! and no message quotes the file.

use std::collections::BTreeMap;

use super::{Multiplier, Settings};
use crate::error::{Error, Result};

/// The one place where the game reads a key.
#[derive(PartialEq)]
struct Home {
    file: &'static str,
    section: &'static str,
}

const USER_SETTINGS: Home = Home {
    file: "GameUserSettings.ini",
    section: "ServerSettings",
};
const GAME_MODE: Home = Home {
    file: "Game.ini",
    section: "/Script/ShooterGame.ShooterGameMode",
};
/// Where the game keeps copies of keys for its own menus.
const MENU_COPIES: &str = "ShooterGameMode_TEMPOverrides";

const TAMING_SPEED: &str = "TamingSpeedMultiplier";
const FOOD_DRAIN: &str = "DinoCharacterFoodDrainMultiplier";
const PLAYER_DAMAGE: &str = "PlayerDamageMultiplier";
const DINO_RESISTANCE: &str = "DinoResistanceMultiplier";
const WILD_FOOD_DRAIN: &str = "WildDinoCharacterFoodDrainMultiplier";
const TORPOR_DRAIN: &str = "WildDinoTorporDrainMultiplier";
const PASSIVE_INTERVAL: &str = "PassiveTameIntervalMultiplier";
const SINGLE_PLAYER: &str = "bUseSingleplayerSettings";

const KEYS: [(&str, Home); 8] = [
    (TAMING_SPEED, USER_SETTINGS),
    (FOOD_DRAIN, USER_SETTINGS),
    (PLAYER_DAMAGE, USER_SETTINGS),
    (DINO_RESISTANCE, USER_SETTINGS),
    (WILD_FOOD_DRAIN, GAME_MODE),
    (TORPOR_DRAIN, GAME_MODE),
    (PASSIVE_INTERVAL, GAME_MODE),
    (SINGLE_PLAYER, GAME_MODE),
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Value {
    Rate(Multiplier),
    Switch(bool),
}

/// The rates found so far in a server's files.
///
/// ```
/// let mut files = tamefit::game::ServerFiles::default();
/// files.read("GameUserSettings.ini", "[ServerSettings]\nTamingSpeedMultiplier=3")?;
/// assert_eq!(files.settings().rates().taming_speed.get(), 3.0);
/// # Ok::<(), tamefit::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct ServerFiles {
    /// Each key's value, and the place that set it.
    values: BTreeMap<&'static str, (Value, String)>,
    /// Conflicts, and keys that sit where the game doesn't read them.
    pub warnings: Vec<String>,
}

impl ServerFiles {
    /// Reads one file. Where a key is set twice, the later value counts.
    pub fn read(&mut self, file: &str, text: &str) -> Result<()> {
        let named_as = |home: &&Home| file.to_lowercase().ends_with(&home.file.to_lowercase());
        let file_kind = [&USER_SETTINGS, &GAME_MODE].into_iter().find(named_as);
        let (mut section, mut any_key) = (None, false);
        for (line, number) in text
            .replace("\r\n", "\n")
            .split(['\n', '\r'])
            .map(str::trim)
            .zip(1..)
        {
            if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                section = Some(name.trim());
            }
            let Some((key, value)) = line.split_once('=') else {
                continue;
            };
            let Some((key, home)) = KEYS
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(key.trim()))
            else {
                continue;
            };
            any_key = true;
            let place = format!("{file}:{number}");
            let under =
                |name: &str| section.is_some_and(|section| section.eq_ignore_ascii_case(name));
            // A few lines pasted into a file have no section at all.
            if (under(home.section) || section.is_none())
                && file_kind.is_none_or(|kind| kind == home)
            {
                self.set(
                    key,
                    parse(key, value).map_err(|error| error.in_file(file).at_line(number))?,
                    place,
                );
            } else if !under(MENU_COPIES) {
                let Home { file, section } = home;
                self.warnings.push(format!(
                    "{place}: {key} is ignored: the game reads it in {file}, under [{section}]"
                ));
            }
        }
        if !any_key {
            self.warnings.push(format!(
                "{file} sets none of the rates that taming depends on"
            ));
        }
        Ok(())
    }

    fn set(&mut self, key: &'static str, value: Value, place: String) {
        if let Some((earlier, earlier_place)) = self
            .values
            .get(key)
            .filter(|(earlier, _)| *earlier != value)
        {
            let [earlier, value] = [*earlier, value].map(|value| match value {
                Value::Rate(rate) => rate.to_string(),
                Value::Switch(on) => on.to_string(),
            });
            let conflict = format!(
                "{key} is {earlier} at {earlier_place} but {value} at {place}; using {value}"
            );
            self.warnings.push(conflict);
        }
        self.values.insert(key, (value, place));
    }

    /// What the files set.
    pub fn settings(&self) -> Settings {
        let rate = |key| match self.values.get(key) {
            Some((Value::Rate(rate), _)) => Some(*rate),
            _ => None,
        };
        let hunger = [FOOD_DRAIN, WILD_FOOD_DRAIN].into_iter().filter_map(rate);
        Settings {
            game: None,
            taming_speed: rate(TAMING_SPEED),
            food_drain: hunger.reduce(|general, wild| general.times(wild.get())),
            torpor_drain: rate(TORPOR_DRAIN),
            passive_interval: rate(PASSIVE_INTERVAL),
            player_damage: rate(PLAYER_DAMAGE),
            dino_resistance: rate(DINO_RESISTANCE),
            single_player: self
                .values
                .get(SINGLE_PLAYER)
                .map(|(value, _)| *value == Value::Switch(true)),
        }
    }
}

fn parse(key: &str, text: &str) -> Result<Value> {
    let text = text
        .split([';', '#'])
        .next()
        .unwrap_or_default()
        .trim()
        .trim_matches('"')
        .to_lowercase();
    let (value, remedy) = match text.as_str() {
        "true" | "1" if key == SINGLE_PLAYER => return Ok(Value::Switch(true)),
        "false" | "0" if key == SINGLE_PLAYER => return Ok(Value::Switch(false)),
        _ if key == SINGLE_PLAYER => (None, "Use True or False"),
        number => (
            number.trim_end_matches('f').parse().ok(),
            "Use a number from 0.0001 up, with a decimal point",
        ),
    };
    value
        .map(Value::Rate)
        .ok_or_else(|| Error::new(format!("{key} has a value that it can't take"), remedy))
}

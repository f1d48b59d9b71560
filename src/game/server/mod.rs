//! Reading rates from a server's `GameUserSettings.ini`, `Game.ini` and launch script.
//!
//! These files hold passwords. Nothing is kept from a line unless it sets one of the known keys,
//! and no message quotes the file.

mod ini;
mod keys;
mod script;

use std::collections::BTreeMap;

use super::{Multiplier, Settings};
use crate::error::Result;
use keys::{Key, Use};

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
    values: BTreeMap<&'static str, Found>,
    class_resistance: BTreeMap<String, Multiplier>,
    /// What was found and isn't in the settings.
    pub warnings: Vec<Notice>,
}

/// Something in a server's files that the settings don't show.
#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    /// A key has two values.
    Conflict {
        /// The key.
        key: &'static str,
        /// The value that doesn't count.
        lost: (Value, Place),
        /// The value that does.
        used: (Value, Place),
    },
    /// A key stands where the game doesn't read it.
    Misplaced {
        /// The key.
        key: &'static str,
        /// Where it stands.
        place: Place,
        /// The file that it belongs in.
        file: &'static str,
        /// The section that it belongs under.
        section: &'static str,
    },
    /// The game itself ignores this key.
    NoEffect(&'static str, Place),
    /// This key may change an answer, and tamefit leaves it out.
    NotApplied(&'static str, Place),
    /// This file sets no key that tamefit knows.
    NothingSet(String),
}

/// A line of a file.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    /// The file's name.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
}

/// What a key is set to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    /// A multiplier.
    Rate(Multiplier),
    /// On or off.
    Switch(bool),
}

struct Line<'text> {
    number: u32,
    text: &'text str,
}

/// A known key, as a file has it.
struct Setting {
    key: &'static Key,
    value: String,
    line: u32,
    standing: Standing,
}

/// A later one overrides an earlier.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Standing {
    Misplaced,
    InFile,
    OnCommandLine,
}

#[derive(Debug, Clone)]
struct Found {
    value: Value,
    place: Place,
    standing: Standing,
}

impl ServerFiles {
    /// Reads one file. A launch script overrides the others, and otherwise the later of two values counts.
    pub fn read(&mut self, file: &str, text: &str) -> Result<()> {
        let text = text.replace("\r\n", "\n");
        let lines: Vec<Line> = (1..)
            .zip(text.split(['\n', '\r']))
            .map(|(number, text)| Line {
                number,
                text: text.trim(),
            })
            .collect();
        let mut settings = script::settings(&lines);
        if settings.is_empty() || file.to_lowercase().ends_with(".ini") {
            settings = ini::settings(file, &lines);
        }
        if settings.is_empty() {
            self.warnings.push(Notice::NothingSet(file.to_owned()));
        }
        settings.iter().try_for_each(|setting| {
            self.take(setting, file)
                .map_err(|error| error.in_file(file).at_line(setting.line))
        })
    }

    fn take(&mut self, setting: &Setting, file: &str) -> Result<()> {
        let Setting {
            key,
            value,
            line,
            standing,
        } = setting;
        let place = Place {
            file: file.to_owned(),
            line: *line,
        };
        match key.used {
            Use::NoEffect | Use::NotApplied if key.is_official(value) || self.has_named(key) => {}
            Use::NoEffect => self.warnings.push(Notice::NoEffect(key.name, place)),
            Use::NotApplied => self.warnings.push(Notice::NotApplied(key.name, place)),
            _ if *standing == Standing::Misplaced => self.warnings.push(Notice::Misplaced {
                key: key.name,
                place,
                file: key.home.file,
                section: key.home.sections[0],
            }),
            Use::ClassRate => self.class_resistance.extend([key.class_rate(value)?]),
            Use::Rate | Use::Switch => {
                let value = key.value(value)?;
                self.set(
                    key.name,
                    Found {
                        value,
                        place,
                        standing: *standing,
                    },
                );
            }
        }
        Ok(())
    }

    /// Keys for single classes come by the dozen, and are named once.
    fn has_named(&self, key: &Key) -> bool {
        let names_it =
            |notice: &Notice| matches!(notice, Notice::NotApplied(name, _) if *name == key.name);
        self.warnings.iter().rev().take(100).any(names_it)
    }

    fn set(&mut self, key: &'static str, later: Found) {
        let Some(earlier) = self.values.remove(key) else {
            self.values.insert(key, later);
            return;
        };
        let (lost, used) = if earlier.standing > later.standing {
            (later, earlier)
        } else {
            (earlier, later)
        };
        if lost.value != used.value {
            self.warnings.push(Notice::Conflict {
                key,
                lost: (lost.value, lost.place),
                used: (used.value, used.place.clone()),
            });
        }
        self.values.insert(key, used);
    }

    /// What the files set.
    pub fn settings(&self) -> Settings {
        let rate = |key| match self.values.get(key)?.value {
            Value::Rate(rate) => Some(rate),
            Value::Switch(_) => None,
        };
        let switch = |key| Some(self.values.get(key)?.value == Value::Switch(true));
        let hunger = [keys::FOOD_DRAIN, keys::WILD_FOOD_DRAIN]
            .into_iter()
            .filter_map(rate);
        Settings {
            game: None,
            taming_speed: rate(keys::TAMING_SPEED),
            food_drain: hunger.reduce(|general, wild| general.times(wild.get())),
            torpor_drain: rate(keys::TORPOR_DRAIN),
            passive_interval: rate(keys::PASSIVE_INTERVAL),
            player_damage: rate(keys::PLAYER_DAMAGE),
            dino_resistance: rate(keys::DINO_RESISTANCE),
            single_player: switch(keys::SINGLE_PLAYER),
            tamed_damage: rate(keys::TAMED_DAMAGE),
            wild_health: rate(keys::WILD_HEALTH),
            wild_food: rate(keys::WILD_FOOD),
            speed_leveling: switch(keys::SPEED_LEVELING),
            class_resistance: self.class_resistance.clone(),
        }
    }
}

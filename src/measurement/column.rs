//! The columns that tables may have.

use std::fmt;

use serde::Deserialize;
use serde::de::{IntoDeserializer, value};

use crate::game::names;

/// How a column's cells are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Text,
    YesOrNo,
    /// A number from the first figure to the second.
    Number(f64, f64),
    /// A whole number from the first figure to the second.
    Whole(f64, f64),
    Time,
}

const AMOUNT: Shape = Shape::Number(0.0, 1e9);
const POINTS: Shape = Shape::Whole(0.0, 65_535.0);
const MULTIPLIER: Shape = Shape::Number(0.0001, 1e6);
const MULTIPLIER_OR_ZERO: Shape = Shape::Number(0.0, 1e6);
const PERCENTAGE: Shape = Shape::Number(1.0, 1e6);

/// Declares each column once: its variant, name, shape, meaning and other spellings.
macro_rules! columns {
    ($($variant:ident $name:literal, $shape:expr, $help:literal $(, $alias:literal)*;)*) => {
        /// A column that tamefit knows.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
        pub enum Column {
            $(#[doc = $help] #[serde(rename = $name $(, alias = $alias)*)] $variant,)*
        }

        impl Column {
            /// Every column.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in a header.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it holds.
            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }

            pub(super) fn shape(self) -> Shape {
                match self { $(Self::$variant => $shape,)* }
            }
        }
    };
}

columns! {
    Game "game", Shape::Text, "asa or ase";
    Creature "creature", Shape::Text, "The creature",
        "dino", "dinosaur", "species", "animal", "creature_name", "dino_name";
    Level "level", Shape::Whole(1.0, crate::game::Level::MAX), "Its wild level", "lvl", "lv", "wild_level";
    TorporStart "torpor_start", AMOUNT, "Torpor at the start",
        "start_torpor", "starting_torpor", "torpor_before", "initial_torpor";
    TorporEnd "torpor_end", AMOUNT, "Torpor at the end", "end_torpor", "ending_torpor", "torpor_after", "final_torpor";
    FoodStart "food_start", AMOUNT, "Food at the start", "start_food", "starting_food", "food_before";
    FoodEnd "food_end", AMOUNT, "Food at the end", "end_food", "ending_food", "food_after";
    Seconds "seconds", Shape::Time, "The time, such as 83.4 or 1:23.4",
        "time", "clock", "time_of_day", "timestamp", "stopwatch", "elapsed_time", "secs", "sec", "duration", "elapsed", "time_s";
    Rate "rate", Shape::Number(1e-6, 1e7), "Torpor lost per second, in place of two readings and a time",
        "torpor_per_second", "drain_per_second";
    MaxTorpor "max_torpor", AMOUNT, "Its maximum torpor, which then stands in for the level",
        "maximum_torpor", "torpor_max";
    Frenetic "frenetic", Shape::YesOrNo, "Whether it has the lowest tier of the Frenetic trait";
    Food "food", Shape::Text, "The food, or a meal such as \"Raw Prime Meat:5 + Raw Meat:20\"", "food_type", "meal";
    Count "count", Shape::Whole(1.0, 1e6), "Items eaten so far; empty for a finished tame whose count wasn't noted",
        "qty", "quantity", "amount", "items";
    Effectiveness "effectiveness", Shape::Number(0.0, 100.0), "Taming effectiveness, in percent",
        "te", "eff", "taming_effectiveness";
    IneffectivenessSum "ineffectiveness_sum", AMOUNT, "The x that the game stored, in place of a meal";
    Inferred "inferred", Shape::YesOrNo, "Whether its meal or wild level was worked out from the formula";
    Finished "finished", Shape::YesOrNo, "Whether the last item ended the tame";
    Method "method", Shape::Text, "knockout or passive";
    Elixir "elixir", Shape::YesOrNo, "Whether a Sanguine Elixir was used", "sanguine_elixir";
    BonusLevels "bonus_levels", Shape::Whole(0.0, 1e6), "The bonus levels shown", "bonus", "bonus_level";
    Narcotics "narcotics", Shape::Whole(0.0, 1e6), "Narcotics used", "narcs";
    Weapon "weapon", Shape::Text, "The weapon";
    Hits "hits", Shape::Whole(1.0, 1e6), "Hits until it dropped", "shots";
    WeaponDamage "weapon_damage", PERCENTAGE, "The weapon's damage, in percent";
    MeleeDamage "melee_damage", PERCENTAGE, "The attacker's melee damage, in percent", "melee";
    Zone "zone", Shape::Text, "Where the hits landed", "hit_zone";
    Interval "interval", Shape::Time, "Seconds between hits";
    RequiredAffinity "required_affinity", AMOUNT, "The affinity that tames it";
    HealthPoints "health_points", POINTS, "Its wild points in health";
    StaminaPoints "stamina_points", POINTS, "Its wild points in stamina";
    OxygenPoints "oxygen_points", POINTS, "Its wild points in oxygen";
    FoodPoints "food_points", POINTS, "Its wild points in food";
    WeightPoints "weight_points", POINTS, "Its wild points in weight";
    MeleePoints "melee_points", POINTS, "Its wild points in melee";
    SpeedPoints "speed_points", POINTS, "Its wild points in speed";
    CraftingPoints "crafting_points", POINTS, "Its wild points in crafting";
    TamingSpeed "taming_speed", MULTIPLIER, "The server's taming speed",
        "taming_speed_multiplier", "taming_multiplier", "taming_rate", "tamingspeedmultiplier";
    FoodDrain "food_drain", MULTIPLIER, "The server's multiplier on hunger",
        "food_drain_multiplier", "food_multiplier", "dinocharacterfooddrainmultiplier",
        "wilddinocharacterfooddrainmultiplier";
    TorporDrain "torpor_drain", MULTIPLIER_OR_ZERO, "The server's multiplier on torpor drain",
        "torpor_drain_multiplier", "torpor_multiplier", "wilddinotorpordrainmultiplier";
    PassiveInterval "passive_interval", MULTIPLIER_OR_ZERO, "The server's multiplier on the wait between hand feeds",
        "passivetameintervalmultiplier";
    PlayerDamage "player_damage", MULTIPLIER, "The server's multiplier on players' damage", "playerdamagemultiplier";
    DinoResistance "dino_resistance", MULTIPLIER, "The server's multiplier on the damage that wild creatures take",
        "dinoresistancemultiplier";
    TamedDamage "tamed_damage", MULTIPLIER, "The server's multiplier on tames' damage", "tameddinodamagemultiplier";
    HiddenMultiplier "hidden_multiplier", MULTIPLIER,
        "The game's own multiplier on affinity; by default, what held on the date";
    Run "run", Shape::Text, "A name that the rows of one knock-out share";
    Origin "origin", Shape::Text, "player, or save for a figure from a save file";
    Date "date", Shape::Text, "The day of the reading", "day";
    Source "source", Shape::Text, "The server and who measured on it, or a link", "url", "link";
    RatesChecked "rates_checked", Shape::YesOrNo, "Whether the rates were read from the server's settings";
    Exclude "exclude", Shape::YesOrNo, "Whether to leave the row out", "excluded";
    Note "note", Shape::Text, "Anything else", "notes", "comment", "comments";
    Id "id", Shape::Text, "Set by `log`, so that a row can be undone and is never stored twice";
}

impl Column {
    /// The column that a header cell names, whatever its case, spacing or stated unit.
    pub(super) fn from_header(cell: &str) -> Option<Self> {
        const UNITS: [&str; 12] = [
            "",
            "s",
            "sec",
            "secs",
            "seconds",
            "persecond",
            "mmss",
            "mss",
            "hhmmss",
            "hmmss",
            "percent",
            "x",
        ];
        let (name, unit) = cell.split_once(['(', '[']).unwrap_or((cell, ""));
        if !UNITS.contains(&names::key(unit).as_str()) {
            return None;
        }
        let words: Vec<String> = name
            .split(|c: char| !c.is_alphanumeric())
            .map(str::to_lowercase)
            .collect();
        let snake_case = words
            .into_iter()
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("_");
        let spelt: value::StrDeserializer<value::Error> = snake_case.as_str().into_deserializer();
        Self::deserialize(spelt).ok().or_else(|| {
            Self::ALL
                .iter()
                .copied()
                .find(|known| names::same(known.name(), name))
        })
    }

    /// The columns that a row with this reading needs and lacks. `max_torpor` stands in for the level.
    pub(super) fn missing(reading: &[Self], has: impl Fn(Self) -> bool) -> Vec<Self> {
        let level = if has(Self::MaxTorpor) {
            Self::MaxTorpor
        } else {
            Self::Level
        };
        [Self::Creature, level]
            .iter()
            .chain(reading)
            .copied()
            .filter(|&column| !has(column))
            .collect()
    }

    /// Whether its cells are yes or no.
    pub fn is_switch(self) -> bool {
        self.shape() == Shape::YesOrNo
    }

    /// Whether its cells are numbers or times.
    pub(super) fn is_numeric(self) -> bool {
        !matches!(self.shape(), Shape::Text | Shape::YesOrNo)
    }

    /// Whether it holds one of the server's rates.
    pub fn is_server_rate(self) -> bool {
        (Self::TamingSpeed..=Self::TamedDamage).contains(&self)
    }

    /// For a percentage, the largest value that is more likely a fraction: 0.986, or 2 for 200%.
    pub(super) fn largest_fraction(self) -> Option<f64> {
        match self {
            Self::Effectiveness => Some(1.0),
            Self::WeaponDamage | Self::MeleeDamage => Some(15.0),
            _ => None,
        }
    }

    /// Whether its cells are remarks that no figure depends on.
    pub(super) fn is_remark(self) -> bool {
        matches!(self, Self::Source | Self::Note | Self::Id)
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

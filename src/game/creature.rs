//! One creature's figures, and what follows from them alone.

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Food, Level, names};
use crate::error::{Error, Result, quoted};

/// A creature as the game data describes it. The fields are the columns of `data/creatures-*.csv`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Creature {
    /// Its name in the game.
    pub name: String,
    /// Whether it can be tamed by knocking it out.
    pub knockout: bool,
    /// Whether it can be tamed by hand while awake.
    pub passive: bool,
    /// How much of the usual feeding arithmetic applies to it.
    pub rules: Rules,
    /// Maximum torpor at level 1.
    pub torpor: f64,
    /// The share of that which each further level adds.
    pub torpor_gain: f64,
    /// Torpor lost per second while knocked out, at level 1.
    pub torpor_rate: Option<f64>,
    /// Food lost per second while knocked out.
    pub food_rate: Option<f64>,
    /// Affinity needed at level 0.
    pub affinity: f64,
    /// Affinity that each level adds.
    pub affinity_per_level: f64,
    /// How fast feeding lowers its effectiveness.
    pub ineffectiveness: f64,
    /// The factor on affinity when fed by hand.
    pub passive_affinity: Option<f64>,
    /// The factor on hunger when fed by hand.
    pub passive_hunger: Option<f64>,
    /// Health with no points in it.
    pub health: f64,
    /// The share of that which each wild point adds.
    pub health_gain: f64,
    /// Food with no points in it.
    pub food: f64,
    /// The share of that which each wild point adds.
    pub food_gain: f64,
    /// Which of the game's twelve stats it has, one bit each.
    pub stats_present: u32,
    /// How many stats its wild points are spread over.
    pub wild_stats: u8,
    /// Where hits count for more or less.
    pub zones: Zones,
    /// The creature whose diet it shares.
    pub diet: Option<String>,
    /// What is unusual about taming it.
    pub note: Option<String>,
    /// The game's identifier for it, by which newer value files find it.
    pub blueprint: String,
    /// What it eats; empty where that isn't known.
    #[serde(skip)]
    pub foods: Arc<[Food]>,
}

/// How much of the usual feeding arithmetic applies to a creature.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rules {
    /// All of it.
    #[default]
    Usual,
    /// It gains affinity from items as usual, but hunger doesn't set the pace.
    Untimed,
    /// None: it is tamed in a way of its own.
    Own,
}

/// The two ways of taming by feeding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Knocked out, and fed through its inventory.
    Knockout,
    /// Awake, and fed by hand.
    Passive,
}

impl Creature {
    /// The step in which the game shows torpor and food. A reading may pass the maximum by this much.
    pub const DISPLAY_STEP: f64 = 0.1;

    /// The factor on drain of the lowest tier of Frenetic, a gene trait in ASA.
    pub const FRENETIC_DRAIN: f64 = 1.075;

    /// Maximum torpor at a wild level.
    pub fn max_torpor(&self, level: f64) -> f64 {
        self.torpor * (1.0 + self.torpor_gain * (level - 1.0))
    }

    /// The wild level, in general fractional, that has this maximum torpor.
    pub fn level_with_torpor(&self, max_torpor: f64) -> Option<f64> {
        (self.torpor_gain > 0.0).then(|| 1.0 + (max_torpor / self.torpor - 1.0) / self.torpor_gain)
    }

    /// The affinity that tames it.
    pub fn affinity_needed(&self, level: Level) -> f64 {
        self.affinity + self.affinity_per_level * level.get()
    }

    /// The ways it can be tamed by feeding, the usual one first.
    pub fn methods(&self) -> impl Iterator<Item = Method> + use<> {
        let methods = [
            (self.knockout, Method::Knockout),
            (self.passive, Method::Passive),
        ];
        methods
            .into_iter()
            .filter_map(|(possible, method)| possible.then_some(method))
    }

    /// Checks that the creature can be tamed by `wanted`, or picks its usual method.
    pub fn method(&self, wanted: Option<Method>) -> Result<Method> {
        let usual = self.methods().next().unwrap_or(Method::Knockout);
        match wanted {
            Some(method)
                if method != usual && !self.methods().any(|possible| possible == method) =>
            {
                Err(Error::new(
                    format!("{} has no {method} taming", self.name),
                    format!("Leave the method out, or use {usual}"),
                ))
            }
            _ => Ok(wanted.unwrap_or(usual)),
        }
    }

    /// Refuses figures that no creature can have.
    pub(super) fn validate(&self) -> Result<()> {
        let refuse = |cause: String, remedy: &str| {
            Err(Error::new(
                format!("{} {cause}", quoted(&self.name)),
                remedy,
            ))
        };
        if names::key(&self.name).is_empty()
            || self.name.len() > 200
            || self.name.contains(char::is_control)
        {
            return refuse(
                "can't be a creature's name".into(),
                "Use up to 200 letters on one line",
            );
        }
        let fed = self.rules != Rules::Own;
        let positive = [
            ("torpor", Some(self.torpor)),
            ("food_rate", self.food_rate),
            (
                "affinity",
                fed.then_some(self.affinity + self.affinity_per_level),
            ),
            ("passive_affinity", self.passive_affinity.filter(|_| fed)),
            ("passive_hunger", self.passive_hunger.filter(|_| fed)),
        ];
        let not_negative = [
            ("torpor_gain", Some(self.torpor_gain)),
            ("torpor_rate", self.torpor_rate),
            ("affinity", Some(self.affinity)),
            ("affinity_per_level", Some(self.affinity_per_level)),
            ("ineffectiveness", Some(self.ineffectiveness)),
            ("health", Some(self.health)),
            ("health_gain", Some(self.health_gain)),
            ("food", Some(self.food)),
            ("food_gain", Some(self.food_gain)),
        ];
        let ranges = positive
            .map(|figure| (figure, 1e-9))
            .into_iter()
            .chain(not_negative.map(|figure| (figure, 0.0)));
        for ((figure, value), least) in ranges {
            if let Some(value) = value.filter(|value| !(least..=1e9).contains(value)) {
                let bound = if least > 0.0 { "above 0" } else { "0 or more" };
                return refuse(
                    format!("has a {figure} of {value}"),
                    &format!("Make it {bound}, and under a billion"),
                );
            }
        }
        Ok(())
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Knockout => "knockout",
            Self::Passive => "passive",
        })
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match names::key(text).as_str() {
            "knockout" | "ko" | "violent" => Ok(Self::Knockout),
            "passive" | "nonviolent" => Ok(Self::Passive),
            _ => Err(Error::new(
                format!("there is no method {}", quoted(text)),
                "Use knockout or passive",
            )),
        }
    }
}

/// Hit zones by their plain names, each with its factor on damage. Written `head:3 tail:0.5`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Zones(pub(super) Vec<(String, f64)>);

impl Zones {
    /// Each zone that the game data lists.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> + Clone {
        self.0.iter().map(|(zone, factor)| (zone.as_str(), *factor))
    }

    /// The zone that `typed` names, and its factor. Parts that every creature has count 1 unless listed.
    pub fn find(&self, typed: &str) -> Result<(&str, f64)> {
        const COMMON: [&str; 4] = ["body", "head", "back", "tail"];
        let listed = |wanted: &str| self.iter().find(|(zone, _)| names::same(zone, wanted));
        let other_word = [("back", "shell"), ("shell", "back")]
            .into_iter()
            .find(|(word, _)| names::same(word, typed));
        listed(typed)
            .or_else(|| listed(other_word?.1))
            .or_else(|| {
                COMMON
                    .into_iter()
                    .find(|zone| names::same(zone, typed))
                    .map(|zone| (zone, 1.0))
            })
            .ok_or_else(|| {
                let own = self
                    .iter()
                    .map(|(zone, _)| zone)
                    .filter(|zone| !COMMON.contains(zone));
                let zones: Vec<&str> = COMMON.into_iter().chain(own).collect();
                Error::new(
                    format!("it has no hit zone {}", quoted(typed)),
                    format!("Use {}", names::list(&zones, "or")),
                )
            })
    }
}

impl TryFrom<String> for Zones {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let zone = |entry: &str| {
            let (name, factor) = entry.split_once(':')?;
            let factor = factor
                .parse()
                .ok()
                .filter(|factor| (0.0..=1000.0).contains(factor))?;
            Some((names::key(name), factor))
        };
        let zones = text.split_whitespace().map(zone).collect::<Option<_>>();
        zones.map(Self).ok_or_else(|| {
            Error::new(
                format!("{} is no list of hit zones", quoted(&text)),
                "Write it like \"head:3 tail:0.5\"",
            )
        })
    }
}

impl From<Zones> for String {
    fn from(zones: Zones) -> Self {
        zones
            .iter()
            .map(|(zone, factor)| format!("{zone}:{factor}"))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

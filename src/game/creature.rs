//! One creature's figures, and what follows from them alone.

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Food, Level, Zones, names};
use crate::error::{Error, ErrorKind, Result, quoted};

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
    /// The least seconds between hand feeds, if not the usual.
    pub least_feed_interval: Option<f64>,
    /// The least level of a player who feeds it by hand.
    pub least_player_level: Option<u32>,
    /// Whether it must be knocked out in a way of its own, since tranquillisers don't drop it.
    pub own_knockout: bool,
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
    /// Why its plan may be wrong.
    pub doubt: Option<String>,
    /// The game's identifier for it, by which newer value files find it.
    pub blueprint: String,
    /// What it eats; empty where that isn't known.
    #[serde(skip)]
    pub foods: Arc<[Food]>,
    /// The creature that it was made from, whose attacks and resistances it has.
    #[serde(skip)]
    pub kin: Option<String>,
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
    /// It can't be tamed. It is known only so that readings of it can be checked.
    Never,
}

impl Rules {
    /// Whether there can be a feeding plan.
    pub fn is_fed(self) -> bool {
        matches!(self, Self::Usual | Self::Untimed)
    }
}

/// The two ways of taming by feeding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Method {
    /// Knocked out, and fed through its inventory.
    Knockout,
    /// Awake, and fed by hand.
    Passive,
}

impl Creature {
    /// The step in which the game shows torpor and food. A reading may pass the maximum by this much.
    pub const DISPLAY_STEP: f64 = 0.1;

    /// Speed's place among the game's twelve stats.
    pub(super) const SPEED_STAT: usize = 9;

    /// The factor on drain of the lowest tier of Frenetic, a gene trait in ASA.
    pub const FRENETIC_DRAIN: f64 = 1.075;

    /// The name that its attacks, resistances and reported foods go by.
    pub(super) fn name_on_record(&self) -> &str {
        self.kin.as_deref().unwrap_or(&self.name)
    }

    /// The last part of its blueprint, which server settings name with `_C` after it.
    pub fn class(&self) -> &str {
        class_of(&self.blueprint)
    }

    /// Whether it has a speed stat.
    pub fn has_speed(&self) -> bool {
        self.stats_present & (1 << Self::SPEED_STAT) != 0
    }

    /// Whether its figures allow the feeding arithmetic, whatever its rules.
    pub(super) fn has_feeding_figures(&self) -> bool {
        let by_hand = [self.passive_affinity, self.passive_hunger];
        by_hand.iter().flatten().all(|&factor| factor > 0.0)
            && self.affinity + self.affinity_per_level > 0.0
    }

    /// Gives it a diet. Since that says that feeding tames it, one with a method of its own gets counts, but no times.
    pub(super) fn set_diet(&mut self, foods: Arc<[Food]>) {
        self.foods = foods;
        if self.rules == Rules::Own && self.has_feeding_figures() {
            self.rules = Rules::Untimed;
        }
    }

    /// The same creature, assumed to eat as `other` does.
    pub fn eating_like(&self, other: &Self) -> Result<Self> {
        if other.foods.is_empty() {
            let cause = format!("{} has no diet to borrow", other.name);
            return Err(Error::new(
                cause,
                "Name a creature that has one, such as Rex or Stegosaurus",
            )
            .of_kind(ErrorKind::MissingFigure));
        }
        let mut creature = self.clone();
        creature.set_diet(other.foods.iter().map(Food::as_assumed).collect());
        Ok(creature)
    }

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
                )
                .of_kind(ErrorKind::Impossible))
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
        let fed = self.rules.is_fed();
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
            ("least_feed_interval", self.least_feed_interval),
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

/// The last part of a blueprint's path.
pub(crate) fn class_of(blueprint: &str) -> &str {
    blueprint.rsplit(['.', '/']).next().unwrap_or(blueprint)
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

impl TryFrom<String> for Method {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

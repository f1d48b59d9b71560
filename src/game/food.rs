//! Foods and narcotics, and finding a food in a creature's diet.

use std::{fmt, str::FromStr, sync::LazyLock};

use serde::{Deserialize, Serialize};

use super::{Count, Creature, bundled, names};
use crate::error::{Error, ErrorKind, Result, quoted};

const KIBBLE: &str = "Kibble";
const KIBBLE_TIERS: [&str; 6] = [
    "Basic",
    "Simple",
    "Regular",
    "Superior",
    "Exceptional",
    "Extraordinary",
];

/// What one item of a food does for one creature.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Food {
    /// Its name in the game.
    pub name: String,
    /// The food that one feed restores.
    pub food_value: f64,
    /// The affinity that one item gives, before any multiplier.
    pub affinity: f64,
    /// How many items make one feed.
    pub stack: u32,
    /// Whether its source marks the figures as unconfirmed.
    pub unconfirmed: bool,
    /// Whether the figures are assumed, since the game data has none for this creature.
    #[serde(default)]
    pub assumed: bool,
}

impl Food {
    pub(super) fn new(name: &str, food_value: f64, affinity: f64) -> Self {
        Self {
            name: name.to_owned(),
            food_value,
            affinity,
            stack: 1,
            unconfirmed: false,
            assumed: false,
        }
    }

    /// The same, for a creature that isn't known to take it so.
    pub(super) fn as_assumed(&self) -> Self {
        Self {
            assumed: true,
            ..self.clone()
        }
    }

    /// The rank of an ordinary kibble, from 0 for Basic.
    pub(super) fn kibble_tier(&self) -> Option<usize> {
        let tier = self.name.strip_suffix(KIBBLE)?.trim_end();
        KIBBLE_TIERS.iter().position(|known| *known == tier)
    }

    /// The name that its food value goes by: the ordinary kibbles share one.
    pub fn family(&self) -> &str {
        if self.kibble_tier().is_some() {
            KIBBLE
        } else {
            &self.name
        }
    }

    /// Whether it is a kibble of any kind.
    pub fn is_kibble(&self) -> bool {
        self.name.ends_with(KIBBLE)
    }

    pub(super) fn validate(&self) -> Result<()> {
        let in_range = |figure: f64| (0.001..=1e9).contains(&figure);
        let named = !names::key(&self.name).is_empty() && !self.name.contains(char::is_control);
        if named && in_range(self.food_value) && in_range(self.affinity) && self.stack > 0 {
            return Ok(());
        }
        let cause = format!(
            "the food {} has figures that no food can have",
            quoted(&self.name)
        );
        Err(Error::new(
            cause,
            "Give it a name, and a food_value and an affinity above 0",
        ))
    }
}

impl Creature {
    /// What plain "kibble" means for it: the lowest tier that gives it the most affinity.
    pub fn kibble(&self) -> Option<&Food> {
        let tiers = self
            .foods
            .iter()
            .filter_map(|food| Some((food.kibble_tier()?, food)));
        tiers
            .min_by(|a, b| b.1.affinity.total_cmp(&a.1.affinity).then(a.0.cmp(&b.0)))
            .map(|(_, food)| food)
    }

    /// The food in its diet that `typed` names.
    pub fn find_food(&self, typed: &str) -> Result<&Food> {
        let diet = self.foods.iter().map(|food| food.name.as_str());
        let as_spelt = || self.foods.iter().find(|food| food.name == typed);
        let kibble = || self.kibble().filter(|_| names::same(typed, KIBBLE));
        let shortened =
            || names::position(typed, diet.clone()).map(|position| &self.foods[position]);
        as_spelt()
            .or_else(kibble)
            .or_else(shortened)
            .ok_or_else(|| {
                if self.foods.is_empty() {
                    return Error::new(
                        format!("{}'s diet isn't known", self.name),
                        "Give it another creature's",
                    )
                    .of_kind(ErrorKind::MissingFigure);
                }
                let eats: Vec<&str> = self
                    .everyday_foods()
                    .take(12)
                    .map(|food| food.name.as_str())
                    .collect();
                let near = names::near(typed, diet);
                let guess = near
                    .first()
                    .map(|name| format!("Did you mean {name}? "))
                    .unwrap_or_default();
                let cause = format!("{} doesn't eat {}", self.name, quoted(typed));
                Error::new(
                    cause,
                    format!("{guess}It eats {}", names::list(&eats, "and")),
                )
                .of_kind(ErrorKind::UnknownName)
            })
    }

    /// Its diet, with the kibbles folded into the one worth making.
    pub fn everyday_foods(&self) -> impl Iterator<Item = &Food> {
        let kibble = self.kibble();
        self.foods
            .iter()
            .filter(move |food| food.name == KIBBLE || !food.is_kibble() || Some(*food) == kibble)
    }
}

/// Part of a meal as it is typed: `Raw Meat:20`, or `Raw Meat` for as many as it takes.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Portion {
    /// The food's name or short form.
    pub food: String,
    /// How many items; `None` fills the rest of the meal.
    pub count: Option<u64>,
}

impl Portion {
    /// The largest count that may be typed.
    pub const MAX_COUNT: u64 = Count::MAX as u64;

    /// A whole meal as [`Portion::parse_meal`] reads it.
    pub fn spell_meal(meal: &[Self]) -> String {
        meal.iter()
            .map(Self::to_string)
            .collect::<Vec<_>>()
            .join(" + ")
    }

    /// Reads a whole meal, such as `Raw Prime Meat:5 + Raw Meat`.
    pub fn parse_meal(text: &str) -> Result<Vec<Self>> {
        text.split('+').map(str::parse).collect()
    }
}

impl FromStr for Portion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((food, count)) = text.rsplit_once(':') else {
            return Ok(Self {
                food: text.trim().to_owned(),
                count: None,
            });
        };
        Ok(Self {
            food: food.trim().to_owned(),
            count: Some(count.parse::<Count>()?.get() as u64),
        })
    }
}

impl TryFrom<String> for Portion {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl fmt::Display for Portion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.food)?;
        self.count.map_or(Ok(()), |count| write!(f, ":{count}"))
    }
}

/// Something force-fed to keep a creature asleep.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Narcotic {
    /// Its name in JSON, such as `bio_toxin`.
    pub key: String,
    /// Its name in the game.
    pub name: String,
    /// The torpor that one dose adds.
    pub torpor: f64,
    /// How long one dose acts. Drain pauses meanwhile.
    pub seconds: f64,
}

impl Narcotic {
    /// All four, with Narcotic itself first.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Narcotic>> =
            LazyLock::new(|| bundled::rows(include_str!("../../data/narcotics.csv")));
        &ALL
    }

    /// The narcotic that `typed` names.
    pub fn find(typed: &str) -> Result<&'static Self> {
        let all = Self::all().iter().map(|narcotic| narcotic.name.as_str());
        let position = names::position(typed, all.clone());
        position
            .map(|at| &Self::all()[at])
            .ok_or_else(|| names::unknown("narcotic", typed, all, "Use narcotic"))
    }
}

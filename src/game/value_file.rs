//! The shape of ARK Smart Breeding's value files, and what their figures mean in ours.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::{Creature, Food, Game, Rules, Zones, bundled, class_of, diets, names};
use crate::error::{Error, Result};

const HEALTH: usize = 0;
const TORPOR: usize = 2;
const FOOD: usize = 4;
const CRAFTING: usize = 11;
/// ASE spreads wild points over seven stats, whether or not the creature has them all. Flyers lack
/// speed, and a few have crafting too.
const ASE_WILD_STATS: u8 = 7;
/// The engine's default hunger. A creature left with it, or less, isn't tamed by its appetite.
const PLACEHOLDER_HUNGER: f64 = 0.01 * 0.05;
/// Variants that mark a copy with placeholder figures.
const COPIES: [&str; 7] = [
    "Mission",
    "Race",
    "Minion",
    "Boss",
    "Summoned",
    "VR",
    "Corrupted",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ValueFile<'text> {
    #[serde(default)]
    pub version: String,
    #[serde(rename = "mod")]
    origin: Option<Mod>,
    /// Each is read alone, so that an odd one costs only itself.
    #[serde(default, borrow)]
    pub species: Vec<&'text RawValue>,
    #[serde(default)]
    taming_food_data: BTreeMap<String, Diet>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Mod {
    id: String,
    tag: String,
    #[serde(rename = "ASA")]
    asa: bool,
}

/// In an overlay, only the blueprint path is certain to be there.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Species {
    pub blueprint_path: String,
    name: Option<String>,
    #[serde(default)]
    variants: Vec<String>,
    full_stats_raw: Option<Vec<Option<Vec<f64>>>>,
    taming: Option<Taming>,
    breeding: Option<IgnoredAny>,
    bone_damage_adjusters: Option<BTreeMap<String, f64>>,
    skip_wild_level_stats: Option<u32>,
    #[serde(default)]
    is_flyer: bool,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Taming {
    violent: bool,
    non_violent: bool,
    taming_ineffectiveness: Option<f64>,
    affinity_needed0: f64,
    #[serde(rename = "affinityIncreasePL")]
    affinity_per_level: f64,
    #[serde(rename = "torporDepletionPS0")]
    torpor_rate: Option<f64>,
    food_consumption_base: f64,
    food_consumption_mult: f64,
    wake_affinity_mult: Option<f64>,
    wake_food_depl_mult: Option<f64>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Diet {
    eats: Vec<String>,
    special_food_values: BTreeMap<String, FoodValues>,
}

#[derive(Deserialize)]
struct FoodValues {
    f: f64,
    a: f64,
    q: Option<u32>,
    #[serde(default)]
    u: bool,
}

#[derive(Deserialize)]
struct Bone {
    fragment: String,
    zone: Option<String>,
    only_for: Option<String>,
}

impl<'text> ValueFile<'text> {
    pub fn parse(text: &'text str) -> Result<Self> {
        let remedy = "Use one of ARK Smart Breeding's value files, such as a mod's from its json/values folder";
        let file: Self =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
                Error::new(format!("this is not a value file: {error}"), remedy)
                    .at_line(error.line() as u32)
            })?;
        if file.species.is_empty() && file.taming_food_data.is_empty() {
            return Err(Error::new("it holds no species and no diets", remedy));
        }
        Ok(file)
    }

    /// Each species, or the name of one that can't be read.
    pub fn species(&self) -> impl Iterator<Item = Result<Species, String>> {
        let name_of = |entry: &RawValue| {
            let entry: serde_json::Value = serde_json::from_str(entry.get()).unwrap_or_default();
            entry["name"].as_str().unwrap_or_default().to_owned()
        };
        self.species
            .iter()
            .map(move |entry| serde_json::from_str(entry.get()).map_err(|_| name_of(entry)))
    }

    /// What tells it from every other file but its own later versions.
    pub fn id(&self) -> String {
        match &self.origin {
            Some(origin) => format!("{} {}", origin.id, origin.tag),
            None if self.species.is_empty() => "diets".to_owned(),
            None => "ASE".to_owned(),
        }
    }

    /// The game that it is for; diets serve both.
    pub fn game(&self) -> Option<Game> {
        let asa = self
            .origin
            .as_ref()
            .is_some_and(|origin| origin.asa || origin.id == "ASA");
        (!self.species.is_empty()).then_some(if asa { Game::Asa } else { Game::Ase })
    }

    /// The tag of the mod that it describes, unless it is the game's own.
    pub fn mod_tag(&self) -> Option<String> {
        let origin = self.origin.as_ref().filter(|origin| origin.id != "ASA")?;
        let tag = if origin.tag.is_empty() {
            &origin.id
        } else {
            &origin.tag
        };
        Some(tag.chars().filter(|c| !c.is_control()).take(60).collect())
    }

    /// Each creature's foods in `game`.
    pub fn diets(&self, game: Game) -> BTreeMap<String, Vec<Food>> {
        let defaults = self
            .taming_food_data
            .get("default")
            .map(|diet| &diet.special_food_values);
        let food = |diet: &Diet, name: &String| {
            let values = diet
                .special_food_values
                .get(name)
                .or_else(|| defaults?.get(name))?;
            let in_asa_only = name.strip_suffix(" (ASA)");
            // Plain "Kibble" is the entry for the kibbles of before 2019.
            let obtainable = name != "Kibble" && !name.ends_with("(SpeedHack)");
            let food = Food {
                stack: values.q.unwrap_or(1),
                unconfirmed: values.u,
                ..Food::new(in_asa_only.unwrap_or(name), values.f, values.a)
            };
            (obtainable && (in_asa_only.is_none() || game == Game::Asa) && food.validate().is_ok())
                .then_some(food)
        };
        let foods = |diet: &Diet| {
            diet.eats
                .iter()
                .filter_map(|name| food(diet, name))
                .collect::<Vec<_>>()
        };
        let diets = self
            .taming_food_data
            .iter()
            .map(|(name, diet)| (name.clone(), foods(diet)));
        let mut diets = diets.filter(|(_, foods)| !foods.is_empty()).collect();
        diets::add_missing_foods(&mut diets);
        diets
    }
}

impl Species {
    /// Whether it has the figures of a creature, and isn't only an overlay on one.
    pub fn is_whole(&self) -> bool {
        self.name.is_some() && self.taming.is_some() && self.stat(TORPOR).is_some()
    }

    /// Whether the game flags it as tamed by knock-out or by hand.
    pub fn is_flagged_tameable(&self) -> bool {
        self.taming
            .as_ref()
            .is_some_and(|taming| taming.violent || taming.non_violent)
    }

    /// Whether it can be bred, and so can be owned.
    pub fn is_bred(&self) -> bool {
        self.breeding.is_some()
    }

    /// Whether it is a copy of a creature for a mission or a boss.
    pub fn is_copy(&self) -> bool {
        self.name().starts_with("VR ")
            || self
                .variants
                .iter()
                .any(|variant| COPIES.contains(&variant.as_str()))
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default().trim()
    }

    /// What may tell it from another blueprint of its name, the plainest first.
    pub fn labels(&self) -> impl Iterator<Item = String> {
        let labels = [
            self.variants.join(" "),
            class_of(&self.blueprint_path).to_owned(),
            self.blueprint_path.clone(),
        ];
        labels.into_iter().filter(|label| !label.is_empty())
    }

    /// Of the blueprints that share a name, the plainest sorts first.
    pub fn plainness(&self) -> (bool, usize, usize, &str) {
        (
            self.is_copy(),
            self.variants.len(),
            self.blueprint_path.len(),
            &self.blueprint_path,
        )
    }

    /// `creature` with every figure that this entry gives.
    pub fn laid_over(&self, mut creature: Creature, game: Game) -> Creature {
        creature.blueprint.clone_from(&self.blueprint_path);
        if self.full_stats_raw.is_some() {
            (creature.torpor, creature.torpor_gain) = self.stat(TORPOR).unwrap_or_default();
            (creature.health, creature.health_gain) = self.stat(HEALTH).unwrap_or_default();
            (creature.food, creature.food_gain) = self.stat(FOOD).unwrap_or_default();
            creature.stats_present = (0..12)
                .filter(|&stat| self.stat(stat).is_some())
                .map(|stat| 1 << stat)
                .sum();
        }
        if self.full_stats_raw.is_some() || self.skip_wild_level_stats.is_some() {
            let usual = match game {
                Game::Asa => asa_wild_stats(creature.stats_present, self.skip_wild_level_stats),
                Game::Ase => {
                    let crafts = self.stat(CRAFTING).is_some_and(|(_, gain)| gain > 0.0);
                    ASE_WILD_STATS - u8::from(self.is_flyer) + u8::from(crafts)
                }
            };
            creature.wild_stats = wild_stats_in_saves(game, &creature.name).unwrap_or(usual);
        }
        if let Some(bones) = &self.bone_damage_adjusters {
            creature.zones = zones(&creature.name, bones);
        }
        if let Some(taming) = &self.taming {
            taming.apply_to(&mut creature);
        }
        creature.apply_known_method(game);
        creature
    }

    /// A stat's base and its gain per wild point.
    fn stat(&self, index: usize) -> Option<(f64, f64)> {
        match self.full_stats_raw.as_ref()?.get(index)?.as_deref()? {
            [base, gain, ..] => Some((*base, *gain)),
            _ => None,
        }
    }
}

impl Taming {
    fn apply_to(&self, creature: &mut Creature) {
        // The product of two short decimals, without the binary dust.
        let hunger =
            (self.food_consumption_base * self.food_consumption_mult * 1e12).round() / 1e12;
        creature.knockout = self.violent;
        creature.passive = self.non_violent;
        creature.torpor_rate = self.torpor_rate;
        creature.food_rate = (hunger > PLACEHOLDER_HUNGER * 1.001).then_some(hunger);
        creature.affinity = self.affinity_needed0;
        creature.affinity_per_level = self.affinity_per_level;
        creature.ineffectiveness = self.taming_ineffectiveness.unwrap_or_default();
        creature.passive_affinity = self.wake_affinity_mult;
        creature.passive_hunger = self.wake_food_depl_mult;
        let is_fed = (self.violent || self.non_violent)
            && self.taming_ineffectiveness.is_some()
            && creature.has_feeding_figures()
            && (hunger <= 0.0 || creature.food_rate.is_some());
        creature.rules = if is_fed { Rules::Usual } else { Rules::Own };
    }
}

/// How many stats take wild points in ASA. Every mask skips speed, so a missing one is taken to.
pub(super) fn asa_wild_stats(present: u32, mask: Option<u32>) -> u8 {
    (present & !mask.unwrap_or(1 << Creature::SPEED_STAT) & !(1 << TORPOR)).count_ones() as u8
}

/// The number of stats that saves show for a species, where the usual rules give another.
fn wild_stats_in_saves(game: Game, name: &str) -> Option<u8> {
    static EXCEPTIONS: LazyLock<Vec<(Game, String, u8)>> =
        LazyLock::new(|| bundled::rows(include_str!("../../data/wild-stats.csv")));
    let exception = EXCEPTIONS
        .iter()
        .find(|(of_game, species, _)| *of_game == game && species == names::species(name));
    exception.map(|&(.., stats)| stats)
}

/// Names each zone after the first bone in `data/bones.csv` that the creature has.
fn zones(creature: &str, bones: &BTreeMap<String, f64>) -> Zones {
    static BONES: LazyLock<Vec<Bone>> =
        LazyLock::new(|| bundled::rows(include_str!("../../data/bones.csv")));
    let mut unnamed: Vec<(String, f64)> = bones
        .iter()
        .map(|(bone, factor)| (bone.to_lowercase(), *factor))
        .collect();
    let mut zones: Vec<(String, f64)> = Vec::new();
    for rule in BONES.iter().filter(|rule| {
        rule.only_for
            .as_deref()
            .is_none_or(|only| only == names::species(creature))
    }) {
        let matched: Vec<_> = unnamed
            .extract_if(.., |(bone, _)| bone.contains(&rule.fragment))
            .collect();
        let Some((zone, (_, factor))) = rule.zone.as_ref().zip(matched.last()) else {
            continue;
        };
        if !zones.iter().any(|(known, _)| known == zone) && (0.0..=1000.0).contains(factor) {
            zones.push((zone.clone(), *factor));
        }
    }
    Zones(zones)
}

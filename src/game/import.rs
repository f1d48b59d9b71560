//! Turning a value file into creatures and diets that a catalog can take in.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter;

use serde::{Deserialize, Serialize};

use super::value_file::{Species, ValueFile};
use super::{Catalog, Creature, Food, Game, methods, names};
use crate::error::{Error, Result};

const FORMAT: u32 = 1;
const MAX_SPECIES: usize = 20_000;

/// What one Smart Breeding value file adds to one game. A workspace stores it as JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Import {
    format: u32,
    /// The game that it adds to.
    pub game: Game,
    /// The value file that it is from.
    #[serde(flatten)]
    pub origin: Origin,
    /// The version that the file states.
    pub version: String,
    /// New and updated creatures.
    pub creatures: Vec<Creature>,
    /// Foods, by the name of the creature that eats them.
    pub diets: BTreeMap<String, Vec<Food>>,
    /// The entries that were left out, which aren't stored.
    #[serde(skip)]
    pub skipped: Vec<Skipped>,
}

/// Which value file an import is from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// `mod` and the mod's tag; `game` for the game's own creatures, `diets` for its diets.
    pub source: String,
    /// What tells two mods of one tag apart. Not every stored import has it.
    id: Option<String>,
}

/// An entry of a value file that wasn't imported.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Skipped {
    /// Its name; empty if it has none.
    pub name: String,
    /// Why it wasn't.
    #[serde(flatten)]
    pub reason: SkipReason,
}

/// Why an entry of a value file wasn't imported.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "code", content = "cause", rename_all = "snake_case")]
pub enum SkipReason {
    /// It isn't in the form of a species, or lacks a name, torpor or taming figures.
    Unreadable,
    /// It can't be tamed or bred.
    Untameable,
    /// It has a name or figure that no creature can have.
    Impossible(String),
}

impl Import {
    /// The game that a value file is for (`None` if it serves both), and which file it is.
    pub fn identify(value_file: &str) -> Result<(Option<Game>, Origin)> {
        ValueFile::parse(value_file).map(|file| (file.game(), Origin::of(&file)))
    }

    /// Reads a value file. Entries that give only some figures take the rest from `catalog`.
    pub fn from_value_file(text: &str, catalog: &Catalog) -> Result<Self> {
        let file = ValueFile::parse(text)?;
        if file.species.len() > MAX_SPECIES {
            return Err(Error::new(
                format!("it holds over {MAX_SPECIES} species"),
                "Import one mod at a time",
            ));
        }
        let mut import = Self {
            format: FORMAT,
            game: catalog.game(),
            origin: Origin::of(&file),
            version: file.version.clone(),
            creatures: Vec::new(),
            diets: file.diets(catalog.game()),
            skipped: Vec::new(),
        };
        let by_blueprint: HashMap<&str, &Creature> = catalog
            .creatures()
            .iter()
            .map(|known| (known.blueprint.as_str(), known))
            .collect();
        let mut newcomers = Vec::new();
        for entry in file.species() {
            match entry {
                Err(name) => import.skip(&name, SkipReason::Unreadable),
                Ok(entry) => match by_blueprint.get(entry.blueprint_path.as_str()) {
                    Some(&known) => import.add(entry.laid_over(known.clone(), import.game)),
                    None => newcomers.push(entry),
                },
            }
        }
        newcomers.sort_by(|a, b| a.plainness().cmp(&b.plainness()));
        match file.mod_tag() {
            Some(tag) => import.add_mods_own(&newcomers, &tag, catalog),
            None => import.add_games_own(&newcomers),
        }
        Ok(import)
    }

    fn add(&mut self, creature: Creature) {
        match creature.validate() {
            Ok(()) => self.creatures.push(creature),
            Err(mut error) => self.skip(
                &creature.name,
                SkipReason::Impossible(error.problems.remove(0).cause),
            ),
        }
    }

    fn skip(&mut self, name: &str, reason: SkipReason) {
        self.skipped.push(Skipped {
            name: name.to_owned(),
            reason,
        });
    }

    fn keys(&self) -> HashSet<String> {
        self.creatures
            .iter()
            .map(|creature| names::key(&creature.name))
            .collect()
    }

    fn newcomer(&self, entry: &Species, name: &str) -> Creature {
        let named = Creature {
            name: name.to_owned(),
            ..Creature::default()
        };
        entry.laid_over(named, self.game)
    }

    /// The game has hundreds of copies with placeholder figures, so only the plainest of each name is taken.
    fn add_games_own(&mut self, entries: &[Species]) {
        let mut taken = self.keys();
        for entry in entries.iter().filter(|entry| entry.is_whole()) {
            let is_tameable = methods::is_listed(entry.name())
                || (entry.is_flagged_tameable() && !entry.is_copy());
            if is_tameable && taken.insert(names::key(entry.name())) {
                self.add(self.newcomer(entry, entry.name()));
            }
        }
    }

    /// Every blueprint that can be owned is taken, unless a plainer one of its name stands for it.
    fn add_mods_own(&mut self, entries: &[Species], tag: &str, catalog: &Catalog) {
        let mut taken = self.keys();
        let mut plainest: HashMap<String, Creature> = HashMap::new();
        for entry in entries {
            let (name, key) = (entry.name(), names::key(entry.name()));
            let can_be_owned = entry.is_flagged_tameable() || entry.is_bred();
            if !entry.is_whole() || !can_be_owned {
                if !plainest.contains_key(&key) {
                    self.skip(
                        name,
                        if entry.is_whole() {
                            SkipReason::Untameable
                        } else {
                            SkipReason::Unreadable
                        },
                    );
                }
                continue;
            }
            let figures = Creature {
                name: String::new(),
                blueprint: String::new(),
                ..self.newcomer(entry, name)
            };
            let labels: Vec<String> = match plainest.get(&key) {
                Some(plainer) if entry.is_copy() || *plainer == figures => continue,
                Some(_) => entry.labels().collect(),
                None => iter::once(tag.to_owned()).chain(entry.labels()).collect(),
            };
            // A mod's own Rex must not pass for the game's.
            let labelled = labels.iter().map(|label| format!("{name} ({label})"));
            let mut names = iter::once(name.to_owned()).chain(labelled);
            let is_free = |name: &String| {
                catalog.lookup(name).is_none() && !taken.contains(&names::key(name))
            };
            let Some(name) = names.find(is_free) else {
                continue;
            };
            let creature = self.newcomer(entry, &name);
            if creature.validate().is_ok() {
                taken.insert(names::key(&name));
                plainest.entry(key).or_insert(figures);
            }
            self.add(creature);
        }
        self.skipped.retain(|skipped| {
            skipped.reason != SkipReason::Untameable
                || !plainest.contains_key(&names::key(&skipped.name))
        });
    }

    /// Reads what [`Import::to_json`] wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        let remedy = "Delete it and import its value file again";
        let import: Self = serde_json::from_str(text).map_err(|error| {
            Error::new(format!("it is damaged: {error}"), remedy).at_line(error.line() as u32)
        })?;
        if import.format != FORMAT {
            return Err(Error::new(
                format!("it has format {}, not {FORMAT}", import.format),
                "Update tamefit",
            ));
        }
        import.creatures.iter().try_for_each(Creature::validate)?;
        import
            .diets
            .values()
            .flatten()
            .try_for_each(Food::validate)?;
        Ok(import)
    }

    /// The form in which a workspace stores it.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("maps with text keys serialise") + "\n"
    }
}

impl Origin {
    fn of(file: &ValueFile) -> Self {
        let own = if file.species.is_empty() {
            "diets"
        } else {
            "game"
        };
        Self {
            source: file
                .mod_tag()
                .map_or(own.to_owned(), |tag| format!("mod {tag}")),
            id: Some(file.id()),
        }
    }

    /// Whether the two are versions of one file.
    pub fn is_same(&self, other: &Self) -> bool {
        self.source == other.source
            && self
                .id
                .as_ref()
                .zip(other.id.as_ref())
                .is_none_or(|(own, other)| own == other)
    }

    /// Whether it is a mod's.
    pub fn is_mod(&self) -> bool {
        self.source.starts_with("mod ")
    }
}

impl Catalog {
    /// Takes in an import's creatures and diets, unless they are for the other game.
    pub fn add_import(&mut self, import: Import) {
        if import.game != self.game() {
            return;
        }
        let is_mod = import.origin.is_mod();
        for mut creature in import.creatures {
            creature.apply_known_method(self.game());
            if let Some(known) = self
                .named(&creature.name)
                .filter(|known| is_mod && known.blueprint != creature.blueprint)
            {
                // The game has taken up a name since the mod was imported, and the user's rows mean the mod's.
                let kin = Some(known.name_on_record().to_owned());
                self.insert(Creature {
                    name: format!("{} ({})", known.name, self.game()),
                    kin,
                    ..known.clone()
                });
            }
            self.inherit(&mut creature);
            self.insert(creature);
        }
        for creature in self.creatures_mut() {
            let own = import.diets.get(&creature.name);
            if let Some(foods) = own.or_else(|| import.diets.get(names::species(&creature.name))) {
                creature.foods = foods.as_slice().into();
            }
        }
    }

    /// Value files have no diets, attacks or resistances. An update keeps those that it had, a
    /// variant eats as its species does, and a mod's "Rex (Big)" is assumed to be like a Rex.
    fn inherit(&self, creature: &mut Creature) {
        if let Some(known) = self.named(&creature.name) {
            creature.foods = known.foods.clone();
            creature.kin.clone_from(&known.kin);
        } else if let Some(species) = self.named(names::species(&creature.name)) {
            creature.foods = species.foods.clone();
        } else if let Some(namesake) = creature
            .name
            .split_once(" (")
            .and_then(|(name, _)| Some(&self.creatures()[self.lookup(name)?]))
        {
            creature.foods = namesake.foods.iter().map(Food::as_assumed).collect();
            creature.kin = Some(namesake.name_on_record().to_owned());
        }
    }
}

//! Turning a value file into creatures and diets that a catalog can take in.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::value_file::{Species, ValueFile};
use super::{Catalog, Creature, Food, Game, names};
use crate::error::{Error, Result};

const FORMAT: u32 = 1;
const MAX_SPECIES: usize = 20_000;

/// What one Smart Breeding value file adds to one game. A workspace stores it as JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Import {
    format: u32,
    /// The game that it adds to.
    pub game: Game,
    /// `mod` and the mod's tag; `game` for the game's own creatures, `diets` for its diets.
    pub source: String,
    /// The version that the file states.
    pub version: String,
    /// New and updated creatures.
    pub creatures: Vec<Creature>,
    /// Foods, by the name of the creature that eats them.
    pub diets: BTreeMap<String, Vec<Food>>,
}

impl Import {
    /// The game that a value file is for (`None` if it serves both), and its [`source`](Self::source).
    pub fn identify(value_file: &str) -> Result<(Option<Game>, String)> {
        ValueFile::parse(value_file).map(|file| (file.game(), source(&file)))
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
        let creatures = creatures(&file.species, file.mod_tag().as_deref(), catalog);
        creatures.iter().try_for_each(Creature::validate)?;
        let diets = file.diets(catalog.game);
        if creatures.is_empty() && diets.is_empty() {
            return Err(Error::new(
                "it holds no tameable creature",
                "Check that it is the right mod and game",
            ));
        }
        Ok(Self {
            format: FORMAT,
            game: catalog.game,
            source: source(&file),
            version: file.version,
            creatures,
            diets,
        })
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
        serde_json::to_string_pretty(self).expect("maps with text keys serialise") + "\n"
    }
}

fn source(file: &ValueFile) -> String {
    let own = if file.species.is_empty() {
        "diets"
    } else {
        "game"
    };
    file.mod_tag()
        .map_or(own.to_owned(), |tag| format!("mod {tag}"))
}

fn creatures(entries: &[Species], mod_tag: Option<&str>, catalog: &Catalog) -> Vec<Creature> {
    let known: HashMap<&str, &Creature> = catalog
        .creatures
        .iter()
        .map(|c| (c.blueprint.as_str(), c))
        .collect();
    let mut creatures = Vec::new();
    let mut newcomers = Vec::new();
    for entry in entries {
        match known.get(entry.blueprint_path.as_str()) {
            Some(&creature) => creatures.push(entry.laid_over(creature.clone(), catalog.game)),
            None if entry.is_tameable() => newcomers.push(entry),
            None => {}
        }
    }
    let mut taken: HashSet<String> = creatures
        .iter()
        .map(|creature| names::key(&creature.name))
        .collect();
    newcomers.sort_by_key(|entry| entry.plainness());
    for entry in newcomers {
        let name = entry.name.as_deref().unwrap_or_default().trim();
        // A mod's own Rex must not pass for the game's.
        let name = match mod_tag {
            Some(tag) if names::position(name, catalog.names()).is_some() => {
                format!("{name} ({tag})")
            }
            _ => name.to_owned(),
        };
        if taken.insert(names::key(&name)) {
            creatures.push(entry.laid_over(
                Creature {
                    name,
                    ..Creature::default()
                },
                catalog.game,
            ));
        }
    }
    creatures
}

impl Catalog {
    /// Takes in an import's creatures and diets, unless they are for the other game.
    pub fn add_import(&mut self, import: &Import) {
        if import.game != self.game {
            return;
        }
        for creature in &import.creatures {
            // Variants have no diet of their own, and eat as their species does.
            let eats_like = self
                .named(&creature.name)
                .or_else(|| self.named(names::species(&creature.name)));
            let foods = eats_like
                .map(|known| known.foods.clone())
                .unwrap_or_default();
            self.insert(Creature {
                foods,
                ..creature.clone()
            });
        }
        for creature in &mut self.creatures {
            let own = import.diets.get(&creature.name);
            if let Some(foods) = own.or_else(|| import.diets.get(names::species(&creature.name))) {
                creature.foods = foods.as_slice().into();
            }
        }
    }
}

//! All the creatures of one game.

use std::collections::{HashMap, hash_map::Entry};
use std::sync::LazyLock;

use super::{Creature, Game, Rules, names, tables};
use crate::error::{Error, ErrorKind, Result};

/// The creatures of one game: those compiled in, and any that a user imported or described.
///
/// ```
/// use tamefit::game::{Catalog, Game};
///
/// let catalog = Catalog::bundled(Game::Asa);
/// assert_eq!(catalog.find("aberrant anky")?.name, "Aberrant Ankylosaurus");
/// assert!(catalog.find("Rexx").unwrap_err().to_string().contains("Did you mean Rex"));
/// # Ok::<(), tamefit::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Catalog {
    game: Game,
    creatures: Vec<Creature>,
    /// Each creature's position, by the key of its name.
    by_key: HashMap<String, usize>,
}

/// A catalog for each game.
#[derive(Debug, Clone)]
pub struct Catalogs {
    /// ARK: Survival Ascended's.
    pub asa: Catalog,
    /// ARK: Survival Evolved's.
    pub ase: Catalog,
}

impl Catalogs {
    /// The game data that is compiled in.
    pub fn bundled() -> Self {
        Self {
            asa: Catalog::bundled(Game::Asa),
            ase: Catalog::bundled(Game::Ase),
        }
    }

    /// One game's catalog.
    pub fn of(&self, game: Game) -> &Catalog {
        match game {
            Game::Asa => &self.asa,
            Game::Ase => &self.ase,
        }
    }
}

impl Catalog {
    /// The game data that is compiled in.
    pub fn bundled(game: Game) -> Self {
        Self::new(game, tables::creatures(game))
    }

    pub(super) fn new(game: Game, creatures: Vec<Creature>) -> Self {
        let keys = creatures.iter().map(|creature| names::key(&creature.name));
        Self {
            game,
            by_key: keys.zip(0..).collect(),
            creatures,
        }
    }

    /// The game that it describes.
    pub fn game(&self) -> Game {
        self.game
    }

    /// Every creature, with the few that can't be tamed.
    pub fn creatures(&self) -> &[Creature] {
        &self.creatures
    }

    /// Names must stay as they are.
    pub(super) fn creatures_mut(&mut self) -> &mut [Creature] {
        &mut self.creatures
    }

    /// The creatures that a player can come to own.
    pub fn tameable(&self) -> impl Iterator<Item = &Creature> {
        self.creatures
            .iter()
            .filter(|creature| creature.rules != Rules::Never)
    }

    /// The creature that `typed` names, in any case or by a usual short form.
    pub fn find(&self, typed: &str) -> Result<&Creature> {
        self.position(typed)
            .map(|position| &self.creatures[position])
    }

    /// Whether `typed` names one of its creatures.
    pub fn has(&self, typed: &str) -> bool {
        self.lookup(typed).is_some()
    }

    /// The tameable creatures whose name or short form holds `query`, an exact match first.
    pub fn search(&self, query: &str) -> Vec<&Creature> {
        let key = names::key(query);
        let named = self.lookup(query).map(|at| &self.creatures[at].name);
        let holds_query = |name: &str| names::key(name).contains(&key);
        let matches = |creature: &&Creature| {
            Some(&creature.name) == named
                || holds_query(&creature.name)
                || names::aliases(&creature.name).any(holds_query)
        };
        let mut found: Vec<&Creature> = self.tameable().filter(matches).collect();
        found.sort_by_key(|creature| (Some(&creature.name) != named, &creature.name));
        found
    }

    pub(super) fn lookup(&self, typed: &str) -> Option<usize> {
        names::resolve(typed, |name| self.by_key.get(&names::key(name)).copied())
    }

    pub(super) fn position(&self, typed: &str) -> Result<usize> {
        self.lookup(typed).ok_or_else(|| self.unknown(typed))
    }

    /// The error for a name that it doesn't have.
    pub(super) fn unknown(&self, typed: &str) -> Error {
        static BUNDLED: LazyLock<Catalogs> = LazyLock::new(Catalogs::bundled);
        let other = BUNDLED.of(self.game.other());
        if let Some(position) = other.lookup(typed) {
            let cause = format!(
                "{} is only in {}",
                other.creatures[position].name, other.game
            );
            return Error::new(cause, "Check the game").of_kind(ErrorKind::OnlyInOtherGame);
        }
        const NOTHING_NEAR: &str = "Check the name, or add the mod that it is from";
        let names = self.tameable().map(|creature| creature.name.as_str());
        let error = names::unknown(
            &format!("{} creature", self.game),
            typed,
            names,
            NOTHING_NEAR,
        );
        error.of_kind(ErrorKind::UnknownCreature)
    }

    /// The creature with this very name, in any case.
    pub(super) fn named(&self, name: &str) -> Option<&Creature> {
        self.by_key
            .get(&names::key(name))
            .map(|&at| &self.creatures[at])
    }

    /// Adds a creature, in place of any with the same name.
    pub(super) fn insert(&mut self, creature: Creature) {
        match self.by_key.entry(names::key(&creature.name)) {
            Entry::Occupied(known) => self.creatures[*known.get()] = creature,
            Entry::Vacant(new) => {
                new.insert(self.creatures.len());
                self.creatures.push(creature);
            }
        }
    }
}

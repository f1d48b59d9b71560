//! All the creatures of one game.

use super::{Creature, Game, names, tables};
use crate::error::Result;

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
    pub(super) game: Game,
    pub(super) creatures: Vec<Creature>,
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
        Self {
            game,
            creatures: tables::creatures(game),
        }
    }

    /// The game that it describes.
    pub fn game(&self) -> Game {
        self.game
    }

    /// Every creature.
    pub fn creatures(&self) -> &[Creature] {
        &self.creatures
    }

    /// The creature that `typed` names, in any case or by a usual short form.
    pub fn find(&self, typed: &str) -> Result<&Creature> {
        self.position(typed)
            .map(|position| &self.creatures[position])
    }

    /// The creatures whose name or short form holds `query`, an exact match first.
    pub fn search(&self, query: &str) -> Vec<&Creature> {
        let (key, named) = (
            names::key(query),
            names::position(query, self.names()).map(|at| &self.creatures[at]),
        );
        let holds_query = |name: &str| names::key(name).contains(&key);
        let matches = |creature: &&Creature| {
            Some(*creature) == named
                || holds_query(&creature.name)
                || names::aliases(&creature.name).any(holds_query)
        };
        let mut found: Vec<&Creature> = self.creatures.iter().filter(matches).collect();
        found.sort_by_key(|creature| (Some(*creature) != named, &creature.name));
        found
    }

    pub(super) fn position(&self, typed: &str) -> Result<usize> {
        names::position(typed, self.names()).ok_or_else(|| {
            let remedy = "Check the game; `tamefit creatures` lists the names, and `tamefit import` adds a mod's";
            names::unknown(&format!("{} creature", self.game), typed, self.names(), remedy)
        })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.creatures.iter().map(|creature| creature.name.as_str())
    }

    pub(super) fn named(&self, name: &str) -> Option<&Creature> {
        self.creatures
            .iter()
            .find(|creature| creature.name.eq_ignore_ascii_case(name))
    }

    /// Adds a creature, in place of any with the same name.
    pub(super) fn insert(&mut self, creature: Creature) {
        match self
            .creatures
            .iter_mut()
            .find(|known| known.name.eq_ignore_ascii_case(&creature.name))
        {
            Some(known) => *known = creature,
            None => self.creatures.push(creature),
        }
    }
}

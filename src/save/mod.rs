//! The game's own files, read into what they say of each creature.
//!
//! These files hold people's names and account ids. Only the fields in `words` are read, everything
//! else is skipped by its size, and no error quotes a file's contents. `docs/saves.md` has the layouts.

mod archive;
mod backups;
mod creature;
mod cursor;
mod file;
mod format;
mod library;
mod pod;
mod properties;
mod rows;
mod words;
mod world;

pub use creature::{SavedCreature, Stage, StoredDrain};
pub use cursor::Damage;
pub use file::{SaveError, read_file};
pub use format::{Format, Unread};
pub use rows::{Harvest, Skip, Tally};

use crate::game::Game;

/// The most creatures that one file may hold. A full server has some tens of thousands.
const MAX_CREATURES: usize = 2_000_000;

/// What one file holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Contents {
    /// What kind of file it is.
    pub format: Format,
    /// The game that it is from.
    pub game: Game,
    /// Its creatures, live and stored.
    pub creatures: Vec<SavedCreature>,
    /// How many records in it look like creatures and can't be read.
    pub damaged: usize,
}

impl Contents {
    fn new(format: Format, game: Game) -> Self {
        Self {
            format,
            game,
            creatures: Vec::new(),
            damaged: 0,
        }
    }

    /// Reads any kind of file but a world, which is a database and must be opened by [`read_file`].
    pub fn parse(bytes: &[u8]) -> Result<Self, SaveError> {
        let contents = match Format::of(bytes)? {
            Format::World => Err(Damage::Unexpected),
            Format::Archive => archive::read(bytes),
            Format::PodBackup => backups::read_pods(bytes),
            Format::DinoStorage => backups::read_dino_storage(bytes),
            Format::Library => library::read(bytes),
        };
        Ok(contents?)
    }

    /// Takes in one record. A damaged one is counted, and doesn't stop the rest.
    fn add(&mut self, record: Result<Option<SavedCreature>, Damage>) -> Result<(), Damage> {
        match record {
            Ok(creature) => self.creatures.extend(creature),
            Err(_) => self.damaged += 1,
        }
        if self.creatures.len() > MAX_CREATURES {
            Err(Damage::TooLarge)
        } else {
            Ok(())
        }
    }
}

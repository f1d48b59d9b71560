//! From saved creatures to rows of measurements.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Contents, SavedCreature, Stage};
use crate::calculator::bonus_levels;
use crate::game::{Catalogs, Creature, Game, Level, class_of};
use crate::measurement::{Batch, Column, Kind, Wild, hash::mix};

/// Where each of [`Wild::POINT_COLUMNS`] stands in the game's order of stats.
const POINT_STATS: [usize; 8] = [0, 1, 3, 4, 7, 8, 9, 11];
/// At most so many unknown blueprints are kept by name.
const MOST_UNKNOWN: usize = 200;

/// Why a creature, or one of its figures, gave no row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Skip {
    /// Its blueprint isn't in the game data.
    UnknownCreature,
    /// It has a tier of Frenetic whose effect is unmeasured.
    HigherFrenetic,
    /// It was tamed, and its wild level can't be told.
    NoWildLevel,
    /// It was bred or raised, and isn't in a pod.
    NothingToMeasure,
    /// Its record is damaged.
    Damaged,
    /// Its figures are ones that no creature of its kind can have.
    Impossible,
}

/// The rows that some files give, with each creature counted once.
pub struct Harvest<'c> {
    /// By game, each creature under its whole blueprint path, and under the last part.
    by_blueprint: [FxHashMap<&'c str, &'c Creature>; 2],
    torpor: Batch,
    feeding: Batch,
    wild: Batch,
    seen: FxHashSet<u64>,
    with_rows: FxHashSet<u64>,
    skipped: BTreeMap<Skip, FxHashSet<u64>>,
    damaged: usize,
    unknown: BTreeSet<String>,
}

/// What a harvest came to, besides its rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tally {
    /// How many different creatures there were.
    pub creatures: usize,
    /// How many were skipped, in whole or in part, by why.
    pub skipped: BTreeMap<Skip, usize>,
    /// The last part of each blueprint that isn't in the game data.
    pub unknown: BTreeSet<String>,
}

/// A creature that the game data knows, in one file.
struct Found<'f> {
    id: u64,
    game: Game,
    saved: &'f SavedCreature,
    species: &'f Creature,
    source: &'f str,
}

impl<'c> Harvest<'c> {
    /// An empty one, for the creatures in these catalogs.
    pub fn new(catalogs: &'c Catalogs) -> Self {
        use Column::*;
        let by_blueprint = |game| {
            let creatures = catalogs.of(game).creatures().iter();
            let keys = creatures.flat_map(|creature| {
                [&creature.blueprint, creature.class()].map(|key| (key, creature))
            });
            // The game's own come first, and keep a last part that a mod shares.
            keys.rev().collect()
        };
        let batch = |kind, readings: &[Column]| {
            Batch::new(
                kind,
                &[&[Game, Creature, Level], readings, &[Origin, Source]].concat(),
            )
        };
        Self {
            by_blueprint: crate::game::Game::ALL.map(by_blueprint),
            torpor: batch(Kind::Torpor, &[MaxTorpor, Rate, Frenetic]),
            feeding: batch(Kind::Feeding, &[IneffectivenessSum, BonusLevels, Inferred]),
            wild: batch(
                Kind::Wild,
                &[&[RequiredAffinity], &Wild::POINT_COLUMNS[..]].concat(),
            ),
            seen: FxHashSet::default(),
            with_rows: FxHashSet::default(),
            skipped: BTreeMap::new(),
            damaged: 0,
            unknown: BTreeSet::new(),
        }
    }

    /// Takes in one file's creatures, as rows with this `source`.
    pub fn add(&mut self, contents: &Contents, source: &str) {
        self.damaged += contents.damaged;
        for saved in &contents.creatures {
            let id = mix(contents.game as u64, saved.id);
            self.seen.insert(id);
            let Some(&species) = self.by_blueprint[contents.game as usize].get(&*saved.blueprint)
            else {
                self.skip_unknown(id, &saved.blueprint);
                continue;
            };
            let found = Found {
                id,
                game: contents.game,
                saved,
                species,
                source,
            };
            for outcome in [
                found.add_drain(&mut self.torpor),
                found.add_tame(&mut self.feeding),
                found.add_wild(&mut self.wild),
            ] {
                match outcome {
                    Ok(true) => _ = self.with_rows.insert(id),
                    Ok(false) => {}
                    Err(skip) => _ = self.skipped.entry(skip).or_default().insert(id),
                }
            }
        }
    }

    fn skip_unknown(&mut self, id: u64, blueprint: &str) {
        self.skipped
            .entry(Skip::UnknownCreature)
            .or_default()
            .insert(id);
        let name = class_of(blueprint);
        // In a corrupt file, anything could stand here.
        let is_a_class = name.len() < 80
            && name.contains('_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if is_a_class && self.unknown.len() < MOST_UNKNOWN {
            self.unknown.insert(name.to_owned());
        }
    }

    /// Its rows, and its tally.
    pub fn finish(self) -> (Vec<Batch>, Tally) {
        let is_accounted_for = |id: &&u64| {
            self.with_rows.contains(id) || self.skipped.values().any(|ids| ids.contains(id))
        };
        let idle = self.seen.iter().filter(|id| !is_accounted_for(id)).count();
        let mut skipped: BTreeMap<Skip, usize> = self
            .skipped
            .iter()
            .map(|(&skip, ids)| (skip, ids.len()))
            .collect();
        skipped.extend([
            (Skip::NothingToMeasure, idle),
            (Skip::Damaged, self.damaged),
        ]);
        skipped.retain(|_, count| *count > 0);
        let tally = Tally {
            creatures: self.seen.len(),
            skipped,
            unknown: self.unknown,
        };
        (vec![self.torpor, self.feeding, self.wild], tally)
    }
}

/// Each of these says whether the creature has such a row.
impl Found<'_> {
    fn add_drain(&self, batch: &mut Batch) -> Result<bool, Skip> {
        let Some(drain) = self.saved.drain else {
            return Ok(false);
        };
        let frenetic = match self.saved.frenetic {
            None => "",
            Some(0) => "yes",
            Some(_) => return Err(Skip::HigherFrenetic),
        };
        let [max_torpor, rate] =
            [drain.max_torpor, drain.per_second].map(|figure| in_full(figure.into()));
        self.push(
            batch,
            self.saved.base_level,
            &[&max_torpor, &rate, frenetic],
        );
        Ok(true)
    }

    fn add_tame(&self, batch: &mut Batch) -> Result<bool, Skip> {
        let Some(x) = self
            .saved
            .ineffectiveness_sum
            .filter(|&x| x > 0.0 && self.saved.stage == Stage::Tamed)
        else {
            return Ok(false);
        };
        let (wild_level, inferred) = match self.saved.required_affinity {
            Some(affinity) => (self.level_needing(affinity), ""),
            None => (self.level_before_bonus(x), "yes"),
        };
        let wild_level = wild_level.ok_or(Skip::NoWildLevel)?;
        let bonus = self
            .saved
            .base_level
            .checked_sub(wild_level)
            .ok_or(Skip::NoWildLevel)?;
        self.push(
            batch,
            wild_level,
            &[&in_full(x), &bonus.to_string(), inferred],
        );
        Ok(true)
    }

    /// A tamed creature's affinity is its wild level's, and a baby may lack an adult's points.
    fn add_wild(&self, batch: &mut Batch) -> Result<bool, Skip> {
        let SavedCreature {
            stage,
            base_level,
            required_affinity,
            points,
            ..
        } = *self.saved;
        let affinity = required_affinity.filter(|_| matches!(stage, Stage::Wild | Stage::WildBaby));
        let points = POINT_STATS.map(|stat| u32::from(points[stat]));
        let has_points = matches!(stage, Stage::Wild | Stage::Tamed)
            && points.iter().sum::<u32>() + 1 == base_level;
        if affinity.is_none() && !has_points {
            return Ok(false);
        }
        let affinity = affinity
            .map(|affinity| in_full(affinity.into()))
            .unwrap_or_default();
        let points = points.map(|count| {
            if has_points {
                count.to_string()
            } else {
                String::new()
            }
        });
        let cells: Vec<&str> = [&affinity]
            .into_iter()
            .chain(&points)
            .map(String::as_str)
            .collect();
        self.push(batch, base_level, &cells);
        Ok(true)
    }

    fn push(&self, batch: &mut Batch, level: u32, readings: &[&str]) {
        let leading = [self.game.key(), &self.species.name, &level.to_string()];
        batch.push(
            self.id,
            &[&leading, readings, &["save", self.source]].concat(),
        );
    }

    /// The whole wild level at which its species needs this affinity.
    fn level_needing(&self, affinity: f32) -> Option<u32> {
        let level = (f64::from(affinity) - self.species.affinity) / self.species.affinity_per_level;
        (level >= 0.5 && (level - level.round()).abs() < 1e-3).then(|| level.round() as u32)
    }

    /// The wild level that the published formula takes to its present one.
    fn level_before_bonus(&self, x: f64) -> Option<u32> {
        let tamed = self.saved.base_level.min(Level::MAX as u32);
        let after_taming =
            |level: u32| Some(level + bonus_levels(Level::new(level).ok()?, 100.0 / (1.0 + x)));
        let estimate = (f64::from(tamed) / (1.0 + 0.5 / (1.0 + x))) as u32;
        (estimate..=estimate + 2).find(|&level| after_taming(level) == Some(tamed))
    }
}

/// Nine significant digits, which hold all of a single-precision number.
fn in_full(figure: f64) -> String {
    let rounded: f64 = format!("{figure:.8e}").parse().unwrap_or(figure);
    crate::game::number::number_text(rounded)
}

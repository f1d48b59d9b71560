//! Weapons, creature attacks, and how much of each kind of damage a creature takes.

use std::{iter, sync::LazyLock};

use serde::{Deserialize, Serialize};

use super::{Creature, Percent, names, tables};
use crate::error::Result;

/// A weapon or a tamed creature's attack that adds torpor.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    /// Its name for `--weapon`.
    pub name: String,
    /// Damage per hit at 100%.
    pub damage: f64,
    /// Torpor per point of damage, added at once.
    pub torpor_at_once: f64,
    /// Torpor per point of damage, added over `delay_seconds`.
    pub torpor_delayed: f64,
    /// How long the delayed torpor acts. Drain pauses meanwhile.
    pub delay_seconds: f64,
    /// Whether a second hit adds to delayed torpor that is still acting, or replaces it.
    pub stacks: bool,
    /// Which stats raise its damage.
    pub scales_with: Scaling,
    /// Its place in the tree of damage types.
    pub damage_type: String,
    /// Whether a player deals it, and not a creature.
    pub by_player: bool,
    /// Whether its figures are inferred or disputed.
    pub unconfirmed: bool,
}

/// Which stats raise an attack's damage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scaling {
    /// The weapon's damage percentage.
    Weapon,
    /// The attacker's melee percentage.
    Melee,
    /// Both.
    Both,
}

/// One of a creature's attacks, with the wild creature's damage in ASE.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Attack {
    creature: String,
    /// Its name in the game's files.
    pub attack: String,
    /// Damage per hit at 100% melee.
    pub damage: f64,
}

#[derive(Deserialize)]
struct Resistance {
    creature: String,
    damage_type: String,
    multiplier: f64,
}

#[derive(Deserialize)]
struct DamageType {
    name: String,
    parent: String,
}

static WEAPONS: LazyLock<Vec<Weapon>> =
    LazyLock::new(|| tables::rows(include_str!("../../data/weapons.csv")));
static ATTACKS: LazyLock<Vec<Attack>> =
    LazyLock::new(|| tables::rows(include_str!("../../data/attacks.csv")));
static TYPES: LazyLock<Vec<DamageType>> =
    LazyLock::new(|| tables::rows(include_str!("../../data/damage-types.csv")));
static RESISTANCES: LazyLock<Vec<Resistance>> =
    LazyLock::new(|| tables::rows(include_str!("../../data/resistances.csv")));

/// The rows of `resistances.csv` that every recorded creature has.
const EVERY_CREATURE: &str = "*";

impl Weapon {
    /// Every weapon and attack that adds torpor.
    pub fn all() -> &'static [Self] {
        &WEAPONS
    }

    /// The weapon that `typed` names.
    pub fn find(typed: &str) -> Result<&'static Self> {
        let all = WEAPONS.iter().map(|weapon| weapon.name.as_str());
        names::position(typed, all.clone())
            .map(|position| &WEAPONS[position])
            .ok_or_else(|| {
                let remedy = format!(
                    "Use {}",
                    names::list(&all.clone().collect::<Vec<_>>(), "or")
                );
                names::unknown("weapon", typed, all, &remedy)
            })
    }

    /// Its damage type, and each one above that.
    fn lineage(&self) -> impl Iterator<Item = &str> {
        let parent = |name: &&str| {
            TYPES
                .iter()
                .find(|known| known.name == *name)
                .map(|known| known.parent.as_str())
        };
        iter::successors(Some(self.damage_type.as_str()), parent)
    }
}

impl Scaling {
    /// The factor on damage at these stats.
    pub fn factor(self, weapon_damage: Percent, melee_damage: Percent) -> f64 {
        match self {
            Self::Weapon => weapon_damage.factor(),
            Self::Melee => melee_damage.factor(),
            Self::Both => weapon_damage.factor() * melee_damage.factor(),
        }
    }
}

impl Creature {
    /// Its attacks, or its species' where it has none on record.
    pub fn attacks(&self) -> Vec<&'static Attack> {
        let of = |name: &str| {
            ATTACKS
                .iter()
                .filter(|attack| attack.creature == name)
                .collect::<Vec<_>>()
        };
        Some(of(&self.name))
            .filter(|own| !own.is_empty())
            .unwrap_or_else(|| of(names::species(&self.name)))
    }

    /// The share of a weapon's damage that it takes.
    pub fn damage_taken_from(&self, weapon: &Weapon) -> f64 {
        let species = names::species(&self.name);
        let rows = RESISTANCES
            .iter()
            .filter(|row| row.creature == species || row.creature == EVERY_CREATURE);
        rows.filter(|row| weapon.lineage().any(|kind| kind == row.damage_type))
            .map(|row| row.multiplier)
            .product()
    }

    /// Whether its resistances are on record. If not, its species' or the common ones are assumed.
    pub fn resistances_known(&self) -> bool {
        RESISTANCES.iter().any(|row| row.creature == self.name)
    }
}

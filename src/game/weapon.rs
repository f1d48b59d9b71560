//! Weapons, creature attacks, and how much of each kind of damage a creature takes.

use std::{iter, sync::LazyLock};

use serde::{Deserialize, Serialize};

use super::{Creature, Percent, Rates, bundled, names};
use crate::error::{Error, ErrorKind, Result};

/// A weapon or a tamed creature's attack that adds torpor.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    /// Its short name, which rows and JSON use.
    pub name: String,
    /// Its name in the game.
    pub title: String,
    /// What it fires, if other weapons fire that too.
    pub ammunition: Option<String>,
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
    LazyLock::new(|| bundled::rows(include_str!("../../data/weapons.csv")));
static ATTACKS: LazyLock<Vec<Attack>> =
    LazyLock::new(|| bundled::rows(include_str!("../../data/attacks.csv")));
static TYPES: LazyLock<Vec<DamageType>> =
    LazyLock::new(|| bundled::rows(include_str!("../../data/damage-types.csv")));
static RESISTANCES: LazyLock<Vec<Resistance>> =
    LazyLock::new(|| bundled::rows(include_str!("../../data/resistances.csv")));

/// The rows of `resistances.csv` that every recorded creature has.
const EVERY_CREATURE: &str = "*";

impl Weapon {
    /// Every weapon and attack that adds torpor.
    pub fn all() -> &'static [Self] {
        &WEAPONS
    }

    /// The weapon that `typed` names.
    pub fn find(typed: &str) -> Result<&'static Self> {
        let titles = WEAPONS.iter().map(|weapon| weapon.title.as_str());
        let by_name = || names::position(typed, WEAPONS.iter().map(|weapon| weapon.name.as_str()));
        if let Some(position) = names::position(typed, titles.clone()).or_else(by_name) {
            return Ok(&WEAPONS[position]);
        }
        if let Some(ammunition) = Self::ammunition_named(typed) {
            let weapons = WEAPONS.iter().filter(|weapon| weapon.fires(ammunition));
            let weapons: Vec<&str> = weapons.map(|weapon| weapon.title.as_str()).collect();
            let cause = format!("several weapons fire a {ammunition}");
            let remedy = format!("Use {}", names::list(&weapons, "or"));
            return Err(Error::new(cause, remedy).of_kind(ErrorKind::Ambiguous));
        }
        let remedy = format!(
            "Use {}",
            names::list(&titles.clone().collect::<Vec<_>>(), "or")
        );
        Err(names::unknown("weapon", typed, titles, &remedy))
    }

    /// The ammunition that `typed` names, if several weapons fire it.
    pub fn ammunition_named(typed: &str) -> Option<&'static str> {
        let mut all = WEAPONS
            .iter()
            .filter_map(|weapon| weapon.ammunition.as_deref());
        all.nth(names::position(typed, all.clone())?)
    }

    /// Whether it fires this ammunition.
    pub fn fires(&self, ammunition: &str) -> bool {
        self.ammunition.as_deref() == Some(ammunition)
    }

    /// The server's factor on the damage of whoever deals it.
    pub fn server_rate(&self, rates: &Rates) -> f64 {
        if self.by_player {
            rates.player_damage.get()
        } else {
            rates.tamed_damage.get()
        }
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
    /// Its attacks, the plain one first.
    pub fn attacks(&self) -> Vec<&'static Attack> {
        names::rows_about(self.name_on_record(), &ATTACKS, |attack| &attack.creature)
    }

    /// The share of a weapon's damage that it takes.
    pub fn damage_taken_from(&self, weapon: &Weapon) -> f64 {
        let species = names::species(self.name_on_record());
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

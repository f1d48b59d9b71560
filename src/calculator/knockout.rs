//! How many hits knock a creature out, and whether it survives them.

use serde::Serialize;

use super::{Calculator, Note, steps_to_reach, wild_points};
use crate::error::Result;
use crate::game::{Amount, Creature, Game, Level, Percent, Weapon};
use crate::model::ServerRate;

/// How the creature is attacked. The default is every weapon at 100%, on the body.
#[derive(Debug, Clone, Default)]
pub struct KnockoutInput {
    /// The weapon; if `None`, all of them.
    pub weapon: Option<&'static Weapon>,
    /// The weapon's damage stat.
    pub weapon_damage: Percent,
    /// The attacker's melee stat.
    pub melee_damage: Percent,
    /// Where the hits land; the body if `None`.
    pub zone: Option<String>,
    /// Seconds between hits; if `None`, drain is left out.
    pub interval: Option<Amount>,
}

/// Everything about knocking out one creature.
#[derive(Debug, Clone, Serialize)]
pub struct Knockout {
    /// Its full name.
    pub creature: String,
    /// Its level.
    pub level: Level,
    /// The game.
    pub game: Game,
    /// Its maximum torpor.
    pub max_torpor: f64,
    /// Torpor lost per second.
    pub torpor_drain: Option<f64>,
    /// The zones where hits count for more or less, with their factors.
    pub zones: Vec<(String, f64)>,
    /// One result per weapon, the fewest hits first.
    pub results: Vec<Hits>,
    /// What is missing, assumed or unsure.
    pub notes: Vec<Note>,
}

/// What one weapon does.
#[derive(Debug, Clone, Serialize)]
pub struct Hits {
    /// The weapon.
    pub weapon: &'static str,
    /// Where the hits land.
    pub zone: String,
    /// Hits until it drops; `None` if it never does.
    pub hits: Option<u64>,
    /// The torpor that one hit adds in all.
    pub torpor_per_hit: f64,
    /// The health that one hit takes.
    pub damage_per_hit: f64,
    /// The chance, from 0 to 1, that those hits kill it.
    pub death_chance: Option<f64>,
    /// The seconds between hits at which drain cancels them.
    pub slowest_interval: Option<f64>,
    /// Why a figure is missing.
    pub reason: Option<Note>,
}

impl Calculator<'_> {
    /// Counts the hits that knock a creature out.
    ///
    /// ```
    /// use tamefit::calculator::{Calculator, KnockoutInput};
    /// use tamefit::game::{Catalog, Game, Level, Weapon};
    /// use tamefit::model::Constants;
    ///
    /// let (catalog, constants) = (Catalog::bundled(Game::Asa), Constants::bundled());
    /// let input = KnockoutInput { weapon: Some(Weapon::find("crossbow")?), ..KnockoutInput::default() };
    /// let knockout = Calculator::new(Game::Asa, &constants).knockout(catalog.find("rex")?, Level::new(150)?, &input)?;
    /// assert_eq!(knockout.results[0].hits, Some(98));
    /// # Ok::<(), tamefit::Error>(())
    /// ```
    pub fn knockout(
        &self,
        creature: &Creature,
        level: Level,
        input: &KnockoutInput,
    ) -> Result<Knockout> {
        let weapons = input.weapon.map_or(Weapon::all(), std::slice::from_ref);
        let results = weapons
            .iter()
            .map(|weapon| self.hits(creature, level, weapon, input));
        let mut results = results.collect::<Result<Vec<_>>>()?;
        results.sort_by_key(|result| result.hits.unwrap_or(u64::MAX));

        let drain = self.drain(creature, level.get());
        let mut notes: Vec<Note> = creature
            .note
            .clone()
            .map(Note::Unusual)
            .into_iter()
            .collect();
        notes.extend((!creature.knockout).then_some(Note::TamedAwake));
        notes.extend((input.interval.is_none() || drain.is_none()).then_some(Note::DrainIgnored));
        notes.extend((!creature.resistances_known()).then_some(Note::ResistancesAssumed));
        let unconfirmed = weapons.iter().filter(|weapon| weapon.unconfirmed);
        notes.extend(
            unconfirmed.map(|weapon| Note::Unconfirmed(format!("the {}'s figures", weapon.name))),
        );
        notes.extend(self.rates_note(&[ServerRate::PlayerDamage]));
        if input.interval.is_some() {
            notes.extend(self.drain_notes(creature, level));
        }
        Ok(Knockout {
            creature: creature.name.clone(),
            level,
            game: self.game,
            max_torpor: creature.max_torpor(level.get()),
            torpor_drain: drain.map(|drain| drain.per_second),
            zones: creature
                .zones
                .iter()
                .map(|(zone, factor)| (zone.to_owned(), factor))
                .collect(),
            results,
            notes,
        })
    }

    /// What one weapon does to a creature.
    pub fn hits(
        &self,
        creature: &Creature,
        level: Level,
        weapon: &'static Weapon,
        input: &KnockoutInput,
    ) -> Result<Hits> {
        let (zone, zone_factor) = creature
            .zones
            .find(input.zone.as_deref().unwrap_or("body"))?;
        let server = self.rates.dino_resistance.get()
            * if weapon.by_player {
                self.rates.player_damage.get()
            } else {
                1.0
            };
        let stats = weapon
            .scales_with
            .factor(input.weapon_damage, input.melee_damage);
        let damage =
            weapon.damage * stats * zone_factor * creature.damage_taken_from(weapon) * server;
        let (at_once, delayed) = (
            damage * weapon.torpor_at_once,
            damage * weapon.torpor_delayed,
        );
        let torpor = at_once + delayed;
        let drain = self
            .drain(creature, level.get())
            .map_or(0.0, |drain| drain.per_second);

        // What each hit but the last has added by the time the next one lands.
        let net_gain = input.interval.map(Amount::get).map_or(torpor, |interval| {
            let cut_short = !weapon.stacks && interval < weapon.delay_seconds;
            let landed = if cut_short {
                at_once + delayed * interval / weapon.delay_seconds
            } else {
                torpor
            };
            landed - drain * (interval - weapon.delay_seconds).max(0.0)
        });
        let max_torpor = creature.max_torpor(level.get());
        let hits = match steps_to_reach(max_torpor, torpor) {
            0 | 1 => Some(1),
            _ => (net_gain > 0.0)
                .then(|| steps_to_reach(max_torpor - torpor, net_gain).saturating_add(1)),
        };
        let death_chance =
            hits.and_then(|hits| wild_points::death_chance(creature, level, hits as f64 * damage));
        Ok(Hits {
            weapon: &weapon.name,
            zone: zone.to_owned(),
            hits,
            torpor_per_hit: torpor,
            damage_per_hit: damage,
            death_chance,
            slowest_interval: (drain > 0.0 && hits != Some(1))
                .then(|| weapon.delay_seconds + torpor / drain),
            reason: match (hits, death_chance) {
                (None, _) => Some(Note::NeverAtThisPace),
                (_, None) => Some(Note::Unusual(
                    "Its health isn't known; give it in custom.toml".into(),
                )),
                _ => None,
            },
        })
    }
}

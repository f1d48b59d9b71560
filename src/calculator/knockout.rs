//! How many hits knock a creature out, and whether it survives them.

use serde::Serialize;

use super::{Assumption, Calculator, Note, note, steps_to_reach};
use crate::error::Result;
use crate::game::{Amount, Creature, Game, Level, Percent, Rates, Rules, Weapon};
use crate::model::ServerRate;

/// No weapon can be swung or fired more often than this, in seconds.
const FASTEST_PACE: f64 = 0.25;

/// How the creature is attacked. The default is every weapon at 100%, on the body.
#[derive(Debug, Clone, Default)]
pub struct KnockoutInput {
    /// The weapon; if `None`, all of them.
    pub weapon: Option<&'static Weapon>,
    /// With no weapon, only those that fire this.
    pub ammunition: Option<&'static str>,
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
    /// The rates that were used.
    pub rates: Rates,
    /// Its maximum torpor.
    pub max_torpor: f64,
    /// Torpor lost per second.
    pub torpor_drain: Option<f64>,
    /// The zones where hits count for more or less, with their factors.
    pub zones: Vec<(String, f64)>,
    /// One result per weapon, the fewest hits first; none if tranquillisers don't drop it.
    pub results: Vec<Hits>,
    /// Why there are no results.
    #[serde(flatten, serialize_with = "note::reason_and_code")]
    pub reason: Option<Note>,
    /// What is missing, assumed or unsure.
    #[serde(flatten, serialize_with = "note::notes_and_codes")]
    pub notes: Vec<Note>,
}

/// What one weapon does.
#[derive(Debug, Clone, Serialize)]
pub struct Hits {
    /// The weapon's short name.
    pub weapon: &'static str,
    /// Its name in the game.
    pub weapon_name: &'static str,
    /// Whether its figures are inferred or disputed.
    pub unconfirmed: bool,
    /// Where the hits land.
    pub zone: String,
    /// Hits until it drops; `None` if it never does. With no interval, the fewest that could.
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
    #[serde(flatten, serialize_with = "note::reason_and_code")]
    pub reason: Option<Note>,
}

impl Hits {
    /// Whether its hits would have to come faster than anyone can deal them.
    pub fn is_out_of_reach(&self) -> bool {
        self.reason == Some(Note::NeverAtAnyPace)
    }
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
        let weapons = input
            .weapon
            .map_or(Weapon::all(), std::slice::from_ref)
            .iter();
        let weapons = weapons.filter(|weapon| {
            input
                .ammunition
                .is_none_or(|ammunition| weapon.fires(ammunition))
        });
        let results = weapons.map(|weapon| self.hits(creature, level, weapon, input));
        let mut results = results.collect::<Result<Vec<_>>>()?;
        results.retain(|_| !creature.own_knockout);
        results.sort_by_key(|result| (result.is_out_of_reach(), result.hits.unwrap_or(u64::MAX)));
        Ok(Knockout {
            creature: creature.name.clone(),
            level,
            game: self.game,
            rates: self.rates,
            max_torpor: creature.max_torpor(level.get()),
            torpor_drain: self
                .drain(creature, level.get())
                .map(|drain| drain.per_second),
            zones: creature
                .zones
                .iter()
                .map(|(zone, factor)| (zone.to_owned(), factor))
                .collect(),
            notes: self.knockout_notes(creature, level, input, &results),
            results,
            reason: creature.own_knockout.then_some(Note::OwnKnockout),
        })
    }

    fn knockout_notes(
        &self,
        creature: &Creature,
        level: Level,
        input: &KnockoutInput,
        results: &[Hits],
    ) -> Vec<Note> {
        let mut notes = Vec::new();
        if creature.own_knockout {
            notes.push(Note::OwnKnockout);
        } else if creature.rules == Rules::Never {
            notes.push(Note::Untameable);
        } else if !creature.knockout || creature.rules == Rules::Own {
            notes.push(Note::TamedAwake);
        }
        notes.extend(creature.note.clone().map(Note::Unusual));
        let Some(best) = results.first() else {
            return notes;
        };
        notes.extend(
            creature
                .doubt
                .clone()
                .filter(|_| creature.knockout)
                .map(Note::Doubt),
        );
        notes.extend(best.reason.clone());
        if best.unconfirmed {
            notes.push(Note::Unconfirmed(Assumption::Weapon(best.weapon_name)));
        }
        if input.interval.is_some() {
            notes.extend(self.drain_notes(creature, level));
        } else if self.rates.torpor_drain.get() > 0.0 && best.hits.is_some_and(|hits| hits > 1) {
            notes.push(Note::DrainIgnored);
        }
        if !creature.resistances_known() {
            notes.push(Note::ResistancesAssumed);
        }
        notes.extend(self.rates_note(&[ServerRate::PlayerDamage]));
        notes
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
        let server = self.rates.dino_resistance.get() * weapon.server_rate(&self.rates);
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
        let slowest_interval = (drain > 0.0 && torpor > 0.0 && torpor < max_torpor)
            .then(|| weapon.delay_seconds + torpor / drain);
        let hits = match steps_to_reach(max_torpor, torpor) {
            0 | 1 => Some(1),
            _ => (net_gain > 0.0)
                .then(|| steps_to_reach(max_torpor - torpor, net_gain).saturating_add(1)),
        };
        let death_chance =
            hits.and_then(|hits| self.death_chance(creature, level, hits as f64 * damage));
        Ok(Hits {
            weapon: &weapon.name,
            weapon_name: &weapon.title,
            unconfirmed: weapon.unconfirmed,
            zone: zone.to_owned(),
            hits,
            torpor_per_hit: torpor,
            damage_per_hit: damage,
            death_chance,
            slowest_interval,
            reason: match (hits, slowest_interval) {
                _ if torpor == 0.0 => Some(Note::NoDamage),
                (None, _) => Some(Note::NeverAtThisPace),
                (_, Some(seconds)) if seconds < FASTEST_PACE => Some(Note::NeverAtAnyPace),
                _ => death_chance.is_none().then_some(Note::HealthUnknown),
            },
        })
    }
}

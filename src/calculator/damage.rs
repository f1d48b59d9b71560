//! Damage per hit, after stats, buffs and armor.

use serde::Serialize;

use super::{Assumption, Note, note, steps_to_reach};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::game::{Amount, Attack, Creature, Percent, Rates, Scaling, Weapon, names};

const MATE_BOOST: f64 = 1.333;
const FULL_IMPRINT_BONUS: f64 = 0.3;
const COURAGE: f64 = 1.25;
const SINGLE_PLAYER: f64 = 1.1;
const SADDLE_ARMOR_COEFFICIENT: f64 = 4.0;

/// What deals the damage.
#[derive(Debug, Clone, Copy)]
pub enum Attacker<'a> {
    /// Anything with this base damage. Both stats apply.
    Base(Amount),
    /// A creature, with the named attack or else its first.
    Creature(&'a Creature, Option<&'a str>),
    /// One of the knock-out weapons.
    Weapon(&'a Weapon),
}

/// The attacker's stats and buffs, and the target. The default is no buffs and no armor.
#[derive(Debug, Clone, Copy, Default)]
pub struct DamageInput {
    /// The attacker's melee stat.
    pub melee_damage: Percent,
    /// The weapon's damage stat.
    pub weapon_damage: Percent,
    /// Whether its mate is near.
    pub mate_boost: bool,
    /// Its imprint on its rider, from 0 to 100.
    pub imprint: Amount,
    /// Whether a Yutyrannus has given it courage.
    pub courage: bool,
    /// Whether single-player settings are on.
    pub single_player: bool,
    /// The server's rates.
    pub rates: Rates,
    /// The target's armor.
    pub armor: Amount,
    /// How much each point of armor counts: 4 for a saddle (the default), 1 for a player or against explosives.
    pub armor_coefficient: Option<Amount>,
    /// The target's health.
    pub health: Option<Amount>,
}

/// What one hit does.
#[derive(Debug, Clone, Serialize)]
pub struct Damage {
    /// The creature or weapon that deals it.
    pub attacker: Option<String>,
    /// The creature's attack, if a creature deals it.
    pub attack: Option<&'static str>,
    /// The damage before anything is applied.
    pub base: f64,
    /// The damage after stats, buffs and the server's rate.
    pub before_armor: f64,
    /// The damage that the target takes.
    pub damage: f64,
    /// The percentage that armor stops.
    pub armor_reduction: f64,
    /// Hits that take the given health.
    pub hits_to_kill: Option<u64>,
    /// The creature's other attacks, with the damage that the target takes from each.
    pub other_attacks: Vec<(&'static str, f64)>,
    /// What is assumed or left out.
    #[serde(flatten, serialize_with = "note::notes_and_codes")]
    pub notes: Vec<Note>,
}

/// Works out the damage of one hit.
///
/// ```
/// use tamefit::calculator::{Attacker, DamageInput, damage};
/// use tamefit::game::{Amount, Percent};
///
/// let input = DamageInput { melee_damage: Percent::new(400)?, armor: Amount::new(25)?, ..DamageInput::default() };
/// assert_eq!(damage(Attacker::Base(Amount::new(62)?), &input)?.damage, 124.0);
/// # Ok::<(), tamefit::Error>(())
/// ```
pub fn damage(attacker: Attacker, input: &DamageInput) -> Result<Damage> {
    if input.imprint.get() > 100.0 {
        return Err(Error::new(
            format!("an imprint can't be {}%", input.imprint),
            "Use a number from 0 to 100",
        )
        .of_kind(ErrorKind::BadNumber));
    }
    let (base, scaling, attack, others) = match attacker {
        Attacker::Base(base) => (base.get(), Scaling::Both, None, Vec::new()),
        Attacker::Weapon(weapon) => (weapon.damage, weapon.scales_with, None, Vec::new()),
        Attacker::Creature(creature, typed) => {
            let mut attacks = creature.attacks();
            let attack = attacks.remove(position_of_attack(creature, &attacks, typed)?);
            (
                attack.damage,
                Scaling::Melee,
                Some(attack.attack.as_str()),
                attacks,
            )
        }
    };
    let (name, server_rate) = match attacker {
        Attacker::Base(_) => (None, 1.0),
        Attacker::Weapon(weapon) => (Some(&weapon.title), weapon.server_rate(&input.rates)),
        Attacker::Creature(creature, _) => (Some(&creature.name), input.rates.tamed_damage.get()),
    };
    // Mates, imprints and courage are a creature's.
    let of_creature = [
        (input.mate_boost, MATE_BOOST),
        (input.courage, COURAGE),
        (true, 1.0 + FULL_IMPRINT_BONUS * input.imprint.get() / 100.0),
    ];
    let of_creature: f64 = of_creature
        .into_iter()
        .filter_map(|(on, factor)| on.then_some(factor))
        .product();
    let by_player = matches!(attacker, Attacker::Weapon(weapon) if weapon.by_player);
    let buffs = if by_player { 1.0 } else { of_creature }
        * if input.single_player {
            SINGLE_PLAYER
        } else {
            1.0
        };
    let boost = scaling.factor(input.weapon_damage, input.melee_damage) * buffs * server_rate;
    let coefficient = input
        .armor_coefficient
        .map_or(SADDLE_ARMOR_COEFFICIENT, Amount::get);
    let through_armor = 100.0 / (100.0 + coefficient * input.armor.get());
    let damage = base * boost * through_armor;

    let ignored = match scaling {
        Scaling::Melee if input.weapon_damage != Percent::default() => Some("weapon damage"),
        Scaling::Weapon if input.melee_damage != Percent::default() => Some("melee damage"),
        _ => None,
    };
    let single_player =
        input
            .single_player
            .then_some(Note::Unconfirmed(Assumption::SinglePlayerDamage(
                SINGLE_PLAYER,
            )));
    Ok(Damage {
        attacker: name.cloned(),
        attack,
        base,
        before_armor: base * boost,
        damage,
        armor_reduction: 100.0 * (1.0 - through_armor),
        hits_to_kill: input
            .health
            .filter(|_| damage > 0.0)
            .map(|health| steps_to_reach(health.get(), damage)),
        other_attacks: others
            .iter()
            .map(|other| (other.attack.as_str(), other.damage * boost * through_armor))
            .collect(),
        notes: [
            rates_not_applied(attacker, &input.rates),
            ignored.map(Note::StatIgnored),
            (by_player && of_creature != 1.0).then_some(Note::StatIgnored("a creature's buffs")),
            single_player,
            attack.map(|_| Note::WildDamage),
        ]
        .into_iter()
        .flatten()
        .collect(),
    })
}

/// A wild target's resistance is never applied, nor is any rate to a bare number.
fn rates_not_applied(attacker: Attacker, rates: &Rates) -> Option<Note> {
    let mut left_out = vec![("dino resistance", rates.dino_resistance)];
    if matches!(attacker, Attacker::Base(_)) {
        left_out.extend([
            ("player damage", rates.player_damage),
            ("tamed damage", rates.tamed_damage),
        ]);
    }
    left_out.retain(|(_, rate)| rate.get() != 1.0);
    (!left_out.is_empty())
        .then(|| Note::RatesNotApplied(left_out.iter().map(|(name, _)| *name).collect()))
}

fn position_of_attack(
    creature: &Creature,
    attacks: &[&Attack],
    typed: Option<&str>,
) -> Result<usize> {
    let known: Vec<&str> = attacks
        .iter()
        .map(|attack| attack.attack.as_str())
        .collect();
    match typed {
        _ if known.is_empty() => Err(Error::new(
            format!("{}'s attacks aren't in the game data", creature.name),
            "Give its base damage as a number instead",
        )
        .of_kind(ErrorKind::MissingFigure)),
        None => Ok(0),
        Some(typed) => known
            .iter()
            .position(|name| names::same(name, typed))
            .ok_or_else(|| {
                let cause = format!("{} has no attack {}", creature.name, quoted(typed));
                Error::new(cause, format!("Use {}", names::list(&known, "or")))
                    .of_kind(ErrorKind::UnknownName)
            }),
    }
}

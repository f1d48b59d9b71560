//! Asking what one hit does.

use serde::Deserialize;

use super::Session;
use crate::calculator::{Attacker, Damage, DamageInput, damage};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Amount, Percent, Share, Weapon};

/// One hit, and its target.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DamageRequest {
    /// The base damage, or a creature or weapon to take it from.
    pub attacker: String,
    /// Which of the creature's attacks; without it, the plain one.
    pub attack: Option<String>,
    /// The weapon's damage stat.
    pub weapon_damage: Percent,
    /// The attacker's melee stat.
    pub melee_damage: Percent,
    /// Whether its mate is near.
    pub mate_boost: bool,
    /// Its imprint on its rider.
    pub imprint: Option<Share>,
    /// Whether a Yutyrannus has given it courage.
    pub courage: bool,
    /// The target's armor.
    pub armor: Amount,
    /// 4 against saddles, which is the default; 1 against players, and for explosives.
    pub armor_coefficient: Option<Amount>,
    /// The target's health.
    pub health: Option<Amount>,
}

impl Session {
    /// Works out the damage.
    pub fn damage(&self, request: &DamageRequest) -> Result<Damage> {
        let attacker = self.attacker(request)?;
        if request.attack.is_some() && !matches!(attacker, Attacker::Creature(..)) {
            let error = Error::new(
                "only a creature has attacks to choose from",
                "Name a creature, or leave the attack out",
            );
            return Err(error.of_kind(ErrorKind::Impossible));
        }
        let input = DamageInput {
            melee_damage: request.melee_damage,
            weapon_damage: request.weapon_damage,
            mate_boost: request.mate_boost,
            imprint: request.imprint.map(Amount::from).unwrap_or_default(),
            courage: request.courage,
            single_player: self.settings.single_player == Some(true),
            rates: self.settings.rates(),
            armor: request.armor,
            armor_coefficient: request.armor_coefficient,
            health: request.health,
        };
        damage(attacker, &input)
    }

    fn attacker<'a>(&'a self, request: &'a DamageRequest) -> Result<Attacker<'a>> {
        let typed = &request.attacker;
        let base = typed.parse();
        if base.is_ok() || !typed.contains(char::is_alphabetic) {
            return base.map(Attacker::Base);
        }
        match (self.catalog.find(typed), Weapon::find(typed)) {
            (Ok(creature), _) => Ok(Attacker::Creature(creature, request.attack.as_deref())),
            (_, Ok(weapon)) => Ok(Attacker::Weapon(weapon)),
            (_, Err(several)) if several.kind() == ErrorKind::Ambiguous => Err(several),
            (Err(unknown), _) => Err(unknown),
        }
    }
}

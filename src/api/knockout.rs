//! Asking how many hits drop a creature.

use serde::Deserialize;

use super::{Response, Session};
use crate::calculator::{Assumption, Knockout, KnockoutInput, Note};
use crate::error::Result;
use crate::game::{Amount, Level, Percent, Seconds, Weapon};

/// How to knock a creature out.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnockoutRequest {
    /// Its name or short form.
    pub creature: String,
    /// Its wild level.
    pub level: Level,
    /// A weapon, or what several fire; without it, every weapon.
    pub weapon: Option<String>,
    /// The weapon's damage stat.
    #[serde(default)]
    pub weapon_damage: Percent,
    /// The attacker's melee stat.
    #[serde(default)]
    pub melee_damage: Percent,
    /// Where the hits land; without it, the body.
    pub zone: Option<String>,
    /// Whether it has the lowest tier of the Frenetic trait.
    #[serde(default)]
    pub frenetic: bool,
    /// The time between hits; without it, drain is left out.
    pub interval: Option<Seconds>,
}

impl Session {
    /// Counts the hits.
    pub fn knockout(&self, request: &KnockoutRequest) -> Result<Response<Knockout>> {
        let creature = self.catalog.find(&request.creature)?;
        let typed = request.weapon.as_deref();
        let ammunition = typed.and_then(Weapon::ammunition_named);
        let input = KnockoutInput {
            weapon: typed
                .filter(|_| ammunition.is_none())
                .map(Weapon::find)
                .transpose()?,
            ammunition,
            weapon_damage: request.weapon_damage,
            melee_damage: request.melee_damage,
            zone: request.zone.clone(),
            interval: request.interval.map(Amount::from),
        };
        let mut knockout = self.calculator(creature, request.frenetic)?.knockout(
            creature,
            request.level,
            &input,
        )?;
        // A trait is no rate of the server's.
        knockout.rates = self.settings.rates_for(creature);
        let by_class = self
            .settings
            .resistance_of(creature)
            .map(|_| Note::Unconfirmed(Assumption::ClassResistance));
        knockout
            .notes
            .splice(0..0, self.notes(request.frenetic).chain(by_class));
        Ok(self.respond(knockout))
    }
}

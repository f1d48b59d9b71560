//! Knock-out rows: the hits that it took.

use super::{Context, Reading, Schema};
use crate::error::Result;
use crate::game::{Amount, Level, Percent, Rates, Weapon};
use crate::measurement::hash::{mix_numbers, mix_rates, mix_text};
use crate::measurement::{Column, table::Cells};

pub(super) const SCHEMA: Schema = Schema {
    name: "knockout",
    readings: &[&[Column::Weapon, Column::Hits]],
    optional: &[
        Column::WeaponDamage,
        Column::MeleeDamage,
        Column::Zone,
        Column::Interval,
        Column::TorporDrain,
        Column::PlayerDamage,
        Column::DinoResistance,
        Column::TamedDamage,
        Column::Run,
    ],
};

/// The hits that knocked a creature out.
#[derive(Debug, Clone)]
pub struct Hits {
    /// The wild level.
    pub level: Level,
    /// The weapon.
    pub weapon: &'static Weapon,
    /// How many it took.
    pub hits: u32,
    /// The weapon's damage stat.
    pub weapon_damage: Percent,
    /// The attacker's melee stat.
    pub melee_damage: Percent,
    /// Where they landed.
    pub zone: Option<String>,
    /// Seconds between them.
    pub interval: Option<Amount>,
    /// The server's rates.
    pub rates: Rates,
}

impl Hits {
    /// A hash of all that a prediction for it depends on, besides the creature.
    pub(crate) fn circumstances(&self) -> u64 {
        Self {
            hits: 0,
            ..self.clone()
        }
        .fingerprint(0)
    }
}

pub(in crate::measurement) fn parse(cells: &Cells, context: &Context) -> Result<Hits> {
    let percent = |column| {
        cells
            .number(column)?
            .map_or(Ok(Percent::default()), Percent::new)
    };
    let zone = cells
        .text(Column::Zone)
        .map(|typed| context.creature.zones.find(typed))
        .transpose()?;
    Ok(Hits {
        level: cells.level()?,
        weapon: Weapon::find(cells.required_text(Column::Weapon)?)?,
        hits: cells.required_number(Column::Hits)? as u32,
        weapon_damage: percent(Column::WeaponDamage)?,
        melee_damage: percent(Column::MeleeDamage)?,
        zone: zone.map(|(zone, _)| zone.to_owned()),
        interval: cells
            .number(Column::Interval)?
            .map(Amount::new)
            .transpose()?,
        rates: cells.rates()?,
    })
}

impl Reading for Hits {
    fn fingerprint(&self, hash: u64) -> u64 {
        let hash = mix_text(
            mix_text(mix_rates(hash, &self.rates), &self.weapon.name),
            self.zone.as_deref().unwrap_or("body"),
        );
        let interval = self.interval.map_or(-1.0, Amount::get);
        mix_numbers(
            hash,
            [
                self.level.get(),
                self.hits.into(),
                self.weapon_damage.get(),
                self.melee_damage.get(),
                interval,
            ],
        )
    }
}

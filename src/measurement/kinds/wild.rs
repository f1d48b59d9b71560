//! Wild rows: what a creature was given when it spawned, as a save shows it.

use super::{Context, Reading, Schema};
use crate::error::{Error, Result};
use crate::game::Level;
use crate::measurement::hash::mix_numbers;
use crate::measurement::{Column, table::Cells};

pub(super) const SCHEMA: Schema = Schema {
    name: "wild",
    readings: &[&[Column::RequiredAffinity], &[Column::HealthPoints]],
    optional: &Wild::POINT_COLUMNS,
};

/// A creature's required affinity, and how its levels fell among its stats.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wild {
    /// Its wild level. With points alone, it may count the bonus levels, which fall in the same way.
    pub level: Level,
    /// The affinity that tames it.
    pub required_affinity: Option<f64>,
    /// Its points in each of [`Wild::POINT_COLUMNS`].
    pub points: Option<[u16; 8]>,
}

impl Wild {
    /// The stats that can take points, health first.
    pub const POINT_COLUMNS: [Column; 8] = [
        Column::HealthPoints,
        Column::StaminaPoints,
        Column::OxygenPoints,
        Column::FoodPoints,
        Column::WeightPoints,
        Column::MeleePoints,
        Column::SpeedPoints,
        Column::CraftingPoints,
    ];
}

pub(in crate::measurement) fn parse(cells: &Cells, _: &Context) -> Result<Wild> {
    let level = cells.level()?;
    let required_affinity = cells.number(Column::RequiredAffinity)?;
    let mut points = None;
    for (stat, column) in Wild::POINT_COLUMNS.into_iter().enumerate() {
        if let Some(count) = cells.number(column)? {
            points.get_or_insert([0; 8])[stat] = count as u16;
        }
    }
    match points.map(|points| points.into_iter().map(f64::from).sum::<f64>()) {
        None if required_affinity.is_none() => Err(Error::new(
            "it has neither required_affinity nor points",
            "Give one, or remove the row",
        )),
        Some(total) if total != level.get() - 1.0 => Err(Error::new(
            format!(
                "its points add up to {total}, but level {level} has one for each level past the first"
            ),
            "Give every stat's points, or none",
        )),
        _ => Ok(Wild {
            level,
            required_affinity,
            points,
        }),
    }
}

impl Reading for Wild {
    fn fingerprint(&self, hash: u64) -> u64 {
        let hash = mix_numbers(
            hash,
            [self.level.get(), self.required_affinity.unwrap_or(-1.0)],
        );
        mix_numbers(
            hash,
            self.points
                .map_or([-1.0; 8], |points| points.map(f64::from)),
        )
    }
}

//! Hunger rows: food lost over a timed span.

use super::{Context, Schema, fall::Fall};
use crate::error::Result;
use crate::measurement::{Column, table::Cells};

pub(super) const SCHEMA: Schema = Schema {
    name: "hunger",
    readings: &[&[Column::FoodStart, Column::FoodEnd, Column::Seconds]],
    optional: &[Column::FoodDrain, Column::Run],
};

pub(in crate::measurement) fn parse(cells: &Cells, _: &Context) -> Result<Fall> {
    let level = cells.level()?.get();
    let multiplier = cells.multiplier(Column::FoodDrain)?;
    let start = cells.required_number(Column::FoodStart)?;
    Fall::timed(cells, level, multiplier, start, Column::FoodEnd)
}

//! The game's facts: creatures, foods, weapons and server settings, and finding them by name.

mod bundled;
mod catalog;
mod creature;
mod custom;
mod diets;
mod food;
mod import;
mod methods;
pub(crate) mod names;
pub(crate) mod number;
mod rates;
mod server;
mod tables;
mod units;
mod value_file;
mod weapon;
mod zones;

pub use catalog::{Catalog, Catalogs};
pub(crate) use creature::class_of;
pub use creature::{Creature, Method, Rules};
pub use food::{Food, Narcotic, Portion};
pub use import::{Import, Origin, SkipReason, Skipped};
pub use rates::{Rates, Settings};
pub use server::{Notice, Place, ServerFiles, Value};
pub use tables::{GeneratedTable, generate_tables};
pub use units::{Amount, Count, Game, Level, Multiplier, Percent, Seconds, Share};
pub use weapon::{Attack, Scaling, Weapon};
pub use zones::Zones;

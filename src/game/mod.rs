//! The game's facts: creatures, foods, weapons and server settings, and finding them by name.

mod catalog;
mod creature;
mod custom;
mod food;
mod import;
pub(crate) mod names;
mod rates;
mod server_files;
mod tables;
mod units;
mod value_file;
mod weapon;

pub use catalog::{Catalog, Catalogs};
pub use creature::{Creature, Method, Rules, Zones};
pub use food::{Food, Narcotic, Portion};
pub use import::Import;
pub use rates::{Rates, Settings};
pub use server_files::ServerFiles;
pub use tables::{GeneratedTable, generate_tables};
pub use units::{Amount, Game, Level, Multiplier, Percent};
pub use weapon::{Attack, Scaling, Weapon};

//! The integration tests, in one binary so that they link once.
//!
//! Those marked `#[ignore]` need a browser, another language, or reference data that can't be
//! committed; `.ci/run` runs them.

mod browser;
mod calculator;
mod checking;
mod combat;
mod commands;
mod corrections;
mod currency;
mod exporting;
mod fitting;
mod following;
mod formulas;
mod game_data;
mod logging;
mod manual;
mod mistakes;
mod models;
mod mods;
mod reading;
mod reference;
mod saves;
mod server_settings;
mod serving;
mod sheets;
mod simulated;
mod snapshots;
mod solver;
mod support;

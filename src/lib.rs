//! An ARK taming calculator that fits its constants to in-game measurements.
//!
//! ```
//! use tamefit::calculator::{Calculator, TameInput};
//! use tamefit::game::{Catalog, Game, Level};
//! use tamefit::model::Constants;
//!
//! let (catalog, constants) = (Catalog::bundled(Game::Asa), Constants::bundled());
//! let calculator = Calculator::new(Game::Asa, &constants);
//! let tame = calculator.tame(catalog.find("rex")?, Level::new(150)?, &TameInput::default())?;
//! assert_eq!(tame.plans[0].foods[0].name, "Exceptional Kibble");
//! # Ok::<(), tamefit::Error>(())
//! ```
//!
//! With `default-features = false` the crate is the calculator core alone: [`game`], [`model`], [`calculator`],
//! its requests in [`api`], and its words in [`present`]. The `fit` feature adds measurements, fitting, checks and reports, `saves` the game's own
//! files, and `cli` the command.

// Each module uses only those above it.
mod error;

pub mod game;

pub mod model;

pub mod calculator;

pub mod api;

pub mod present;

#[cfg(feature = "fit")]
pub mod measurement;

#[cfg(feature = "saves")]
pub mod save;

#[cfg(feature = "fit")]
pub mod stats;

#[cfg(feature = "fit")]
pub mod fit;

#[cfg(feature = "fit")]
pub mod check;

#[cfg(feature = "fit")]
pub mod report;

#[cfg(feature = "fit")]
pub mod workspace;

#[cfg(feature = "cli")]
mod web;

#[cfg(feature = "cli")]
pub mod cli;

pub use error::{Error, ErrorKind, Problem, Result};

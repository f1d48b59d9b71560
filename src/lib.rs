//! x
pub mod calculator;
mod error;
pub mod game;
pub mod model;
pub use error::{Error, Problem, Result};

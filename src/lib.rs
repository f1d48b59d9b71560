//! x
pub mod calculator;
mod error;
pub mod game;
pub mod model;
pub use error::{Error, Problem, Result};
pub mod fit;
pub mod measurement;
pub mod solver;

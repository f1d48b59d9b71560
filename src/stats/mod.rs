//! Statistics that know nothing of ARK, with one file to each named method.
//!
//! [`fit_curve`] and [`Statistics`] fit any model with known weights, through the solver that every
//! fit here uses. The rest serves data that come in groups, each with an offset and noise of its own.

mod change_point;
mod folds;
mod hampel;
mod least_squares;
mod moments;
mod multistart;
mod nelder_mead;
mod normal_mixture;
pub(crate) mod random_offsets;
mod student_t;
mod two_means;
mod winsorised_mean;

pub use least_squares::{Observation, Solution, SolveError, fit_curve};
pub use multistart::first_guess;
pub use student_t::{Estimate, Statistics};

pub(crate) use change_point::likeliest_change;
pub(crate) use folds::{FOLDS, Folds};
pub(crate) use hampel::{hampel_limit, median};
pub(crate) use moments::Moments;
pub(crate) use two_means::two_means;
pub(crate) use winsorised_mean::winsorised_mean;

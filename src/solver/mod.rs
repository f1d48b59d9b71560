//! Weighted nonlinear least squares, with intervals and cross-validation. It knows nothing of ARK.
//!
//! [`fit_curve`] and [`Statistics`] fit any model with known weights. The rest, which `fit` builds on,
//! handles weights that depend on unknown noise sizes, free offsets for groups, and outliers.

mod average;
mod cross_validation;
mod grouped;
mod least_squares;
mod mixture;
mod noise;
mod pool;
mod robust;
mod second_opinion;
mod statistics;

pub use least_squares::{Observation, Solution, SolveError, fit_curve};
pub use statistics::{Estimate, Statistics};

pub(crate) use average::Average;
pub(crate) use cross_validation::{FOLDS, Folds};
pub(crate) use grouped::{Problem, State, Tangent};
pub(crate) use noise::{NoiseShape, SizePrior, Sizes};
pub(crate) use pool::{Moments, Pool, PoolBuilder};
pub(crate) use robust::{RobustTrend, TrendPoint, median, robust_sizes};

//! Minimising a sum of squares by Levenberg-Marquardt, and refusing an answer that the data don't determine.
//!
//! ```text
//! step = −(JᵀJ + λ DᵀD)⁻¹ Jᵀ r
//! ```
//!
//! Where it fails, Nelder-Mead looks for a better start.
//!
//! Moré, "The Levenberg-Marquardt algorithm: implementation and theory" (1978).

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt, TerminationReason};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

/// Singular values this far below the largest count as zero.
const RANK_TOLERANCE: f64 = 1e-10;
/// Stands in for a residual that isn't finite, so that the step which led to it is taken back.
const HOPELESS: f64 = 1e100;

/// One measured value.
#[derive(Debug, Clone, Copy)]
pub struct Observation<X> {
    /// Where it was measured.
    pub x: X,
    /// What was measured.
    pub y: f64,
    /// One over its variance, up to a factor that all share.
    pub weight: f64,
}

/// The parameters that fit best.
#[derive(Debug, Clone)]
pub struct Solution {
    /// Their values.
    pub parameters: Vec<f64>,
    /// The weighted sum of squared residuals.
    pub sum_of_squares: f64,
    /// How many residuals that sums.
    pub observations: usize,
    /// The inverse of JᵀWJ, which is the covariance if the weights are exact.
    pub(super) unscaled_covariance: DMatrix<f64>,
}

/// Why there is no solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum SolveError {
    /// There are too few observations.
    #[error("it has as many unknowns as there are readings")]
    TooFew,
    /// Some change of the parameters leaves every prediction the same.
    #[error("the readings don't determine its parameters")]
    RankDeficient,
    /// The search didn't settle.
    #[error("its fit doesn't converge")]
    NoConvergence,
}

/// Weighted residuals and their derivatives by each parameter.
pub(super) type Linearised = (DVector<f64>, DMatrix<f64>);

/// Fits `model`, which returns its value at `x` and fills in its gradient by the parameters.
///
/// ```
/// use tamefit::stats::{Observation, fit_curve};
///
/// let data = [(1.0, 2.0), (2.0, 4.0), (3.0, 8.0)].map(|(x, y)| Observation { x, y, weight: 1.0 });
/// let solution = fit_curve(&data, &[1.5], |x: &f64, base, gradient| {
///     gradient[0] = x * base[0].powf(x - 1.0);
///     base[0].powf(*x)
/// })?;
/// assert!((solution.parameters[0] - 2.0).abs() < 1e-9);
/// # Ok::<(), tamefit::stats::SolveError>(())
/// ```
pub fn fit_curve<X>(
    observations: &[Observation<X>],
    start: &[f64],
    model: impl Fn(&X, &[f64], &mut [f64]) -> f64,
) -> Result<Solution, SolveError> {
    const FROM_ANYWHERE: Effort = Effort {
        tolerance: 1e-15,
        patience: 300,
    };
    minimise(start, FROM_ANYWHERE, &|parameters| {
        linearised(observations, parameters, &model)
    })
}

pub(super) fn linearised<X>(
    observations: &[Observation<X>],
    parameters: &[f64],
    model: &impl Fn(&X, &[f64], &mut [f64]) -> f64,
) -> Linearised {
    let mut residuals = DVector::zeros(observations.len());
    let mut jacobian = DMatrix::zeros(observations.len(), parameters.len());
    let mut gradient = vec![0.0; parameters.len()];
    for (row, Observation { x, y, weight }) in observations.iter().enumerate() {
        residuals[row] = (model(x, parameters, &mut gradient) - y) * weight.sqrt();
        for (column, slope) in gradient.iter().enumerate() {
            jacobian[(row, column)] = slope * weight.sqrt();
        }
    }
    (residuals, jacobian)
}

/// Where a short search from `start` ends, whether or not it has settled.
pub(super) fn improve(start: &[f64], linearise: &dyn Fn(&[f64]) -> Linearised) -> Vec<f64> {
    let solver = LevenbergMarquardt::new().with_tol(1e-6).with_patience(8);
    solver
        .minimize(Search::new(start, linearise))
        .0
        .parameters
        .as_slice()
        .to_vec()
}

/// How long a search goes on.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// It ends when a step changes the sum of squares or the parameters by less than this,
    pub tolerance: f64,
    /// and fails after so many steps for each parameter.
    pub patience: usize,
}

/// Searches from `start`.
pub(super) fn minimise(
    start: &[f64],
    effort: Effort,
    linearise: &dyn Fn(&[f64]) -> Linearised,
) -> Result<Solution, SolveError> {
    levenberg_marquardt(start, effort, linearise).or_else(|error| {
        let cost = |parameters: &[f64]| linearise(parameters).0.norm_squared();
        let better_start =
            super::nelder_mead::search(start, effort.patience * 4 / 3, &cost).ok_or(error)?;
        levenberg_marquardt(&better_start, effort, linearise)
    })
}

fn levenberg_marquardt(
    start: &[f64],
    effort: Effort,
    linearise: &dyn Fn(&[f64]) -> Linearised,
) -> Result<Solution, SolveError> {
    let mut search = Search::new(start, linearise);
    if search.current.0.len() < start.len() {
        return Err(SolveError::RankDeficient);
    }
    if !start.is_empty() {
        let solver = LevenbergMarquardt::new()
            .with_ftol(effort.tolerance)
            .with_xtol(effort.tolerance)
            .with_patience(effort.patience);
        let (finished, report) = solver.minimize(search);
        let at_precision = matches!(
            report.termination,
            TerminationReason::NoImprovementPossible(_)
        );
        if !report.termination.was_successful() && !at_precision {
            return Err(SolveError::NoConvergence);
        }
        search = finished;
    }
    let (residuals, jacobian) = search.current;
    if residuals.iter().any(|&residual| residual == HOPELESS) {
        return Err(SolveError::NoConvergence);
    }
    Ok(Solution {
        parameters: search.parameters.as_slice().to_vec(),
        sum_of_squares: residuals.norm_squared(),
        observations: residuals.len(),
        unscaled_covariance: inverse_information(jacobian).ok_or(SolveError::RankDeficient)?,
    })
}

/// (JᵀJ)⁻¹ by singular values, with the columns scaled alike so that units don't decide the rank.
fn inverse_information(mut jacobian: DMatrix<f64>) -> Option<DMatrix<f64>> {
    if jacobian.ncols() == 0 {
        return Some(DMatrix::zeros(0, 0));
    }
    let norms: Vec<f64> = jacobian
        .column_iter_mut()
        .map(|mut column| column.normalize_mut())
        .collect();
    if !norms.iter().all(|norm| norm.is_normal()) {
        return None;
    }
    let svd = jacobian.try_svd(false, true, f64::EPSILON, 1000)?;
    let (values, v_t) = (svd.singular_values, svd.v_t?);
    let root = DMatrix::from_fn(norms.len(), norms.len(), |row, column| {
        v_t[(row, column)] / values[row] / norms[column]
    });
    (values.min() > RANK_TOLERANCE * values.max()).then(|| root.tr_mul(&root))
}

struct Search<'a> {
    linearise: &'a dyn Fn(&[f64]) -> Linearised,
    parameters: DVector<f64>,
    current: Linearised,
}

impl<'a> Search<'a> {
    fn new(start: &[f64], linearise: &'a dyn Fn(&[f64]) -> Linearised) -> Self {
        let mut search = Self {
            linearise,
            parameters: DVector::zeros(0),
            current: Default::default(),
        };
        search.set_params(&DVector::from_column_slice(start));
        search
    }
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Search<'_> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, parameters: &DVector<f64>) {
        self.parameters = parameters.clone();
        self.current = (self.linearise)(parameters.as_slice());
        self.current.0.apply(|residual| {
            *residual = if residual.abs() < HOPELESS {
                *residual
            } else {
                HOPELESS
            }
        });
    }

    fn params(&self) -> DVector<f64> {
        self.parameters.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some(self.current.0.clone())
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        Some(self.current.1.clone())
    }
}

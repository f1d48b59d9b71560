//! A user's formulas as candidates: where each starts from, and whether it may be adopted.

use super::hypothesis::Candidate;
use super::observations::{Layout, Observation};
use super::outcome::Eligibility;
use super::policy::{FREE_SCALE, USUAL_SCALE};
use super::quantities::Measured;
use crate::model::{Curve, Dual, OwnModel, Predictor};
use crate::stats::{self, first_guess};

/// A start is sought on about this many readings.
const READINGS_FOR_A_START: usize = 24;

/// The model, set free from a start that suits the readings.
pub(super) fn candidate<Q: Measured>(
    model: &OwnModel,
    layout: &Layout<Q>,
    sample: &[Observation],
) -> Candidate<Q::X> {
    let mut along: Vec<&Observation> = sample.iter().collect();
    along.sort_by(|a, b| {
        layout
            .point(a.point())
            .abscissa
            .total_cmp(&layout.point(b.point()).abscissa)
    });
    // The median of each stretch, so that no slip leads the search astray.
    let typical = |stretch: &mut [&Observation]| {
        stretch.sort_by(|a, b| a.value.total_cmp(&b.value));
        let middle = stretch[stretch.len() / 2];
        stats::Observation {
            x: middle.point(),
            y: middle.value,
            weight: 1.0,
        }
    };
    let stretch = (along.len() / READINGS_FOR_A_START).max(1);
    let readings: Vec<_> = along.chunks_mut(stretch).map(typical).collect();
    let start = first_guess(&readings, &model.starts, |&point, parameters, slopes| {
        let result = Q::to_fitted_scale(
            layout
                .point(point)
                .x
                .evaluate(model.formula, &Dual::variables(parameters)),
        );
        slopes.copy_from_slice(&result.slopes[..slopes.len()]);
        result.value
    });
    Candidate::Free(Curve::exact(model.formula, &start))
}

/// Whether the model may be adopted, with the values that a fit gave it.
pub(super) fn eligibility<X: Predictor>(model: &OwnModel, fitted: Option<Curve<X>>) -> Eligibility {
    match fitted.and_then(|curve| X::first_gap(curve.formula, &curve.values.map(Dual::from))) {
        Some(at) => Eligibility::Undefined { at },
        None if model.is_kept => Eligibility::Kept,
        None => Eligibility::OnTrial,
    }
}

/// Whether a fit can move the curve as a server's rate would.
pub(super) fn has_free_scale<X: Predictor>(curve: &Curve<X>) -> bool {
    if !curve.formula.is_own {
        return curve
            .formula
            .parameters
            .iter()
            .any(|parameter| parameter.mimics_a_rate);
    }
    let scale = X::scale(curve.formula, &Dual::variables(&curve.values));
    let shares = scale
        .slopes
        .iter()
        .zip(curve.values)
        .map(|(slope, value)| (slope * value).abs());
    shares.sum::<f64>() > FREE_SCALE
}

/// Whether a server's rate could have put the curve where it is.
pub(super) fn is_off_scale<X: Predictor>(curve: &Curve<X>) -> bool {
    let is_unusual = |ratio: f64| !(1.0 - USUAL_SCALE..=1.0 + USUAL_SCALE).contains(&ratio);
    if curve.formula.is_own {
        return has_free_scale(curve)
            && is_unusual(X::scale(curve.formula, &curve.values.map(Dual::from)).value);
    }
    let mut parameters = curve.formula.parameters.iter().zip(curve.values);
    parameters
        .any(|(parameter, value)| parameter.mimics_a_rate && is_unusual(value / parameter.start))
}

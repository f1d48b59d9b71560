//! What might explain the rows: a curve, and perhaps some corrections to the rows.

use std::collections::BTreeMap;

use super::observations::{Layout, Observation};
use super::quantities::Measured;
use super::significant;
use crate::model::{Curve, Dual, Formula, MAX_PARAMETERS, Parameter, Predictor};
use crate::stats::random_offsets::{Datum, Fit, Problem, Tangent, Vector};

/// A curve, and how much of it a fit may vary.
#[derive(Debug)]
pub(super) enum Candidate<X: 'static> {
    /// A formula with every parameter free, from these values. Positive ones are varied as logarithms.
    Free(Curve<X>),
    /// A curve known beforehand.
    Held(Curve<X>),
    /// A known curve times one free factor, as if all the sources shared an unnoted rate.
    Rescaled(Curve<X>),
}

#[derive(Debug)]
pub(super) struct Hypothesis<X: 'static> {
    pub candidate: Candidate<X>,
    /// By subject, the offset of a figure that is taken to be wrong.
    pub figures: BTreeMap<usize, f64>,
    /// By source, the two offsets of one that is taken to be two servers.
    pub splits: BTreeMap<usize, Split>,
    /// What those corrections cost its score.
    pub cost: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Split {
    /// The offset that is nearer to 0.
    pub near: f64,
    pub far: f64,
}

impl<X> Copy for Candidate<X> {}

impl<X> Clone for Candidate<X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<X> Clone for Hypothesis<X> {
    fn clone(&self) -> Self {
        Self {
            figures: self.figures.clone(),
            splits: self.splits.clone(),
            ..*self
        }
    }
}

impl<X: Predictor> Candidate<X> {
    /// A built-in formula, from its own start.
    pub fn free(formula: &'static Formula) -> Self {
        let start: Vec<f64> = formula
            .parameters
            .iter()
            .map(|parameter| parameter.start)
            .collect();
        Self::Free(Curve::exact(formula, &start))
    }

    pub fn formula(&self) -> &'static Formula {
        let (Self::Free(curve) | Self::Held(curve) | Self::Rescaled(curve)) = self;
        curve.formula
    }

    /// The first values of what is varied.
    pub fn start(&self) -> Vec<f64> {
        match self {
            Self::Free(start) => {
                let varied = |(slot, parameter): (usize, &Parameter)| {
                    let value = start.values[slot];
                    if parameter.positive {
                        value.ln()
                    } else {
                        value / unit(value)
                    }
                };
                start
                    .formula
                    .parameters
                    .iter()
                    .enumerate()
                    .map(varied)
                    .collect()
            }
            Self::Held(_) => Vec::new(),
            Self::Rescaled(_) => vec![0.0],
        }
    }

    /// The formula's parameter in `slot`, from what is varied there.
    pub fn parameter(&self, slot: usize, varied: Dual) -> Dual {
        match self {
            Self::Free(start) if start.formula.parameters[slot].positive => varied.exp(),
            Self::Free(start) => varied * unit(start.values[slot]),
            Self::Held(curve) | Self::Rescaled(curve) => curve.values[slot].into(),
        }
    }

    /// All the formula's parameters.
    fn parameters(&self, varied: &[f64]) -> [Dual; MAX_PARAMETERS] {
        let mut parameters = Dual::variables(varied);
        for (slot, parameter) in parameters[..self.formula().parameters.len()]
            .iter_mut()
            .enumerate()
        {
            *parameter = self.parameter(slot, *parameter);
        }
        parameters
    }

    /// Its prediction on the fitted scale, as a function of the predictor.
    pub fn at<Q: Measured<X = X>>(&self, varied: &[f64]) -> impl Fn(&X) -> Tangent + use<Q, X> {
        let parameters = self.parameters(varied);
        let formula = self.formula();
        let shift = match self {
            Self::Rescaled(_) => Dual::variable(varied[0], 0),
            _ => 0.0.into(),
        };
        move |x: &X| {
            let Dual { value, slopes } =
                Q::to_fitted_scale(x.evaluate(formula, &parameters)) + shift;
            Tangent {
                value,
                slopes: Vector::from(slopes),
            }
        }
    }

    /// The same by point, quick where one is asked for many times running.
    pub fn at_points<'l, Q: Measured<X = X>>(
        &self,
        layout: &'l Layout<Q>,
        varied: &[f64],
    ) -> impl FnMut(usize) -> Tangent + use<'l, Q, X> {
        let predict = self.at::<Q>(varied);
        let layout: &'l Layout<'l, Q> = layout;
        let mut last: Option<(usize, Tangent)> = None;
        move |point| match last {
            Some((same, tangent)) if same == point => tangent,
            _ => last.insert((point, predict(&layout.point(point).x))).1,
        }
    }

    /// The curve that a fit found, rounded so that platforms agree on its digits.
    pub fn curve(&self, fit: &Fit) -> Curve<X> {
        let formula = match *self {
            Self::Free(start) => start.formula,
            Self::Held(curve) | Self::Rescaled(curve) => return curve,
        };
        let parameters = self.parameters(&fit.parameters);
        let stretch = |slot: usize| parameters[slot].slopes[slot];
        let cell = |row, column| {
            significant(
                fit.covariance[(row, column)] * stretch(row) * stretch(column),
                6,
            )
        };
        let mut curve = Curve::exact(
            formula,
            &parameters.map(|parameter| significant(parameter.value, 10)),
        );
        let varied = formula.parameters.len();
        for (row, cells) in curve.covariance[..varied].iter_mut().enumerate() {
            for (column, value) in cells[..varied].iter_mut().enumerate() {
                *value = cell(row, column);
            }
        }
        curve
    }
}

/// A parameter is varied in units of its own size, which the solver's weak prior takes for granted.
fn unit(start: f64) -> f64 {
    start.abs().max(1.0)
}

impl<X> Hypothesis<X> {
    /// A curve, with the rows as they are.
    pub fn plain(candidate: Candidate<X>) -> Self {
        Self {
            candidate,
            figures: BTreeMap::new(),
            splits: BTreeMap::new(),
            cost: 0.0,
        }
    }

    /// What is taken off an observation for its subject's figure and its source's other server.
    #[inline]
    pub fn correction(&self, observation: &Observation, subject: usize, predicted: f64) -> f64 {
        let for_figure = self.figures.get(&subject).copied().unwrap_or(0.0);
        let residual = observation.value - for_figure - predicted;
        match self.splits.get(&observation.source()) {
            Some(split) if split.is_far(residual) => for_figure + split.far - split.near,
            _ => for_figure,
        }
    }
}

impl Split {
    pub fn is_far(&self, residual: f64) -> bool {
        (residual - self.far).abs() < (residual - self.near).abs()
    }
}

/// Data to fit a candidate to.
#[derive(Default)]
pub(super) struct Regression {
    pub data: Vec<Datum>,
    /// Each datum's point.
    pub points: Vec<usize>,
    pub groups: usize,
}

impl Regression {
    pub fn with_groups(groups: usize) -> Self {
        Self {
            groups,
            ..Self::default()
        }
    }

    pub fn push(&mut self, point: usize, datum: Datum) {
        self.points.push(point);
        self.data.push(datum);
    }

    /// Hands `work` the data and the candidate as a problem of plain statistics.
    pub fn as_problem<Q: Measured, R>(
        &self,
        layout: &Layout<Q>,
        candidate: &Candidate<Q::X>,
        work: impl FnOnce(&Problem) -> R,
    ) -> R {
        // Many sources read the same few points.
        let mut distinct = self.points.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let places: Vec<usize> = self
            .points
            .iter()
            .map(|point| distinct.partition_point(|other| other < point))
            .collect();
        let predict = |varied: &[f64]| {
            let at = candidate.at::<Q>(varied);
            let tangents: Vec<Tangent> = distinct
                .iter()
                .map(|&point| at(&layout.point(point).x))
                .collect();
            places.iter().map(|&place| tangents[place]).collect()
        };
        work(&Problem {
            data: &self.data,
            groups: self.groups,
            predict: &predict,
        })
    }
}

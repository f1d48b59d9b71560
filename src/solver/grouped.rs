//! A curve fitted to points in groups, where some groups have a free offset of their own.
//!
//! Offsets are solved for at each step and not searched for (variable projection), so a thousand
//! free groups cost little more than none.

use std::cell::RefCell;

use nalgebra::{DMatrix, DVector, Vector3};

use super::least_squares::{Linearised, minimise};
use super::pool::Weighted;
use super::{Pool, SolveError, second_opinion};

/// A prediction and its derivatives.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tangent {
    pub value: f64,
    /// By each parameter; 0 for those that the model lacks.
    pub slopes: Vector3<f64>,
    /// By the group's offset.
    pub lever: f64,
}

/// The unknowns.
#[derive(Debug, Clone)]
pub(crate) struct State {
    pub parameters: Vec<f64>,
    /// One for each group.
    pub offsets: Vec<f64>,
}

pub(crate) struct Problem<'a> {
    pub pool: &'a Pool,
    /// Each point's group.
    pub groups: &'a [usize],
    /// Whether each group's offset is free. The others stay as they start.
    pub free: &'a [bool],
    /// The prediction at a point, given the parameters and its group's offset.
    pub model: &'a (dyn Fn(usize, &[f64], f64) -> Tangent + Sync),
}

impl Problem<'_> {
    /// The best state for fixed weights.
    pub(super) fn solve(&self, points: &[Weighted], start: &State) -> Result<State, SolveError> {
        const TOLERANCE: f64 = 1e-10;
        let offsets = RefCell::new(start.offsets.clone());
        let linearise =
            |parameters: &[f64]| self.linearise(points, parameters, &mut offsets.borrow_mut());
        let parameters = minimise(&start.parameters, TOLERANCE, &linearise)?.parameters;
        Ok(State {
            parameters,
            offsets: offsets.into_inner(),
        })
    }

    /// A better state than `found`, if a search without derivatives comes on one.
    pub fn second_opinion(&self, points: &[Weighted], found: &State) -> Option<State> {
        const STEPS: u64 = 12;
        let cost = |parameters: &[f64]| {
            self.linearise(points, parameters, &mut found.offsets.clone())
                .0
                .norm_squared()
        };
        let parameters = second_opinion::search(&found.parameters, STEPS, &cost)?;
        Some(State {
            parameters,
            offsets: found.offsets.clone(),
        })
    }

    pub fn tangent(&self, point: usize, state: &State) -> Tangent {
        (self.model)(point, &state.parameters, state.offsets[self.groups[point]])
    }

    /// The residuals with each free offset at its best, and their Jacobian with the offsets projected out.
    fn linearise(
        &self,
        points: &[Weighted],
        parameters: &[f64],
        offsets: &mut [f64],
    ) -> Linearised {
        let mut residuals = DVector::zeros(points.len());
        let mut jacobian = DMatrix::zeros(points.len(), parameters.len());
        let (mut row, mut tangents) = (0, Vec::new());
        for members in points.chunk_by(|a, b| self.groups[a.point] == self.groups[b.point]) {
            let group = self.groups[members[0].point];
            let absorbed = self.settle(
                members,
                parameters,
                &mut offsets[group],
                self.free[group],
                &mut tangents,
            );
            for (member, tangent) in members.iter().zip(&tangents) {
                let (root, left) = (
                    member.weight.sqrt(),
                    tangent.slopes - absorbed * tangent.lever,
                );
                residuals[row] = root * (tangent.value - member.mean);
                for column in 0..parameters.len() {
                    let only_rounding = left[column].abs() <= 1e-12 * tangent.slopes[column].abs();
                    jacobian[(row, column)] = if only_rounding {
                        0.0
                    } else {
                        root * left[column]
                    };
                }
                row += 1;
            }
        }
        (residuals, jacobian)
    }

    /// Evaluates one group, first moving a free offset to its best by Gauss-Newton steps.
    /// Returns how far the offset would move to cancel a change in each parameter.
    fn settle(
        &self,
        members: &[Weighted],
        parameters: &[f64],
        offset: &mut f64,
        free: bool,
        tangents: &mut Vec<Tangent>,
    ) -> Vector3<f64> {
        const MAX_STEPS: usize = 30;
        let mut absorbed = Vector3::zeros();
        for _ in 0..MAX_STEPS {
            tangents.clear();
            tangents.extend(
                members
                    .iter()
                    .map(|member| (self.model)(member.point, parameters, *offset)),
            );
            if !free {
                break;
            }
            let (mut information, mut pull, mut coupling) = (0.0, 0.0, Vector3::zeros());
            for (member, tangent) in members.iter().zip(tangents.iter()) {
                let weighted_lever = member.weight * tangent.lever;
                information += weighted_lever * tangent.lever;
                pull += weighted_lever * (member.mean - tangent.value);
                coupling += tangent.slopes * weighted_lever;
            }
            let step = pull / information;
            if !step.is_finite() {
                break;
            }
            absorbed = coupling / information;
            if step.abs() < 1e-12 {
                break;
            }
            *offset += step.clamp(-1.0, 1.0);
        }
        absorbed
    }
}

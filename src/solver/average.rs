//! A fit averaged over the unknown noise sizes.
//!
//! Around the best fit the model is nearly linear, so a few sums for each noise class give the
//! fit and its likelihood at any sizes, with no further pass over the readings.

use std::collections::BTreeMap;

use nalgebra::{Matrix3, Matrix4, Vector3, Vector4};

use super::mixture::{Component, estimate};
use super::noise::{self, Node};
use super::{Estimate, NoiseShape, Problem, SizePrior, Sizes, SolveError, State};

/// How far a free offset is expected to stray. It sets the price of freeing one.
const OFFSET_DEVIATION: f64 = 0.3;

/// A model's fit, with its uncertainty.
#[derive(Debug, Clone)]
pub(crate) struct Average {
    pub state: State,
    /// The log-likelihood at the best parameters, averaged over noise sizes and free offsets.
    pub log_likelihood: f64,
    pub covariance: Matrix3<f64>,
    /// The likeliest noise sizes.
    pub sizes: Sizes,
    /// The fit at each point of the grid, and its share of the restricted likelihood.
    fits: Vec<(f64, LinearFit)>,
}

/// Sums of products of (slopes, residual), for each noise class.
struct Sums<'a> {
    classes: &'a [NoiseShape],
    parameters: usize,
    by_class: Vec<(f64, Matrix4<f64>)>,
    /// For each free group: by class, the sums of lever² and of lever × (slopes, residual).
    by_group: BTreeMap<usize, BTreeMap<u32, (f64, Vector4<f64>)>>,
}

/// The fit at one pair of sizes, as steps from the state that the sums were taken at.
#[derive(Debug, Clone)]
struct LinearFit {
    log_likelihood: f64,
    /// The same with the parameters integrated out, which makes the sizes unbiased.
    restricted: f64,
    step: Vector3<f64>,
    covariance: Matrix3<f64>,
    /// Each free group, its step and its variance.
    offsets: Vec<(usize, f64, f64)>,
}

impl Problem<'_> {
    /// Fits from `start`, learning the noise sizes on the way.
    pub fn average(&self, start: &State, priors: &[SizePrior; 2]) -> Result<Average, SolveError> {
        let rough = self.solve(
            &self
                .pool
                .weighted(priors.each_ref().map(SizePrior::typical), None),
            start,
        )?;
        let sums = self.sums(&rough);
        if !rough.parameters.is_empty()
            && self.pool.readings() <= rough.parameters.len() + sums.by_group.len()
        {
            return Err(SolveError::TooFew);
        }
        let nodes = noise::grid(priors, |sizes| {
            sums.fit(sizes)
                .map_or(f64::NEG_INFINITY, |fit| fit.restricted)
        });
        let sizes = sums.average(&nodes, rough.clone())?.sizes;
        let state = self.solve(&self.pool.weighted(sizes, None), &rough)?;
        self.sums(&state).average(&nodes, state)
    }

    /// For each group, by how many standard errors its offset would move if it were freed.
    pub fn strain(&self, average: &Average) -> Vec<f64> {
        let mut sums = vec![(0.0, 0.0, Vector3::zeros()); self.free.len()];
        for point in self.pool.weighted(average.sizes, None) {
            let tangent = self.tangent(point.point, &average.state);
            let (pull, information, coupling) = &mut sums[self.groups[point.point]];
            *pull += point.weight * tangent.lever * (point.mean - tangent.value);
            *information += point.weight * tangent.lever * tangent.lever;
            *coupling += tangent.slopes * (point.weight * tangent.lever);
        }
        let strain = |(pull, information, coupling): (f64, f64, Vector3<f64>)| {
            let unshared = information - coupling.dot(&(average.covariance * coupling));
            if information > 0.0 {
                pull.abs() / unshared.max(0.02 * information).sqrt()
            } else {
                0.0
            }
        };
        sums.into_iter().map(strain).collect()
    }

    fn sums(&self, state: &State) -> Sums<'_> {
        let mut by_class = vec![(0.0, Matrix4::zeros()); self.pool.classes.len()];
        let mut by_group: BTreeMap<usize, BTreeMap<u32, (f64, Vector4<f64>)>> = BTreeMap::new();
        for cells in self.pool.cells.chunk_by(|a, b| a.point == b.point) {
            let point = cells[0].point as usize;
            let (tangent, group) = (self.tangent(point, state), self.groups[point]);
            for cell in cells {
                let (count, terms) = (
                    f64::from(cell.count),
                    tangent.slopes.push(cell.mean - tangent.value),
                );
                let (readings, products) = &mut by_class[cell.class as usize];
                *readings += count;
                *products += (terms * count) * terms.transpose();
                products[(3, 3)] += cell.scatter;
                if self.free[group] {
                    let (levers, products) = by_group
                        .entry(group)
                        .or_default()
                        .entry(cell.class)
                        .or_default();
                    *levers += count * tangent.lever * tangent.lever;
                    *products += terms * (count * tangent.lever);
                }
            }
        }
        Sums {
            classes: &self.pool.classes,
            parameters: state.parameters.len(),
            by_class,
            by_group,
        }
    }
}

impl Sums<'_> {
    fn fit(&self, sizes: Sizes) -> Option<LinearFit> {
        let precisions: Vec<f64> = self
            .classes
            .iter()
            .map(|class| class.variance(sizes).recip())
            .collect();
        let (mut products, mut log_likelihood) = (Matrix4::zeros(), 0.0);
        for ((readings, class_products), precision) in self.by_class.iter().zip(&precisions) {
            products += class_products * *precision;
            log_likelihood += 0.5 * readings * precision.ln();
        }
        let mut groups = Vec::with_capacity(self.by_group.len());
        for (&group, by_class) in &self.by_group {
            let (mut information, mut coupling) = (f64::MIN_POSITIVE, Vector4::zeros());
            for (&class, (levers, class_products)) in by_class {
                information += levers * precisions[class as usize];
                coupling += class_products * precisions[class as usize];
            }
            products -= (coupling / information) * coupling.transpose();
            log_likelihood -= 0.5 * (information * OFFSET_DEVIATION * OFFSET_DEVIATION).ln_1p();
            groups.push((group, information, coupling / information));
        }
        let mut information: Matrix3<f64> = products.fixed_view::<3, 3>(0, 0).into();
        (self.parameters..3).for_each(|unused| information[(unused, unused)] = 1.0);
        let cholesky = information.cholesky()?;
        let pull: Vector3<f64> = products.fixed_view::<3, 1>(0, 3).into();
        let (step, mut covariance) = (cholesky.solve(&pull), cholesky.inverse());
        (self.parameters..3).for_each(|unused| covariance[(unused, unused)] = 0.0);
        log_likelihood -= 0.5 * (products[(3, 3)] - step.dot(&pull)).max(0.0);

        let offset = |(group, information, absorbed): (usize, f64, Vector4<f64>)| {
            let by_parameter = absorbed.xyz();
            let variance = information.recip() + by_parameter.dot(&(covariance * by_parameter));
            (group, absorbed.w - by_parameter.dot(&step), variance)
        };
        let (restricted, offsets) = (
            log_likelihood - 0.5 * cholesky.ln_determinant(),
            groups.into_iter().map(offset).collect(),
        );
        restricted.is_finite().then_some(LinearFit {
            log_likelihood,
            restricted,
            step,
            covariance,
            offsets,
        })
    }

    fn average(&self, nodes: &[Node], state: State) -> Result<Average, SolveError> {
        let fits: Vec<(&Node, LinearFit)> = nodes
            .iter()
            .filter_map(|node| Some((node, self.fit(node.sizes)?)))
            .collect();
        if fits.is_empty() {
            return Err(SolveError::RankDeficient);
        }
        let (log_likelihood, _) = noise::normalise(
            fits.iter()
                .map(|(node, fit)| node.log_prior + fit.log_likelihood),
        );
        let (_, shares) = noise::normalise(
            fits.iter()
                .map(|(node, fit)| node.log_prior + fit.restricted),
        );
        let (mut covariance, mut log_sizes) = (Matrix3::zeros(), [0.0; 2]);
        for ((node, fit), share) in fits.iter().zip(&shares) {
            covariance += (fit.covariance + fit.step * fit.step.transpose()) * *share;
            log_sizes = [0, 1].map(|axis| log_sizes[axis] + share * node.sizes[axis].ln());
        }
        let fits = shares
            .into_iter()
            .zip(fits.into_iter().map(|(_, fit)| fit))
            .collect();
        Ok(Average {
            state,
            log_likelihood,
            covariance,
            sizes: log_sizes.map(f64::exp),
            fits,
        })
    }
}

impl Average {
    pub fn parameter(&self, index: usize) -> Estimate {
        let component = |(share, fit): &(f64, LinearFit)| {
            Component::new(*share, fit.step[index], fit.covariance[(index, index)])
        };
        estimate(
            self.state.parameters[index],
            &self.fits.iter().map(component).collect::<Vec<_>>(),
        )
    }

    /// A group's offset, if it is free and has readings.
    pub fn offset(&self, group: usize) -> Option<Estimate> {
        let at = self
            .fits
            .first()?
            .1
            .offsets
            .binary_search_by_key(&group, |offset| offset.0)
            .ok()?;
        let component = |(share, fit): &(f64, LinearFit)| {
            Component::new(*share, fit.offsets[at].1, fit.offsets[at].2)
        };
        Some(estimate(
            self.state.offsets[group],
            &self.fits.iter().map(component).collect::<Vec<_>>(),
        ))
    }
}

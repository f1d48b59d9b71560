//! Holding readings out: which fold each is in, and the fit without each fold.

use super::{Average, Problem, SolveError, State};

/// How many folds there are. With no more readings than this, each is held out alone.
pub(crate) const FOLDS: usize = 10;

/// Deals readings into folds by a hash, so that their order doesn't matter and those that share
/// a hash stay together.
#[derive(Debug)]
pub(crate) struct Folds {
    /// The distinct hashes in order, if they are few enough that chance would deal them unevenly.
    ranked: Vec<u64>,
}

impl Folds {
    pub fn new(hashes: impl Iterator<Item = u64>) -> Self {
        const FEW: usize = 1000;
        let mut ranked: Vec<u64> = hashes.take(FEW + 1).collect();
        ranked.truncate(if ranked.len() > FEW { 0 } else { FEW });
        ranked.sort_unstable();
        ranked.dedup();
        Self { ranked }
    }

    #[inline]
    pub fn of(&self, hash: u64) -> u8 {
        (self
            .ranked
            .binary_search(&hash)
            .map_or(hash, |rank| rank as u64)
            % FOLDS as u64) as u8
    }
}

/// The fit to all but one fold.
#[derive(Debug)]
pub(crate) struct Refit {
    pub state: State,
    /// Whether it can predict each group: a free offset needs a reading outside the fold.
    pub predicts: Vec<bool>,
}

impl Problem<'_> {
    pub fn without_fold(&self, fold: u8, full: &Average) -> Result<Refit, SolveError> {
        let points = self.pool.weighted(full.sizes, Some(fold));
        let mut predicts: Vec<bool> = self.free.iter().map(|free| !free).collect();
        points
            .iter()
            .for_each(|point| predicts[self.groups[point.point]] = true);
        Ok(Refit {
            state: self.solve(&points, &full.state)?,
            predicts,
        })
    }
}

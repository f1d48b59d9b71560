//! Folds for grouped k-fold cross-validation: data with one hash are held out together.
//!
//! Stone, "Cross-validatory choice and assessment of statistical predictions", JRSS B 36 (1974).

pub(crate) const FOLDS: usize = 10;

/// The hashes at which each fold but the first starts.
pub(crate) struct Folds(Vec<u64>);

impl Folds {
    /// Folds that share these hashes evenly. With ten or fewer, each has its own.
    pub fn over(hashes: impl Iterator<Item = u64>) -> Self {
        let mut hashes: Vec<u64> = hashes.collect();
        hashes.sort_unstable();
        hashes.dedup();
        let folds = hashes.len().min(FOLDS);
        Self(
            (1..folds)
                .map(|fold| hashes[fold * hashes.len() / folds])
                .collect(),
        )
    }

    #[inline]
    pub fn of(&self, hash: u64) -> usize {
        self.0.partition_point(|&start| start <= hash)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_hashes_are_left_out_one_by_one_and_many_in_tenths() {
        let few = Folds::over([70, 5, 9, 5].into_iter());
        assert_eq!([5, 9, 70].map(|hash| few.of(hash)), [0, 1, 2]);
        let many = Folds::over(0..100);
        assert_eq!([0, 9, 10, 99].map(|hash| many.of(hash)), [0, 0, 1, 9]);
    }
}

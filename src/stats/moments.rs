//! A running mean and sum of squared deviations, by Welford's update.
//!
//! Welford, "Note on a method for calculating corrected sums of squares and products",
//! Technometrics 4 (1962).

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Moments {
    pub count: f64,
    pub mean: f64,
    /// Σ(value − mean)².
    pub squares: f64,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: f64) {
        self.count += 1.0;
        let step = value - self.mean;
        self.mean += step / self.count;
        self.squares += step * (value - self.mean);
    }

    /// Σ(value − `target`)².
    pub fn squares_about(&self, target: f64) -> f64 {
        self.squares + self.count * (self.mean - target).powi(2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_mean_costs_no_digits() {
        let mut moments = Moments::default();
        for value in [4.0, 7.0, 13.0, 16.0] {
            moments.add(1e9 + value);
        }
        assert_eq!(moments.mean, 1e9 + 10.0);
        assert_eq!(moments.squares, 90.0);
        assert_eq!(moments.squares_about(1e9 + 11.0), 94.0);
    }
}

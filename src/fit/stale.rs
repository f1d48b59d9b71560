//! Finding creatures whose figure in the game data is stale.

use super::measured::{Candidate, Measured};
use super::study::{FEWEST_READINGS, Fit, Study, best, score};

/// The strain, in standard errors, that makes a figure worth a refit.
const SUSPICIOUS: f64 = 1.5;
/// With more readings than this, no one creature can bend the curve, and the strain is itself a fair test.
const MANY_READINGS: usize = 100;
const SUSPICIOUS_AMONG_MANY: f64 = 3.5;
/// The strain at which a figure is freed together with the most strained one.
const BEYOND_DOUBT: f64 = 8.0;
/// A smaller correction, as a share of the figure, could be the server's lag.
const SMALLEST_CORRECTION: f64 = 0.005;

/// Which figures are free, and every model's fit with them so.
type Refit = (Vec<bool>, Vec<Fit>);

impl<X: Measured> Study<'_, X> {
    /// Frees the most strained figures, if their readings clearly contradict the game data while
    /// the other readings fix the curve.
    pub fn with_stale_figures_freed(&self) -> Option<Refit> {
        let many = self.freedom() > MANY_READINGS;
        let suspects = self.suspects(
            self.best(),
            if many {
                SUSPICIOUS_AMONG_MANY
            } else {
                SUSPICIOUS
            },
        );
        let worst = suspects.first().map_or(0.0, |suspect| suspect.1);
        let together: Vec<usize> = suspects
            .iter()
            .filter(|s| s.1 > BEYOND_DOUBT.max(0.8 * worst))
            .map(|s| s.0)
            .collect();
        if together.len() > 1
            && 2 * together.len() < self.eligible().count()
            && let Some(refit) = self.freeing(&together)
        {
            return Some(refit);
        }
        // Among few readings, the best model may owe its lead to the stale creature. `published` can't.
        let under_published = if many {
            Vec::new()
        } else {
            self.suspects(0, SUSPICIOUS)
        };
        let mut alone: Vec<usize> = [&suspects, &under_published]
            .iter()
            .filter_map(|ranked| Some(ranked.first()?.0))
            .collect();
        alone.dedup();
        let top_score = |(_, fits): &Refit| score(&fits[best(fits)]);
        alone
            .into_iter()
            .filter_map(|subject| self.freeing(&[subject]))
            .max_by(|a, b| top_score(a).total_cmp(&top_score(b)))
    }

    fn eligible(&self) -> impl Iterator<Item = usize> {
        (0..self.free.len())
            .filter(|&subject| !self.free[subject] && self.readings[subject] >= FEWEST_READINGS)
    }

    /// The subjects that a model's fit strains by more than `least`, the worst first.
    fn suspects(&self, model: usize, least: f64) -> Vec<(usize, f64)> {
        let Ok(fit) = &self.fits[model] else {
            return Vec::new();
        };
        let strain = self.with_problem(
            &Candidate::free(&X::FORMULAS[model]),
            &self.free,
            |problem| problem.strain(fit),
        );
        let mut suspects: Vec<_> = self
            .eligible()
            .map(|subject| (subject, strain[subject]))
            .filter(|s| s.1 > least)
            .collect();
        suspects.sort_by(|a, b| b.1.total_cmp(&a.1));
        suspects
    }

    fn freeing(&self, freed: &[usize]) -> Option<Refit> {
        let mut free = self.free.clone();
        freed.iter().for_each(|&subject| free[subject] = true);
        let rest: usize = self
            .readings
            .iter()
            .zip(&free)
            .filter(|(_, free)| !**free)
            .map(|(readings, _)| readings)
            .sum();
        let curve_is_fixed =
            X::FORMULAS.len() == 1 || (rest >= 5 && self.spread(|subject| !free[subject]) >= 3);
        let fits = curve_is_fixed.then(|| self.fit_all(&free))?;
        let leader = &fits[best(&fits)];
        let matters = |&subject: &usize| {
            leader
                .as_ref()
                .is_ok_and(|fit| fit.state.offsets[subject].abs() > SMALLEST_CORRECTION)
        };
        // The more creatures are tried, the more one of them gains by chance.
        let price = (2.0 + (self.eligible().count() as f64).ln()) * freed.len() as f64;
        (freed.iter().all(matters) && score(leader) - score(&self.fits[self.best()]) > price)
            .then_some((free, fits))
    }
}

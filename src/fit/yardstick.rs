//! Setting slips aside: readings that are too far from the rest to be honest noise.
//!
//! A first look, before any model is fitted, uses a smooth trend and generous noise. With enough
//! rows, a second look uses the best model and the noise that most rows show; with few, a curve
//! already known, if nearly all of them lie on it.

use super::measured::{Candidate, Measured};
use super::sample::{NoiseModel, Reading, Sample};
use crate::model::Curve;
use crate::solver::{Average, RobustTrend, Sizes, TrendPoint, median, robust_sizes};

/// Standard deviations beyond which the first look sets a reading aside.
const LIMIT: f64 = 4.0;
/// The trend and the noise sizes are learnt from about this many readings.
const PILOT_READINGS: usize = 300;
/// The fewest readings of one creature that vouch for each other.
const FEWEST_WITNESSES: usize = 3;

/// What each point's readings should be, and how far they may stray.
#[derive(Debug)]
pub(super) struct Yardstick {
    pub marks: Vec<Expected>,
    /// Each subject's offset; 0 where its figure is the game data's.
    pub offsets: Vec<f64>,
    sizes: Sizes,
    /// The limit for a reading that has been kept so far. One that was set aside must come within `LIMIT`.
    limit: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Expected {
    pub value: f64,
    /// How the value moves with the logarithm of the creature's figure.
    lever: f64,
    /// The variance of the expectation itself.
    doubt: f64,
    /// What the smooth trend expects. A reading on it is no slip, however badly the models fit.
    trend: f64,
    /// See [`Reading::noise_at`].
    pub pace: f32,
}

impl Expected {
    fn new<X: Measured>(value: f64, lever: f64, doubt: f64) -> Self {
        Self {
            value,
            lever,
            doubt,
            trend: value,
            pace: X::unit(value).powi(2).min(1e20) as f32,
        }
    }

    /// What a curve that no fit has moved expects.
    fn on<X: Measured>(curve: &Candidate<X>, x: &X, noise: &NoiseModel) -> Self {
        let tangent = curve.tangent(x, &[], 0.0);
        Self::new::<X>(
            tangent.value,
            tangent.lever,
            (noise.slack * tangent.lever).powi(2),
        )
    }

    /// How far a reading lies from this, as a logarithm of the creature's figure.
    pub fn miss(&self, reading: &Reading) -> f64 {
        (reading.value - self.value) / self.lever
    }
}

impl Yardstick {
    /// Marks the gross slips, and returns the smooth trend that they were measured by.
    pub fn first_look<X: Measured>(sample: &mut Sample<X>) -> Self {
        let (noise, published) = (sample.noise, Candidate::held(Curve::published()));
        let baselines: Vec<Expected> = sample
            .points
            .iter()
            .map(|point| Expected::on(&published, &point.x, noise))
            .collect();
        let is_known = |reading: &&Reading| {
            sample.subjects[sample.subject_of[reading.point as usize]].is_known()
        };
        let trend_point = |reading: &Reading| {
            let (x, base) = (
                &sample.points[reading.point as usize].x,
                baselines[reading.point as usize],
            );
            let variance = (reading.noise_at(base.pace).variance(noise.generous) + base.doubt)
                / base.lever.powi(2);
            TrendPoint {
                position: x.position(),
                value: base.miss(reading),
                variance,
            }
        };
        let pilot: Vec<TrendPoint> = sample
            .some_readings(PILOT_READINGS)
            .iter()
            .filter(is_known)
            .map(trend_point)
            .collect();
        let trend = RobustTrend::fit(&pilot);
        let along_trend = |(point, base): (usize, &Expected), offsets: &[f64]| {
            let (shift, variance) = trend.at(sample.points[point].x.position());
            let doubt = base.doubt + variance * (base.lever / trend.excess).powi(2);
            Expected::new::<X>(
                base.value + base.lever * (shift + offsets[sample.subject_of[point]]),
                base.lever,
                doubt,
            )
        };
        let marks = |offsets: &[f64]| {
            baselines
                .iter()
                .enumerate()
                .map(|point| along_trend(point, offsets))
                .collect()
        };
        let offsets = vec![0.0; sample.subjects.len()];
        let mut yardstick = Self {
            marks: marks(&offsets),
            offsets,
            sizes: noise.generous,
            limit: LIMIT * trend.excess,
        };

        // A creature with no figure in the game data is measured against its own median.
        let unknown: Vec<bool> = sample
            .subjects
            .iter()
            .map(|subject| !subject.is_known())
            .collect();
        if unknown.contains(&true) {
            let middle = |mut misses: Vec<f64>| {
                median(&mut misses).map_or(0.0, |(low, high)| (low + high) / 2.0)
            };
            yardstick.offsets = yardstick
                .misses_by_subject(sample, &unknown)
                .into_iter()
                .map(middle)
                .collect();
            yardstick.marks = marks(&yardstick.offsets);
        }
        yardstick.screen(sample);
        yardstick
    }

    /// Holds a few readings to a curve known beforehand, if three in four lie on it. It reaches
    /// only as far along as a precise one of those does; beyond that, `self` stands.
    pub fn along_known_curve<X: Measured>(
        &self,
        sample: &Sample<X>,
        curve: &Curve<X>,
    ) -> Option<Self> {
        const ON_THE_CURVE: f64 = 1.2;
        const PRECISE: f64 = 0.25;
        const REACH: f64 = 1.25;
        let (curve, generous) = (Candidate::held(*curve), sample.noise.generous);
        let is_known = |point: usize| sample.subjects[sample.subject_of[point]].is_known();
        let known: Vec<Expected> = sample
            .points
            .iter()
            .map(|point| Expected::on(&curve, &point.x, sample.noise))
            .collect();
        let (mut on_it, mut all, mut reach) = (0, 0, 0.0_f64);
        for reading in sample
            .readings()
            .filter(|reading| is_known(reading.point as usize))
        {
            let (expected, x) = (
                known[reading.point as usize],
                &sample.points[reading.point as usize].x,
            );
            let noise = reading.noise_at(expected.pace);
            let variance = noise.variance(generous) + expected.doubt;
            all += 1;
            if (reading.value - expected.value).abs() < ON_THE_CURVE * variance.sqrt() {
                on_it += 1;
                let precise = noise.variance([generous[0], 0.0]) < PRECISE * variance;
                reach = reach.max(if precise {
                    REACH * x.abscissa(0.0)
                } else {
                    0.0
                });
            }
        }
        let mark = |point: usize| {
            let reached = is_known(point) && sample.points[point].x.abscissa(0.0) <= reach;
            if reached {
                known[point]
            } else {
                self.marks[point]
            }
        };
        let marks = (0..known.len()).map(mark).collect();
        (on_it >= FEWEST_WITNESSES && 4 * on_it >= 3 * all).then(|| Self {
            marks,
            offsets: self.offsets.clone(),
            sizes: generous,
            limit: LIMIT,
        })
    }

    /// `freedom` is the number of readings beyond the unknowns.
    pub fn second_look<X: Measured>(
        &self,
        sample: &Sample<X>,
        model: &Candidate<X>,
        fit: &Average,
        freedom: usize,
    ) -> Self {
        let mark = |(point, &subject): (usize, &usize)| {
            let tangent = model.tangent(
                &sample.points[point].x,
                &fit.state.parameters,
                fit.state.offsets[subject],
            );
            let doubt = tangent.slopes.dot(&(fit.covariance * tangent.slopes));
            Expected {
                trend: self.marks[point].value,
                ..Expected::new::<X>(tangent.value, tangent.lever, doubt)
            }
        };
        let marks: Vec<Expected> = sample.subject_of.iter().enumerate().map(mark).collect();
        let residual = |reading: &Reading| {
            let expected = &marks[reading.point as usize];
            (
                reading.value - expected.value,
                reading.noise_at(expected.pace),
            )
        };
        let residuals: Vec<_> = sample
            .some_readings(PILOT_READINGS)
            .iter()
            .filter(|r| !r.set_aside)
            .map(residual)
            .collect();
        let learnt = robust_sizes(&residuals, &sample.noise.priors);
        let sizes = [0, 1].map(|axis| learnt[axis].max(sample.noise.least[axis]));
        Self {
            marks,
            offsets: fit.state.offsets.clone(),
            sizes,
            limit: 5.5 + 15.0 / freedom as f64,
        }
    }

    /// Whether a reading is within the limit, once `shift` is added to its creature's offset.
    #[inline]
    fn admits(&self, reading: &Reading, shift: f64) -> bool {
        let expected = &self.marks[reading.point as usize];
        // A shift moves the expectation along a straight line, which holds only roughly.
        let bend = 0.05 * shift * expected.lever;
        let variance =
            reading.noise_at(expected.pace).variance(self.sizes) + expected.doubt + bend * bend;
        let limit = if reading.set_aside { LIMIT } else { self.limit };
        let near =
            |value: f64, limit: f64| (reading.value - value).powi(2) <= limit * limit * variance;
        near(expected.value + shift * expected.lever, limit) || near(expected.trend, LIMIT)
    }

    /// Marks the slips, and says whether any mark changed.
    pub fn screen<X: Measured>(&self, sample: &mut Sample<X>) -> bool {
        let shifts = self.agreed_shifts(sample);
        sample.set_aside_unless(|reading, subject| {
            self.admits(reading, 0.0)
                || shifts[subject].is_some_and(|shift| self.admits(reading, shift))
        })
    }

    /// For each creature that has strays, the offset on which most of its readings agree, if they do.
    fn agreed_shifts<X: Measured>(&self, sample: &Sample<X>) -> Vec<Option<f64>> {
        let strays = sample.count_by_subject(|reading, _| !self.admits(reading, 0.0));
        // Among very many readings, a few strays can't be part of a majority that is off.
        let in_doubt: Vec<bool> = strays
            .iter()
            .map(|&(strays, all)| strays > 0 && (all < 1000 || 4 * strays > all))
            .collect();
        if !in_doubt.contains(&true) {
            return vec![None; in_doubt.len()];
        }
        let shifts: Vec<Option<f64>> = self
            .misses_by_subject(sample, &in_doubt)
            .iter_mut()
            .map(|m| Some(median(m)?.0))
            .collect();
        let agreeing = sample.count_by_subject(|reading, subject| {
            shifts[subject].is_some_and(|shift| self.admits(reading, shift))
        });
        let vouched =
            |&(agreeing, all): &(usize, usize)| agreeing >= FEWEST_WITNESSES && 2 * agreeing > all;
        shifts
            .iter()
            .zip(&agreeing)
            .map(|(shift, counts)| shift.filter(|_| vouched(counts)))
            .collect()
    }

    fn misses_by_subject<X: Measured>(&self, sample: &Sample<X>, wanted: &[bool]) -> Vec<Vec<f64>> {
        let mut misses = vec![Vec::new(); wanted.len()];
        for reading in sample.readings() {
            let subject = sample.subject_of[reading.point as usize];
            if wanted[subject] {
                misses[subject].push(self.marks[reading.point as usize].miss(reading));
            }
        }
        misses
    }
}

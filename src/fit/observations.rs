//! Stage 1: the rows of one game, quantity and origin, in the one form that every later stage works on.

use std::sync::Arc;

use jiff::civil::Date;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::noise::{NoiseModel, Trust};
use super::policy::{CONTROL_ITEMS, SAME_PLACE, SAMPLE_ROWS, SAMPLE_ROWS_EACH};
use super::quantities::{Measured, Point, Subject};
use crate::game::Game;
use crate::measurement::hash::{mix, mix_text};
use crate::measurement::{Measurements, Origin, Row, Source};
use crate::model::Constants;

/// What one row says.
#[derive(Debug, Clone, Copy)]
pub(super) struct Observation {
    pub value: f64,
    /// Shared by rows that aren't independent, such as the laps of one knock-out.
    pub run: u64,
    variance: f32,
    point: u32,
    source: u32,
    pub line: u32,
    pub day: Option<Date>,
    pub file: u16,
    /// Whether it only repeats an untimed reading, and so shares its rounding.
    pub is_repeat: bool,
}

/// What observations refer to.
pub(super) struct Layout<'a, Q: Measured> {
    pub game: Game,
    pub origin: Origin,
    pub noise: &'static NoiseModel,
    pub subjects: Vec<Subject<'a>>,
    /// Each with the index of its subject.
    points: Vec<(usize, Point<Q::X>)>,
    pub sources: Vec<(Arc<Source>, Trust)>,
}

/// Ordered by source, subject and point, and never by the order of the rows.
pub(super) struct Observations<'a, Q: Measured> {
    pub layout: Layout<'a, Q>,
    pub all: Vec<Observation>,
}

impl Observation {
    pub fn variance(&self) -> f64 {
        self.variance.into()
    }

    pub fn point(&self) -> usize {
        self.point as usize
    }

    pub fn source(&self) -> usize {
        self.source as usize
    }

    /// A hash that chooses it for a sample, or doesn't.
    pub fn lot(&self) -> u64 {
        mix(self.run, self.value.to_bits())
    }
}

impl<'a, Q: Measured> Observations<'a, Q> {
    /// Readings are taken relative to the figures in `constants`.
    pub fn gather(
        all: &Measurements<'a>,
        game: Game,
        origin: Origin,
        constants: &Constants,
    ) -> Self {
        let mut point_numbers = FxHashMap::default();
        let mut source_numbers = FxHashMap::default();
        let mut points = Vec::new();
        let mut sources: Vec<(Arc<Source>, i64)> = Vec::new();
        let rows = Q::rows(all)
            .iter()
            .filter(|row| row.game == game && row.origin == origin);
        let mut placed = Vec::new();
        for row in rows {
            let key = mix(mix_text(0, &row.creature.name), Q::place(&row.reading));
            let known = *point_numbers.entry(key).or_insert_with(|| {
                let (subject, point) = Q::describe(row, constants)?;
                points.push((subject, key, point));
                Some(points.len() - 1)
            });
            let Some(point) = known else { continue };
            let source = *source_numbers
                .entry((row.source.key, row.source.rates_checked))
                .or_insert_with(|| {
                    sources.push((row.source.clone(), 0));
                    sources.len() - 1
                });
            let (.., described) = &points[point];
            sources[source].1 += described.proof_of_rates;
            placed.push((row, point as u32, source as u32));
        }

        let (points, point_ranks) = sorted_by(points, |(subject, key, _)| (subject.name, *key));
        let (sources, source_ranks) = sorted_by(sources, |(source, _)| {
            (source.name.to_lowercase(), source.rates_checked)
        });
        let observe = |(row, point, source): (&Row<Q::Reading>, u32, u32)| {
            let point = point_ranks[point as usize];
            let (.., described) = &points[point as usize];
            let (value, variance) = Q::observe(row, described);
            let run = row.run().unwrap_or(row.fingerprint ^ row.day_number());
            Observation {
                value,
                run: mix(row.source.key, run),
                variance: to_noise_class(variance),
                point,
                source: source_ranks[source as usize],
                line: row.line,
                day: row.day,
                file: row.file,
                is_repeat: false,
            }
        };
        let mut observations: Vec<Observation> = placed.into_par_iter().map(observe).collect();
        let mut layout = Layout {
            game,
            origin,
            noise: Q::noise(origin),
            subjects: Vec::new(),
            points: Vec::new(),
            sources: sources.into_iter().map(with_trust).collect(),
        };
        for (subject, _, point) in points {
            if layout.subjects.last() != Some(&subject) {
                layout.subjects.push(subject);
            }
            layout.points.push((layout.subjects.len() - 1, point));
        }
        put_in_order(&mut observations, layout.noise);
        Self {
            layout,
            all: observations,
        }
    }
}

/// The nearest power of √2. Observations of one class can be summed together, at almost no loss.
pub(super) fn to_noise_class(variance: f64) -> f32 {
    ((2.0 * (variance as f32).log2()).round() / 2.0)
        .clamp(-60.0, 60.0)
        .exp2()
}

fn with_trust((source, proof): (Arc<Source>, i64)) -> (Arc<Source>, Trust) {
    let trust = match proof {
        _ if proof <= -CONTROL_ITEMS => Trust::Contradicted,
        _ if proof >= CONTROL_ITEMS || source.rates_checked => Trust::Checked,
        _ => Trust::Unknown,
    };
    (source, trust)
}

/// The items in order, and the new index of each.
fn sorted_by<T, K: Ord>(items: Vec<T>, key: impl Fn(&T) -> K) -> (Vec<T>, Vec<u32>) {
    let mut numbered: Vec<(usize, T)> = items.into_iter().enumerate().collect();
    numbered.sort_by_cached_key(|(_, item)| key(item));
    let mut ranks = vec![0; numbered.len()];
    for (rank, (number, _)) in numbered.iter().enumerate() {
        ranks[*number] = rank as u32;
    }
    (numbered.into_iter().map(|(_, item)| item).collect(), ranks)
}

fn put_in_order(observations: &mut [Observation], noise: &NoiseModel) {
    observations.par_sort_unstable_by_key(|o| {
        (
            o.source,
            o.point,
            o.variance.to_bits(),
            o.value.to_bits(),
            o.run,
        )
    });
    if !noise.is_timed {
        for alike in observations
            .chunk_by_mut(|a, b| (a.source, a.point, a.value) == (b.source, b.point, b.value))
        {
            for repeat in &mut alike[1..] {
                repeat.is_repeat = true;
            }
        }
    }
}

impl<Q: Measured> Layout<'_, Q> {
    pub fn point(&self, point: usize) -> &Point<Q::X> {
        &self.points[point].1
    }

    /// The index of a point's subject.
    pub fn subject(&self, point: usize) -> usize {
        self.points[point].0
    }

    /// The observations that decisions are made on: all, or an even share of each source's creatures.
    pub fn sample(&self, observations: &[Observation]) -> Vec<Observation> {
        let stratum =
            |observation: &Observation| (observation.source, self.subject(observation.point()));
        let strata: Vec<&[Observation]> = observations
            .chunk_by(|a, b| stratum(a) == stratum(b))
            .collect();
        let mut quota = SAMPLE_ROWS;
        while quota > SAMPLE_ROWS_EACH
            && strata.iter().map(|all| all.len().min(quota)).sum::<usize>() > SAMPLE_ROWS
        {
            quota = (quota * 3 / 4).max(SAMPLE_ROWS_EACH);
        }
        let mut sample = Vec::new();
        for stratum in strata {
            let originals = stratum.iter().filter(|observation| !observation.is_repeat);
            let mut lots: Vec<u64> = originals.clone().map(Observation::lot).collect();
            let last = if lots.len() > quota {
                *lots.select_nth_unstable(quota - 1).1
            } else {
                u64::MAX
            };
            sample.extend(originals.filter(|observation| observation.lot() <= last));
        }
        sample
    }

    /// Whether these observations lie at two places along the curve, or more.
    pub fn has_spread<'o>(
        &self,
        observations: impl Iterator<Item = &'o Observation> + Clone,
    ) -> bool {
        let abscissas = observations.map(|observation| self.point(observation.point()).abscissa);
        abscissas.clone().fold(0.0, f64::max) > SAME_PLACE * abscissas.fold(f64::INFINITY, f64::min)
    }
}

/// How many independent readings these are.
pub(super) fn count_runs<'o>(observations: impl Iterator<Item = &'o Observation>) -> usize {
    let mut runs: Vec<u64> = observations.map(|observation| observation.run).collect();
    runs.sort_unstable();
    runs.dedup();
    runs.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::testing::{rate_rows, torpor};

    #[test]
    fn a_reading_is_the_log_of_its_multiple_at_official_rates() {
        let observations = torpor("creature,level,rate,torpor_drain\nDirewolf,50,3,2");
        assert!((observations.all[0].value - 3_f64.ln()).abs() < 1e-12);
    }

    #[test]
    fn laps_share_a_run_and_sources_ignore_letter_case() {
        let table =
            "creature,level,rate,run,source\nRex,5,1,a,Home\nRex,5,1.1,a,home\nRex,5,1.2,a,Away";
        let observations = torpor(table);
        assert_eq!(observations.layout.sources.len(), 2);
        assert_eq!(count_runs(observations.all.iter()), 2);
    }

    #[test]
    fn a_sample_thins_a_large_source_and_keeps_a_small_one_whole() {
        let levels: Vec<f64> = (1..=2 * SAMPLE_ROWS).map(|level| level as f64).collect();
        let table = rate_rows(&[
            ("large", &levels, &|_| 1.0),
            ("small", &[1.0, 2.0, 3.0], &|_| 1.0),
        ]);
        let Observations { layout, all } = torpor(&table);
        let sample = layout.sample(&all);
        assert!(sample.len() <= SAMPLE_ROWS);
        assert_eq!(
            sample
                .iter()
                .filter(|observation| observation.source() == 1)
                .count(),
            3
        );
    }
}

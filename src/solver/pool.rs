//! Readings pooled into cells, so that a fit's cost doesn't grow with their number or depend on their order.

use rustc_hash::FxHashMap;

use super::{NoiseShape, Sizes};

/// The count, mean and scatter of some values. The sums are integers, so their order can't matter.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Moments {
    sum: i128,
    sum_of_squares: i128,
    pub count: u32,
}

impl Moments {
    const UNIT: f64 = (1u64 << 36) as f64;
    const LARGEST: f64 = 16_384.0;

    #[inline]
    pub fn add(&mut self, value: f64) {
        let fixed = i128::from((value.clamp(-Self::LARGEST, Self::LARGEST) * Self::UNIT) as i64);
        self.merge(Self {
            sum: fixed,
            sum_of_squares: fixed * fixed,
            count: 1,
        });
    }

    #[inline]
    pub fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.sum_of_squares += other.sum_of_squares;
        self.count += other.count;
    }

    /// The mean, and the sum of squared distances from it.
    pub fn mean_and_scatter(&self) -> (f64, f64) {
        let count = i128::from(self.count.max(1));
        let mean = self.sum / count;
        let scatter = self.sum_of_squares - mean * (2 * self.sum - count * mean);
        (
            mean as f64 / Self::UNIT,
            scatter as f64 / Self::UNIT / Self::UNIT,
        )
    }
}

/// Variances within a quarter of an octave share a class. This is the part of an `f32` below that.
const FINE_BITS: u32 = 21;

/// Gathers readings by point, noise class and fold.
#[derive(Debug, Default)]
pub(crate) struct PoolBuilder(FxHashMap<(u32, u32, u8), Moments>);

impl PoolBuilder {
    #[inline]
    pub fn add(&mut self, point: u32, fold: u8, noise: NoiseShape, value: f64) {
        let class =
            noise.floor.to_bits() >> FINE_BITS << 16 | noise.exposure.to_bits() >> FINE_BITS;
        self.0.entry((point, class, fold)).or_default().add(value);
    }

    pub fn merge(mut self, mut other: Self) -> Self {
        if self.0.len() < other.0.len() {
            std::mem::swap(&mut self, &mut other);
        }
        other
            .0
            .into_iter()
            .for_each(|(key, moments)| self.0.entry(key).or_default().merge(moments));
        self
    }

    pub fn finish(self, points: usize) -> Pool {
        let mut entries: Vec<_> = self.0.into_iter().collect();
        entries.sort_unstable_by_key(|(key, _)| *key);
        let mut classes: Vec<u32> = entries.iter().map(|((_, class, _), _)| *class).collect();
        classes.sort_unstable();
        classes.dedup();
        let cell = |((point, class, fold), moments): ((u32, u32, u8), Moments)| {
            let (mean, scatter) = moments.mean_and_scatter();
            let class = classes.partition_point(|&other| other < class) as u32;
            Cell {
                point,
                class,
                fold,
                count: moments.count,
                mean,
                scatter,
            }
        };
        let cells = entries.into_iter().map(cell).collect();
        let middle = |coarse: u32| {
            if coarse == 0 {
                0.0
            } else {
                f32::from_bits((2 * coarse + 1) << (FINE_BITS - 1))
            }
        };
        let shape = |class: &u32| NoiseShape {
            floor: middle(class >> 16),
            exposure: middle(class & 0xffff),
        };
        Pool {
            cells,
            classes: classes.iter().map(shape).collect(),
            points,
        }
    }
}

/// Readings at one point, with like noise, in one fold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell {
    pub point: u32,
    pub count: u32,
    pub(super) class: u32,
    pub(super) fold: u8,
    pub(super) mean: f64,
    pub(super) scatter: f64,
}

/// All the cells, ordered by point.
#[derive(Debug)]
pub(crate) struct Pool {
    pub cells: Vec<Cell>,
    pub(super) classes: Vec<NoiseShape>,
    points: usize,
}

/// All of one point's readings as a single one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Weighted {
    pub point: usize,
    pub weight: f64,
    pub mean: f64,
}

impl Pool {
    /// How many readings there are.
    pub fn readings(&self) -> usize {
        self.cells.iter().map(|cell| cell.count as usize).sum()
    }

    /// Each point that has readings outside `left_out`, weighted for noise of these sizes.
    pub fn weighted(&self, sizes: Sizes, left_out: Option<u8>) -> Vec<Weighted> {
        let precisions: Vec<f64> = self
            .classes
            .iter()
            .map(|class| class.variance(sizes).recip())
            .collect();
        let mut points = Vec::with_capacity(self.points);
        for cells in self.cells.chunk_by(|a, b| a.point == b.point) {
            let (mut weight, mut sum) = (0.0, 0.0);
            for cell in cells.iter().filter(|cell| Some(cell.fold) != left_out) {
                let cell_weight = f64::from(cell.count) * precisions[cell.class as usize];
                weight += cell_weight;
                sum += cell_weight * cell.mean;
            }
            if weight > 0.0 {
                points.push(Weighted {
                    point: cells[0].point as usize,
                    weight,
                    mean: sum / weight,
                });
            }
        }
        points
    }
}

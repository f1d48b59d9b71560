//! An axis with ticks and labels of our choosing.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::present::format::number;

#[derive(Debug, Clone)]
pub(super) struct Axis {
    pub title: String,
    pub span: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    pub fn linear(title: &str, span: Range<f64>, most_ticks: usize) -> Self {
        let places = RangedCoordf64::from(span.clone()).key_points(most_ticks);
        let label = |place: f64| number(if place.abs() < 1e-9 { 0.0 } else { place }, 6);
        Self {
            title: title.to_owned(),
            span,
            ticks: places
                .into_iter()
                .map(|place| (place, label(place)))
                .collect(),
        }
    }

    /// An axis with as many of `ticks` as there is room for, the earlier ones first.
    pub fn with_ticks(
        title: &str,
        span: Range<f64>,
        ticks: impl Iterator<Item = (f64, String)>,
    ) -> Self {
        let (room, mut kept) = ((span.end - span.start) / 9.0, Vec::<(f64, String)>::new());
        for tick in ticks.filter(|tick| span.contains(&tick.0)) {
            if kept.iter().all(|other| (other.0 - tick.0).abs() > room) {
                kept.push(tick);
            }
        }
        Self {
            title: title.to_owned(),
            span,
            ticks: kept,
        }
    }

    /// An axis of base-ten logarithms, with ticks at round values.
    pub fn logarithmic(title: &str, span: Range<f64>) -> Self {
        let decades = span.start.floor() as i32..=span.end.ceil() as i32;
        let multiples: &[f64] = if span.end - span.start > 2.4 {
            &[1.0]
        } else {
            &[1.0, 5.0, 2.0]
        };
        let values = multiples.iter().flat_map(|multiple| {
            decades
                .clone()
                .map(move |decade| multiple * 10_f64.powi(decade))
        });
        Self::with_ticks(
            title,
            span,
            values.map(|value| (value.log10(), number(value, 12))),
        )
    }

    /// The part of a line whose heights lie on this axis, cut where it crosses an end.
    pub fn within(&self, line: &[(f64, f64)]) -> Vec<(f64, f64)> {
        let holds = |point: &(f64, f64)| self.clamp(point.1) == point.1;
        let mut kept: Vec<(f64, f64)> = line.first().copied().filter(holds).into_iter().collect();
        for (from, to) in line.iter().zip(line.iter().skip(1)) {
            if holds(from) != holds(to) {
                let edge = self.clamp(if holds(from) { to.1 } else { from.1 });
                kept.push((
                    from.0 + (to.0 - from.0) * (edge - from.1) / (to.1 - from.1),
                    edge,
                ));
            }
            kept.extend(Some(*to).filter(holds));
        }
        kept
    }

    /// The part of a line, which runs from left to right, that lies before this axis ends.
    pub fn up_to_end(&self, line: impl Iterator<Item = (f64, f64)>) -> Vec<(f64, f64)> {
        let turned: Vec<(f64, f64)> = line.map(|(x, y)| (y, x)).collect();
        self.within(&turned)
            .into_iter()
            .map(|(y, x)| (x, y))
            .collect()
    }

    fn clamp(&self, value: f64) -> f64 {
        value.max(self.span.start).min(self.span.end)
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let share = (self.clamp(*value) - self.span.start) / (self.span.end - self.span.start);
        from + (share * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks
            .iter()
            .map(|tick| tick.0)
            .filter(|_| !hint.weight().allow_light_points())
            .collect()
    }

    fn range(&self) -> Range<f64> {
        self.span.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks
            .iter()
            .find(|tick| tick.0 == *value)
            .map(|tick| tick.1.clone())
            .unwrap_or_default()
    }
}

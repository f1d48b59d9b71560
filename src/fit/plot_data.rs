//! What a plot needs to know of a fit: readings, curves and an interval, as plain numbers.

use std::sync::Arc;

use jiff::civil::Date;

use super::hypothesis::Candidate;
use super::observations::{Layout, Observation};
use super::outliers::Screened;
use super::quantities::Curved;
use super::sources::Explanation;
use crate::measurement::{Origin, Source};
use crate::model::{Curve, Z_95};

/// A plot shows at most this many readings of each origin.
const MOST_MARKS: usize = 250;
/// A reading with this variance or more only bounds the truth, and has no place to be drawn at.
const MERE_BOUND: f64 = 4.0;
const MOST_SLIPS: usize = 25;
const STEPS: usize = 64;

#[derive(Debug, Clone, Default)]
pub(crate) struct PlotData {
    pub marks: Vec<Mark>,
    /// Where the curves are evaluated.
    pub abscissas: Vec<f64>,
    /// The published curve, then each other that could be fitted.
    pub curves: Vec<Trace>,
    /// The adopted curve's 95% interval.
    pub band: Vec<(f64, f64)>,
    /// The adopted curve.
    pub adopted: Vec<f64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Trace {
    /// Its place among the formulas.
    pub index: usize,
    pub name: &'static str,
    pub values: Vec<f64>,
}

/// One reading, corrected for its source's rate or lag and its creature's figure.
#[derive(Debug, Clone)]
pub(crate) struct Mark {
    pub x: f64,
    pub y: f64,
    /// The ends of its 95% error bar.
    pub bar: (f64, f64),
    /// The adopted curve's value for it.
    pub expected: f64,
    pub origin: Origin,
    pub source: Arc<Source>,
    pub day: Option<Date>,
    /// How many feeds it came after, if that is known.
    pub items: Option<u64>,
    pub set_aside: bool,
    /// Whether it is from before a change, so that later rows decide.
    pub is_superseded: bool,
}

impl PlotData {
    /// `fitted` has each formula's curve, if it has one.
    pub(super) fn new<Q: Curved>(
        mut marks: Vec<Mark>,
        fitted: &[Option<Curve<Q::X>>],
        adopted: &Curve<Q::X>,
    ) -> Self {
        let readings = marks.iter().map(|mark| mark.x);
        let (low, high) = Q::plot_span(
            readings
                .clone()
                .reduce(f64::min)
                .zip(readings.reduce(f64::max)),
        );
        let abscissas: Vec<f64> = (0..=STEPS)
            .map(|step| low * (high / low).powf(step as f64 / STEPS as f64))
            .collect();
        let places: Vec<Q::X> = abscissas
            .iter()
            .map(|&abscissa| Q::usual(abscissa))
            .collect();
        let plain = |result: f64| Q::plain(Q::to_fitted_scale(result.max(0.0).into()).value);
        let values = |curve: &Curve<Q::X>| places.iter().map(|x| plain(curve.at(x))).collect();
        let trace = |(index, fitted): (usize, &Option<Curve<Q::X>>)| {
            let curve = if index == 0 {
                Curve::published()
            } else {
                (*fitted)?
            };
            let curve = if curve.name() == adopted.name() {
                *adopted
            } else {
                curve
            };
            Some(Trace {
                index,
                name: curve.name(),
                values: values(&curve),
            })
        };
        for mark in &mut marks {
            mark.expected = plain(adopted.at(&Q::usual(mark.x)));
        }
        let intervals = places.iter().map(|x| adopted.interval(x));
        Self {
            marks,
            curves: fitted.iter().enumerate().filter_map(trace).collect(),
            band: intervals
                .map(|(low, high)| (plain(low), plain(high)))
                .collect(),
            adopted: values(adopted),
            abscissas,
        }
    }
}

pub(super) fn marks<Q: Curved>(
    layout: &Layout<Q>,
    sample: &[Observation],
    leader: &Explanation<Q::X>,
    adopted: &Curve<Q::X>,
) -> Vec<Mark> {
    let mut rows: Vec<Screened> = leader
        .screen
        .apply(layout, sample)
        .filter(|row| row.observation.variance() < MERE_BOUND)
        .collect();
    // A sample keeps the slips, up to a point.
    rows.sort_by_key(|row| row.observation.lot());
    let mut slips = 0;
    rows.sort_by_cached_key(|row| {
        slips += usize::from(row.is_slip);
        !(row.is_slip && slips <= MOST_SLIPS)
    });
    let expected = Candidate::Held(*adopted).at::<Q>(&[]);
    let mark = |row: &Screened| {
        let (group, point) = (
            &leader.groups[row.group],
            layout.point(row.observation.point()),
        );
        // Curves are drawn for the usual creature and meal, so a reading keeps its distance from that one.
        let on_curve = expected(&Q::usual(point.abscissa)).value;
        let value = on_curve + row.corrected - group.bias() - expected(&point.x).value;
        let reach = Z_95 / group.weight(row.observation).sqrt();
        Mark {
            x: point.abscissa,
            y: Q::plain(value),
            bar: (Q::plain(value - reach), Q::plain(value + reach)),
            expected: Q::plain(on_curve),
            origin: layout.origin,
            source: layout.sources[row.observation.source()].0.clone(),
            day: row.observation.day,
            items: Q::items(&point.x),
            set_aside: row.is_slip,
            is_superseded: false,
        }
    };
    rows.iter().take(MOST_MARKS).map(mark).collect()
}

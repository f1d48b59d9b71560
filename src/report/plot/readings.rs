//! Plots of readings beside the calculator's predictions.

use super::palette::{BLUE, GREY, INK, VERMILION};
use super::{Axis, Chart, Dot, Line, Marker, Panel, Plot, Shape, Weight};
use crate::check::{Check, Comparison};
use crate::model::{Curve, Size};

/// An accuracy panel shows at most so many rows.
const MOST_DOTS: usize = 250;

impl Plot {
    /// Predictions against readings: rates in one panel, and the rest in the other.
    pub fn of_check(check: &Check) -> Self {
        use crate::check::Measure::{Drain, Hunger};
        let (rates, rest): (Vec<&Comparison>, _) = check
            .sample
            .iter()
            .partition(|row| matches!(row.quantity, Drain | Hunger));
        let panels = [
            ("Drain and hunger, per second", rates),
            ("Effectiveness, counts and times", rest),
        ];
        let panels = panels
            .iter()
            .map(|(title, rows)| accuracy_panel(title, rows));
        Self::new(
            "Predicted against observed",
            panels.filter(|panel| !panel.main.dots.is_empty()).collect(),
        )
    }

    /// One reading of drain against the adopted curve, small enough for a phone.
    pub fn of_reading(reading: &Comparison, adopted: &Curve<Size>) -> Option<Self> {
        let (highest, base) = (
            1.1 * reading.level.max(150.0),
            reading.predicted? / adopted.at(&Size::usual(reading.level)),
        );
        let line = |curve: &Curve<Size>, colour, weight| {
            let levels = (0..=40).map(|step| highest.powf(f64::from(step) / 40.0));
            let points = levels
                .map(|level| (level, base * curve.at(&Size::usual(level))))
                .collect();
            Line {
                name: curve.name().to_owned(),
                colour,
                weight,
                points,
            }
        };
        let mut lines = vec![line(adopted, VERMILION, Weight::Bold)];
        lines.extend(
            (!adopted.is_published()).then(|| line(&Curve::published(), GREY, Weight::Dashed)),
        );
        let top = 1.1 * (base * adopted.at(&Size::usual(highest))).max(reading.observed);
        let bar = Some((
            reading.observed - reading.allowance,
            reading.observed + reading.allowance,
        ));
        let dot = Dot {
            x: reading.level,
            y: reading.observed,
            bar,
            marker: Marker::new("yours", Shape::Diamond, INK),
        };
        let main = Chart {
            y: Axis::linear("Drain per second", 0.0..top, 5),
            band: None,
            lines,
            dots: vec![dot],
        };
        let panel = Panel {
            title: String::new(),
            x: Axis::linear("Wild level", 0.0..highest, 5),
            main,
            residuals: None,
            gaps: Vec::new(),
        };
        Some(Self {
            title: "Against the curve".to_owned(),
            panel_size: (380, 240),
            panels: vec![panel],
        })
    }
}

fn accuracy_panel(title: &str, rows: &[&Comparison]) -> Panel {
    let published = Marker::new("published constants", Shape::Ring, VERMILION);
    let current = Marker::new("current constants", Shape::Disc, BLUE);
    let dot = |row: &Comparison, predicted: Option<f64>, marker: &Marker| {
        let predicted = predicted.filter(|&predicted| predicted > 0.0 && row.observed > 0.0)?;
        Some(Dot {
            x: row.observed.log10(),
            y: predicted.log10(),
            bar: None,
            marker: marker.clone(),
        })
    };
    let rows = rows.iter().take(MOST_DOTS);
    let dots: Vec<Dot> = rows
        .clone()
        .filter_map(|row| dot(row, row.published, &published))
        .chain(rows.filter_map(|row| dot(row, row.predicted, &current)))
        .collect();
    let logs = dots.iter().flat_map(|dot| [dot.x, dot.y]);
    let span = logs.clone().reduce(f64::min).unwrap_or(0.0) - 0.2
        ..logs.reduce(f64::max).unwrap_or(2.0) + 0.2;
    let axis = |title| Axis::logarithmic(title, span.clone());
    let perfect = Line {
        name: "predicted = observed".to_owned(),
        ..Line::guide(vec![(span.start, span.start), (span.end, span.end)])
    };
    Panel {
        title: title.to_owned(),
        x: axis("Observed"),
        main: Chart {
            y: axis("Predicted"),
            band: None,
            lines: vec![perfect],
            dots,
        },
        residuals: None,
        gaps: Vec::new(),
    }
}

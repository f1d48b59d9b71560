//! What goes into each plot: axes, curves, readings and residuals.

use plotters::prelude::RGBColor;

use super::{Axis, Chart, Dot, Line, Marker, Panel, Plot, Shape, Weight};
use crate::check::{Check, Comparison};
use crate::fit::{Mark, Outcome, PlotData, Quantity, QuantityFit, Trace};
use crate::measurement::Origin;
use crate::model::{Curve, Size};
use crate::present::format::{counted, number};
use crate::report::fit::gaps;

/// Okabe and Ito's palette, which colour-blind readers can tell apart.
const BLUE: RGBColor = RGBColor(0, 114, 178);
const VERMILION: RGBColor = RGBColor(213, 94, 0);
const GREY: RGBColor = RGBColor(110, 110, 110);
const INK: RGBColor = RGBColor(20, 20, 20);
const MODEL_COLOURS: [RGBColor; 7] = [
    GREY,
    BLUE,
    VERMILION,
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const FULL_SIZE: (u32, u32) = (1100, 600);
/// An accuracy panel shows at most so many rows.
const MOST_DOTS: usize = 250;

impl Plot {
    /// One quantity's readings and curves, with a panel for each game.
    pub fn of_fits(outcome: &Outcome, quantity: Quantity) -> Self {
        let fits = outcome.fits.iter().filter(|fit| fit.quantity == quantity);
        let (title, panels) = match quantity {
            Quantity::Torpor => (
                "Torpor drain by level",
                fits.map(|fit| torpor_panel(fit, outcome)).collect(),
            ),
            _ => (
                "Taming effectiveness by amount of feeding",
                fits.map(effectiveness_panel).collect(),
            ),
        };
        Self {
            title: title.to_owned(),
            size: FULL_SIZE,
            panels,
        }
    }

    /// Predictions against readings: rates in one panel, and the rest in the other.
    pub fn of_check(check: &Check) -> Self {
        use crate::check::Measure::{Drain, Hunger};
        let (rates, rest): (Vec<&Comparison>, _) = check
            .sample
            .iter()
            .partition(|row| matches!(row.quantity, Drain | Hunger));
        let panels = vec![
            accuracy_panel("Drain and hunger, per second", &rates),
            accuracy_panel("Effectiveness, counts and times", &rest),
        ];
        Self {
            title: "Predicted against observed".to_owned(),
            size: FULL_SIZE,
            panels,
        }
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
            marker: Marker {
                name: "yours",
                shape: Shape::Diamond,
                colour: INK,
            },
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
            size: (380, 310),
            panels: vec![panel],
        })
    }
}

fn panel_title(fit: &QuantityFit) -> String {
    match fit.rows {
        0 => format!("{}: no readings yet", fit.game),
        rows => format!(
            "{}: {} adopted, {}",
            fit.game,
            fit.adopted,
            counted(rows, "reading")
        ),
    }
}

fn marker(mark: &Mark) -> Marker {
    match mark.origin {
        _ if mark.set_aside => Marker {
            name: "set aside",
            shape: Shape::Cross,
            colour: GREY,
        },
        Origin::Player => Marker {
            name: "player's reading",
            shape: Shape::Disc,
            colour: INK,
        },
        Origin::Save => Marker {
            name: "from a save file",
            shape: Shape::Diamond,
            colour: INK,
        },
    }
}

fn kept(plot: &PlotData) -> impl Iterator<Item = &Mark> + Clone {
    plot.marks.iter().filter(|mark| !mark.set_aside)
}

/// The curves and readings, with `x` and `y` taking each value onto its axis.
fn main_chart(fit: &QuantityFit, axis: Axis, x: fn(f64) -> f64, y: impl Fn(f64) -> f64) -> Chart {
    let plot = &fit.plot;
    let along = |values: Vec<f64>| {
        plot.abscissas
            .iter()
            .zip(values)
            .map(|(&at, value)| (x(at), y(value)))
            .collect::<Vec<_>>()
    };
    let line = |Trace {
                    index,
                    name,
                    values,
                }: &Trace| Line {
        name: (*name).to_owned(),
        colour: MODEL_COLOURS[index % MODEL_COLOURS.len()],
        weight: if *name == fit.adopted {
            Weight::Bold
        } else if *index == 0 {
            Weight::Dashed
        } else {
            Weight::Thin
        },
        points: along(values.clone()),
    };
    let lines: Vec<Line> = plot.curves.iter().map(line).collect();
    let (lows, highs) = plot.band.iter().copied().unzip();
    let outline = along(lows)
        .into_iter()
        .chain(along(highs).into_iter().rev())
        .collect();
    let band = lines
        .iter()
        .skip(1)
        .find(|line| line.weight == Weight::Bold)
        .map(|adopted| (outline, adopted.colour));
    let dot = |mark: &Mark| Dot {
        x: x(mark.x),
        y: y(mark.y),
        bar: (!mark.set_aside).then(|| (y(mark.bar.0), y(mark.bar.1))),
        marker: marker(mark),
    };
    Chart {
        y: axis,
        band,
        lines,
        dots: plot.marks.iter().map(dot).collect(),
    }
}

/// Each reading's distance from the adopted curve, in the first of `units` that suits its size.
fn residual_chart(
    plot: &PlotData,
    across: &Axis,
    x: fn(f64) -> f64,
    residual: fn(f64, &Mark) -> f64,
    units: [(&str, f64); 2],
) -> Chart {
    let reach = |mark: &Mark| {
        residual(mark.bar.0, mark)
            .abs()
            .max(residual(mark.bar.1, mark).abs())
    };
    let largest = kept(plot)
        .map(reach)
        .filter(|reach| reach.is_finite())
        .reduce(f64::max)
        .unwrap_or(1.0 / units[0].1);
    let (unit, factor) = if largest * units[0].1 >= 0.002 {
        units[0]
    } else {
        units[1]
    };
    let dot = |mark: &Mark| {
        let [y, low, high] =
            [mark.y, mark.bar.0, mark.bar.1].map(|value| factor * residual(value, mark));
        Dot {
            x: x(mark.x),
            y,
            bar: Some((low, high)),
            marker: marker(mark),
        }
    };
    let half = (1.15 * largest * factor).max(1e-4);
    let zero = guide(vec![(across.span.start, 0.0), (across.span.end, 0.0)]);
    Chart {
        y: Axis::linear(&format!("Residual, {unit}"), -half..half, 5),
        band: None,
        lines: vec![zero],
        dots: kept(plot).map(dot).collect(),
    }
}

fn guide(points: Vec<(f64, f64)>) -> Line {
    Line {
        name: String::new(),
        colour: GREY,
        weight: Weight::Thin,
        points,
    }
}

fn torpor_panel(fit: &QuantityFit, outcome: &Outcome) -> Panel {
    let plot = &fit.plot;
    let highest = plot.abscissas.last().copied().unwrap_or_default();
    let shown = kept(plot)
        .map(|mark| mark.y)
        .chain(plot.adopted.iter().chain(&plot.curves[0].values).copied());
    let x = Axis::linear("Wild level", -0.02 * highest..highest, 8);
    let y = Axis::linear(
        "Drain ÷ level-1 drain",
        0.0..1.06 * shown.fold(1.0, f64::max).min(1e9),
        8,
    );
    let residuals = residual_chart(
        plot,
        &x,
        |level| level,
        |y, mark| y / mark.expected - 1.0,
        [("%", 100.0), ("ppm", 1e6)],
    );
    Panel {
        title: panel_title(fit),
        main: main_chart(fit, y, |level| level, |ratio| ratio),
        residuals: Some(residuals),
        gaps: gaps(&outcome.constants.of(fit.game).torpor.support, highest),
        x,
    }
}

/// The vertical axis is the log of the odds, so that 99.99% is as readable as 50%.
fn effectiveness_panel(fit: &QuantityFit) -> Panel {
    let plot = &fit.plot;
    let log_odds = |percent: f64| (percent.max(1e-9) / (100.0 - percent).max(1e-9)).log10();
    let shown = plot
        .adopted
        .iter()
        .copied()
        .chain(kept(plot).map(|mark| mark.y));
    let shown = shown
        .filter(|percent| (1e-3..100.0).contains(percent))
        .map(log_odds);
    let span = shown.clone().reduce(f64::min).unwrap_or(0.0) - 0.1
        ..shown.reduce(f64::max).unwrap_or(3.0) + 0.1;
    // Distances from 0% and from 100%, the roundest first.
    let margins = [1.0, 5.0, 2.0, 3.0]
        .into_iter()
        .flat_map(|digit| (-7..=1).rev().map(move |power| digit * 10_f64.powi(power)));
    let percents = [50.0]
        .into_iter()
        .chain(margins.flat_map(|margin| [100.0 - margin, margin]));
    let ticks = percents.map(|percent| (log_odds(percent), format!("{}%", number(percent, 7))));
    let y = Axis::with_ticks("Effectiveness (log-odds scale)", span, ticks);
    let span = plot.abscissas[0].log10()..plot.abscissas[plot.abscissas.len() - 1].log10();
    let x = Axis::logarithmic("x: sum of ineffectiveness ÷ affinity", span.clone());
    let residuals = residual_chart(
        plot,
        &x,
        f64::log10,
        |y, mark| y - mark.expected,
        [("points", 1.0), ("ppm", 1e4)],
    );
    let gaps = if fit.rows == 0 {
        vec![(span.start, span.end)]
    } else {
        Vec::new()
    };
    Panel {
        title: panel_title(fit),
        main: main_chart(fit, y, f64::log10, log_odds),
        residuals: Some(residuals),
        gaps,
        x,
    }
}

fn accuracy_panel(title: &str, rows: &[&Comparison]) -> Panel {
    let published = Marker {
        name: "published constants",
        shape: Shape::Ring,
        colour: VERMILION,
    };
    let current = Marker {
        name: "current constants",
        shape: Shape::Disc,
        colour: BLUE,
    };
    let dot = |row: &Comparison, predicted: Option<f64>, marker| {
        let predicted = predicted.filter(|&predicted| predicted > 0.0 && row.observed > 0.0)?;
        Some(Dot {
            x: row.observed.log10(),
            y: predicted.log10(),
            bar: None,
            marker,
        })
    };
    let rows = rows.iter().take(MOST_DOTS);
    let dots: Vec<Dot> = rows
        .clone()
        .filter_map(|row| dot(row, row.published, published))
        .chain(rows.filter_map(|row| dot(row, row.predicted, current)))
        .collect();
    let logs = dots.iter().flat_map(|dot| [dot.x, dot.y]);
    let span = logs.clone().reduce(f64::min).unwrap_or(0.0) - 0.2
        ..logs.reduce(f64::max).unwrap_or(2.0) + 0.2;
    let axis = |title| Axis::logarithmic(title, span.clone());
    let gaps = if dots.is_empty() {
        vec![(span.start, span.end)]
    } else {
        Vec::new()
    };
    let perfect = Line {
        name: "predicted = observed".to_owned(),
        ..guide(vec![(span.start, span.start), (span.end, span.end)])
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
        gaps,
    }
}

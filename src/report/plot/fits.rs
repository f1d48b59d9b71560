//! The plots of a fit: readings, rival curves and residuals, for each game that has rows.

use std::collections::BTreeMap;

use jiff::{ToSpan, civil::Date};

use super::palette::{GREY, SourceMarkers, model_colour};
use super::{Axis, Chart, Dot, Line, Panel, Plot, Weight};
use crate::fit::{Mark, Outcome, Quantity, QuantityFit, Trace};
use crate::model::Intake;
use crate::present::format::counted;
use crate::report::fit::gaps;

/// Where players' creatures are, with a margin.
const USUAL_LEVELS: f64 = 160.0;
/// The view by items has a curve for so many foods.
const MOST_FOODS: usize = 8;

impl Plot {
    /// One quantity's panels.
    pub fn of_fits(outcome: &Outcome, quantity: Quantity) -> Self {
        let fits = outcome
            .fits
            .iter()
            .filter(|fit| fit.quantity == quantity && fit.rows > 0);
        let markers = SourceMarkers::new(fits.clone().flat_map(|fit| &fit.plot.marks));
        let views = fits.map(|fit| View {
            fit,
            outcome,
            markers: &markers,
        });
        match quantity {
            Quantity::Torpor => Self::new(
                "Torpor drain by level",
                views.flat_map(View::torpor_panels).collect(),
            ),
            _ => Self::new(
                "Taming effectiveness by amount of feeding",
                views.flat_map(View::effectiveness_panels).collect(),
            ),
        }
    }
}

/// One game's fit, being drawn.
#[derive(Clone, Copy)]
struct View<'a> {
    fit: &'a QuantityFit,
    outcome: &'a Outcome,
    markers: &'a SourceMarkers,
}

impl<'a> View<'a> {
    /// The readings that the curves were fitted to, or that were set aside from them.
    fn marks(self) -> impl Iterator<Item = &'a Mark> + Clone {
        self.fit
            .plot
            .marks
            .iter()
            .filter(|mark| !mark.is_superseded)
    }

    fn title(self, view: &str) -> String {
        format!("{}, {view}: {} adopted", self.fit.game, self.fit.adopted)
    }

    fn furthest(self) -> f64 {
        self.fit.plot.abscissas.last().copied().unwrap_or_default()
    }

    fn torpor_panels(self) -> Vec<Panel> {
        let mut panels = vec![self.levels_up_to(USUAL_LEVELS, "levels 1 to 150")];
        if self.marks().any(|mark| mark.x > USUAL_LEVELS) {
            panels.push(self.levels_up_to(self.furthest(), "all levels"));
        }
        panels.extend(self.by_date());
        panels
    }

    fn effectiveness_panels(self) -> Vec<Panel> {
        let x = Axis::linear(
            "x: sum of ineffectiveness ÷ affinity",
            -0.02 * self.furthest()..self.furthest(),
            6,
        );
        let lowest = self.fit.plot.adopted.iter().copied().fold(100.0, f64::min);
        let y = percent_axis(self.marks().map(|mark| mark.y).chain([lowest]));
        let by_x = self.curves_panel(self.title(&counted(self.fit.rows, "row")), x, y);
        [by_x]
            .into_iter()
            .chain(self.by_items())
            .chain(self.by_date())
            .collect()
    }

    fn levels_up_to(self, highest: f64, view: &str) -> Panel {
        let plot = &self.fit.plot;
        let curves = plot
            .abscissas
            .iter()
            .zip(plot.adopted.iter().zip(&plot.curves[0].values));
        let on_curves = curves
            .filter(|(level, _)| **level <= 1.1 * highest)
            .map(|(_, (adopted, published))| adopted.max(*published));
        let top = on_curves.fold(1.0, f64::max).min(1e9);
        // A slip may lie any distance off, and mustn't squeeze the rest.
        let readings = self
            .marks()
            .filter(|mark| mark.x <= highest && (!mark.set_aside || mark.y < 1.5 * top));
        let top = readings.map(|mark| mark.y).fold(top, f64::max);
        let x = Axis::linear("Wild level", -0.02 * highest..highest, 8);
        let y = Axis::linear("Drain ÷ level-1 drain", 0.0..1.06 * top, 8);
        let mut unread = gaps(
            &self.outcome.constants.of(self.fit.game).torpor.support,
            highest,
        );
        unread.retain(|&(from, to)| !self.marks().any(|mark| (from..=to).contains(&mark.x)));
        Panel {
            gaps: unread,
            ..self.curves_panel(self.title(view), x, y)
        }
    }

    fn curves_panel(self, title: String, x: Axis, y: Axis) -> Panel {
        let plot = &self.fit.plot;
        let along = |values: &[f64]| {
            x.up_to_end(plot.abscissas.iter().copied().zip(values.iter().copied()))
        };
        let line = |trace: &Trace| Line {
            name: trace.name.to_owned(),
            colour: model_colour(trace.index),
            weight: match trace.index {
                _ if trace.name == self.fit.adopted => Weight::Bold,
                0 => Weight::Dashed,
                _ => Weight::Thin,
            },
            points: along(&trace.values),
        };
        let lines: Vec<Line> = plot.curves.iter().map(line).collect();
        let (lows, highs): (Vec<f64>, Vec<f64>) = plot.band.iter().copied().unzip();
        let outline = along(&lows)
            .into_iter()
            .chain(along(&highs).into_iter().rev())
            .collect();
        let fitted = lines
            .iter()
            .skip(1)
            .find(|line| line.weight == Weight::Bold);
        let shown: Vec<(f64, &Mark)> = self
            .marks()
            .filter(|mark| mark.x <= x.span.end)
            .map(|mark| (mark.x, mark))
            .collect();
        Panel {
            title,
            main: Chart {
                y,
                band: fitted.map(|adopted| (outline, adopted.colour)),
                lines,
                dots: shown
                    .iter()
                    .map(|&(x, mark)| self.dot(x, mark, |y| y))
                    .collect(),
            },
            residuals: Some(self.residuals(&x, &shown)),
            gaps: Vec::new(),
            x,
        }
    }

    /// Effectiveness as it falls item by item, for the rows whose meal is known.
    fn by_items(self) -> Option<Panel> {
        let counted = self
            .marks()
            .filter_map(|mark| Some((mark.items? as f64, mark)));
        let shown: Vec<(f64, &Mark)> = counted.collect();
        let most = 1.06 * shown.iter().map(|(items, _)| *items).reduce(f64::max)?;
        let mut rows_by_food: BTreeMap<u32, usize> = BTreeMap::new();
        for (items, mark) in &shown {
            *rows_by_food
                .entry(((mark.x / items) as f32).to_bits())
                .or_default() += 1;
        }
        let mut foods: Vec<(u32, usize)> = rows_by_food.into_iter().collect();
        foods.sort_by_key(|&(_, rows)| std::cmp::Reverse(rows));
        let curve = self.outcome.constants.of(self.fit.game).effectiveness.curve;
        let line = |&(per_item, _): &(u32, usize)| {
            let after = |items: f64| {
                curve.at(&Intake::of_sum(
                    f64::from(f32::from_bits(per_item)) * items,
                    items as u64,
                ))
            };
            let counts =
                (0..=40).map(|step| (most * (f64::from(step) / 40.0).powi(2)).floor().max(1.0));
            let points = counts.map(|items| (items, 100.0 * after(items))).collect();
            Line {
                name: "adopted, for one creature and food".to_owned(),
                ..Line::guide(points)
            }
        };
        let x = Axis::linear("Items eaten", -0.02 * most..most, 6);
        Some(Panel {
            title: self.title("by items eaten"),
            main: Chart {
                y: percent_axis(shown.iter().map(|(_, mark)| mark.y)),
                band: None,
                lines: foods.iter().take(MOST_FOODS).map(line).collect(),
                dots: shown
                    .iter()
                    .map(|&(items, mark)| self.dot(items, mark, |y| y))
                    .collect(),
            },
            residuals: Some(self.residuals(&x, &shown)),
            gaps: Vec::new(),
            x,
        })
    }

    /// Residuals through time, where the rows are of two days or more.
    fn by_date(self) -> Option<Panel> {
        let dated = self
            .fit
            .plot
            .marks
            .iter()
            .filter_map(|mark| Some((mark.day?, mark)));
        let first = dated.clone().map(|(day, _)| day).min()?;
        let shown: Vec<(f64, &Mark)> = dated
            .map(|(day, mark)| (f64::from((day - first).get_days()), mark))
            .collect();
        let days = shown
            .iter()
            .map(|(days, _)| *days)
            .reduce(f64::max)
            .filter(|&days| days > 0.0)?;
        let x = date_axis(first, days);
        Some(Panel {
            title: format!("{}, residuals by date", self.fit.game),
            main: self.residuals(&x, &shown),
            residuals: None,
            gaps: Vec::new(),
            x,
        })
    }

    /// Each reading's distance from the adopted curve, in a unit that suits the largest that was kept.
    fn residuals(self, x: &Axis, shown: &[(f64, &Mark)]) -> Chart {
        let is_torpor = self.fit.quantity == Quantity::Torpor;
        let in_percent = |mark: &Mark, y: f64| {
            if is_torpor {
                100.0 * (y / mark.expected - 1.0)
            } else {
                y - mark.expected
            }
        };
        let kept = shown.iter().filter(|(_, mark)| !mark.set_aside);
        let ends = kept
            .flat_map(|(_, mark)| [mark.bar.0, mark.bar.1].map(|end| in_percent(mark, end).abs()));
        let largest = ends
            .filter(|end| end.is_finite())
            .reduce(f64::max)
            .unwrap_or(1.0);
        let (unit, factor) = match largest {
            ..0.002 => ("ppm", 1e4),
            _ if is_torpor => ("%", 1.0),
            _ => ("points", 1.0),
        };
        let half = (1.2 * largest * factor).max(1e-4);
        Chart {
            y: Axis::linear(&format!("Residual, {unit}"), -half..half, 5),
            band: None,
            lines: vec![Line::guide(vec![(x.span.start, 0.0), (x.span.end, 0.0)])],
            dots: shown
                .iter()
                .map(|&(x, mark)| self.dot(x, mark, |y| factor * in_percent(mark, y)))
                .collect(),
        }
    }

    fn dot(self, x: f64, mark: &Mark, height: impl Fn(f64) -> f64) -> Dot {
        Dot {
            x,
            y: height(mark.y),
            bar: (!mark.set_aside).then(|| (height(mark.bar.0), height(mark.bar.1))),
            marker: self.markers.of(mark),
        }
    }
}

impl Line {
    /// A grey line with no entry in the legend.
    pub(super) fn guide(points: Vec<(f64, f64)>) -> Self {
        Self {
            name: String::new(),
            colour: GREY,
            weight: Weight::Thin,
            points,
        }
    }
}

/// From a little under the lowest to a little over 100.
fn percent_axis(percents: impl Iterator<Item = f64>) -> Axis {
    let loss = 100.0 - percents.fold(99.9, f64::min);
    Axis::linear(
        "Effectiveness, %",
        (100.0 - 1.1 * loss).max(0.0)..100.0 + 0.03 * loss,
        8,
    )
}

/// Days from `first`.
fn date_axis(first: Date, days: f64) -> Axis {
    let tick = |share: f64| {
        let day = (share * days).round();
        (day, first.saturating_add((day as i32).days()).to_string())
    };
    Axis::with_ticks(
        "Date",
        -0.15 * days..1.15 * days,
        [0.0, 1.0, 0.5].into_iter().map(tick),
    )
}

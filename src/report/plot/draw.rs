//! Laying out a plot and drawing it with plotters, on any backend.

use std::sync::Once;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::legend::{Entry, KEY, Key, MARGIN};
use super::{Chart, FINENESS, LEGEND_ROW, Line, Marker, Panel, Plot, Shape, Weight};

const FONT: &str = "DejaVu Sans, Verdana, sans-serif";
const TEXT: RGBColor = RGBColor(35, 35, 35);
const GRID: RGBColor = RGBColor(220, 223, 226);
pub(super) const GAP: RGBColor = RGBColor(230, 236, 242);

type Area<B> = DrawingArea<B, Shift>;
type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// So many shown pixels, in drawing units.
fn px(pixels: f64) -> i32 {
    (pixels * f64::from(FINENESS)) as i32
}

fn font(pixels: f64) -> TextStyle<'static> {
    (FONT, px(pixels * 1.24)).into_font().color(&TEXT)
}

fn pen(colour: RGBColor, pixels: f64) -> ShapeStyle {
    colour.stroke_width(px(pixels) as u32)
}

impl Plot {
    pub(super) fn draw<B: DrawingBackend>(&self, area: &Area<B>) -> Drawn<B> {
        static FONT_REGISTERED: Once = Once::new();
        FONT_REGISTERED.call_once(|| {
            drop(plotters::style::register_font(
                FONT,
                FontStyle::Normal,
                dejavu::sans::regular(),
            ))
        });
        area.fill(&WHITE)?;
        let (top, body) = area.split_vertically(px(self.panels_top().into()));
        top.draw_text(&self.title, &font(17.0), (px(MARGIN), px(12.0)))?;
        self.legend()
            .iter()
            .try_for_each(|entry| entry.draw(&top, self.legend_top()))?;
        let (rows, columns) = self.grid();
        let areas = body.split_evenly((rows.max(1), columns));
        self.panels
            .iter()
            .zip(&areas)
            .try_for_each(|(panel, area)| panel.draw(area))
    }
}

impl Entry<'_> {
    fn draw<B: DrawingBackend>(&self, area: &Area<B>, top: u32) -> Drawn<B> {
        let (left, middle) = (
            px(self.left),
            px(f64::from(top + self.row * LEGEND_ROW + LEGEND_ROW / 2)),
        );
        let right = left + px(KEY - 5.0);
        match self.key {
            Key::Line(colour, weight) => {
                draw_line(area, vec![(left, middle), (right, middle)], colour, weight)?
            }
            Key::Patch(colour, opacity) => {
                let corners = [(left, middle - px(6.0)), (right, middle + px(6.0))];
                area.draw(&Rectangle::new(corners, colour.mix(opacity).filled()))?;
            }
            Key::Marker(marker) => marker.draw(area, (left + px(13.0), middle), 1.0)?,
        }
        area.draw_text(
            self.name,
            &font(12.0).pos(Pos::new(HPos::Left, VPos::Center)),
            (left + px(KEY), middle),
        )
    }
}

fn draw_line<B: DrawingBackend>(
    area: &Area<B>,
    points: Vec<(i32, i32)>,
    colour: RGBColor,
    weight: Weight,
) -> Drawn<B> {
    match weight {
        Weight::Thin => area.draw(&PathElement::new(points, pen(colour, 1.3))),
        Weight::Bold => area.draw(&PathElement::new(points, pen(colour, 2.8))),
        Weight::Dashed => area.draw(&DashedPathElement::new(
            points,
            px(8.0),
            px(5.0),
            pen(colour, 1.8),
        )),
    }
}

impl Panel {
    fn draw<B: DrawingBackend>(&self, area: &Area<B>) -> Drawn<B> {
        let (top, body) = area.split_vertically(px(if self.title.is_empty() { 2.0 } else { 28.0 }));
        top.draw_text(&self.title, &font(14.0), (px(MARGIN), px(6.0)))?;
        let Some(residuals) = &self.residuals else {
            return self.chart(&body, &self.main, true);
        };
        let (upper, lower) = body.split_vertically(px(285.0));
        self.chart(&upper, &self.main, false)?;
        self.chart(&lower, residuals, true)
    }

    fn chart<B: DrawingBackend>(
        &self,
        area: &Area<B>,
        chart: &Chart,
        with_x_labels: bool,
    ) -> Drawn<B> {
        let (x, y) = (&self.x, &chart.y);
        let mut builder = ChartBuilder::on(area);
        builder
            .margin_right(px(16.0))
            .margin_left(px(8.0))
            .margin_bottom(px(12.0))
            .y_label_area_size(px(62.0));
        let mut plot = builder
            .x_label_area_size(if with_x_labels { px(44.0) } else { 0 })
            .build_cartesian_2d(x.clone(), y.clone())?;
        plot.draw_series(self.gaps.iter().map(|&(from, to)| {
            Rectangle::new([(from, y.span.start), (to, y.span.end)], GAP.filled())
        }))?;
        let mut mesh = plot.configure_mesh();
        mesh.bold_line_style(pen(GRID, 0.8))
            .axis_style(pen(TEXT, 0.9))
            .set_all_tick_mark_size(px(3.5));
        mesh.label_style(font(11.5))
            .axis_desc_style(font(12.5))
            .x_desc(&x.title)
            .y_desc(&y.title)
            .draw()?;

        let origin = area.get_base_pixel();
        let pixel = |point: (f64, f64)| {
            let (across, down) = plot.backend_coord(&point);
            (across - origin.0, down - origin.1)
        };
        if let Some((outline, colour)) = &chart.band {
            area.draw(&Polygon::new(
                outline
                    .iter()
                    .map(|&point| pixel(point))
                    .collect::<Vec<_>>(),
                colour.mix(0.25),
            ))?;
        }
        let (bold, rest): (Vec<&Line>, Vec<&Line>) = chart
            .lines
            .iter()
            .partition(|line| line.weight == Weight::Bold);
        for line in rest.into_iter().chain(bold) {
            let points: Vec<_> = y.within(&line.points).into_iter().map(pixel).collect();
            draw_line(area, points, line.colour, line.weight)?;
        }
        let size = if chart.dots.len() > 60 { 0.75 } else { 1.0 };
        for dot in &chart.dots {
            let bar = dot
                .bar
                .map(|(low, high)| [pixel((dot.x, low)), pixel((dot.x, high))]);
            if let Some(bar) = bar.filter(|[low, high]| (low.1 - high.1).abs() > px(6.0 * size)) {
                area.draw(&PathElement::new(bar, pen(RGBColor(135, 135, 135), 0.9)))?;
            }
        }
        // Save rows are many, and go underneath.
        let (under, over): (Vec<_>, Vec<_>) = chart
            .dots
            .iter()
            .partition(|dot| dot.marker.shape == Shape::Diamond);
        under
            .into_iter()
            .chain(over)
            .try_for_each(|dot| dot.marker.draw(area, pixel((dot.x, dot.y)), size))
    }
}

impl Marker {
    fn draw<B: DrawingBackend>(&self, area: &Area<B>, (x, y): (i32, i32), size: f64) -> Drawn<B> {
        let reach = px(4.6 * size);
        match self.shape {
            Shape::Disc => area.draw(&Circle::new((x, y), px(3.3 * size), self.colour.filled())),
            Shape::Square => {
                let half = px(3.0 * size);
                area.draw(&Rectangle::new(
                    [(x - half, y - half), (x + half, y + half)],
                    self.colour.filled(),
                ))
            }
            Shape::Triangle => area.draw(&TriangleMarker::new((x, y), reach, self.colour.filled())),
            Shape::Ring => area.draw(&Circle::new((x, y), px(4.4 * size), pen(self.colour, 1.3))),
            Shape::Cross => area.draw(&Cross::new((x, y), px(3.6 * size), pen(self.colour, 1.4))),
            Shape::Diamond => area.draw(&Polygon::new(
                [
                    (x - reach, y),
                    (x, y - reach),
                    (x + reach, y),
                    (x, y + reach),
                ],
                self.colour,
            )),
        }
    }
}

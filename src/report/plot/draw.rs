//! Laying out a plot and drawing it with plotters, on any backend.

use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Chart, FINENESS, Line, Marker, Panel, Plot, Shape, Weight};

const FONT: &str = "DejaVu Sans, Verdana, sans-serif";
const TEXT: RGBColor = RGBColor(35, 35, 35);
const GRID: RGBColor = RGBColor(220, 223, 226);
const GAP: RGBColor = RGBColor(236, 240, 244);
const GAP_TEXT: RGBColor = RGBColor(95, 108, 122);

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
        let (top, body) = area.split_vertically(px(72.0));
        top.draw_text(&self.title, &font(19.0), (px(16.0), px(14.0)))?;
        self.legend(&top)?;
        let panels = body.split_evenly((1, self.panels.len()));
        self.panels
            .iter()
            .zip(&panels)
            .try_for_each(|(panel, area)| panel.draw(area))
    }

    /// One row above the panels, where it can't cover anything.
    fn legend<B: DrawingBackend>(&self, area: &Area<B>) -> Drawn<B> {
        let (mut left, middle, style) = (
            px(16.0),
            px(55.0),
            font(12.5).pos(Pos::new(HPos::Left, VPos::Center)),
        );
        let mut named: Vec<String> = Vec::new();
        let mut entry = |name: &str, key: &dyn Fn(i32) -> Drawn<B>| {
            if !name.is_empty() && !named.iter().any(|known| known == name) {
                named.push(name.to_owned());
                key(left)?;
                area.draw_text(name, &style, (left + px(25.0), middle))?;
                left += px(40.0) + area.estimate_text_size(name, &style)?.0 as i32 * 95 / 100;
            }
            Ok(())
        };
        let swatch = |style: ShapeStyle| {
            move |left| {
                area.draw(&Rectangle::new(
                    [
                        (left, middle - px(6.0)),
                        (left + px(20.0), middle + px(6.0)),
                    ],
                    style,
                ))
            }
        };
        let charts = self.panels.iter().map(|panel| &panel.main);
        for line in charts.clone().flat_map(|chart| &chart.lines) {
            entry(&line.name, &|left| {
                area.draw(&PathElement::new(
                    [(left, middle), (left + px(20.0), middle)],
                    pen(line.colour, 2.5),
                ))
            })?;
        }
        for (_, colour) in charts.clone().filter_map(|chart| chart.band.as_ref()) {
            entry("95% interval", &swatch(colour.mix(0.25).filled()))?;
        }
        for dot in charts.flat_map(|chart| &chart.dots) {
            entry(dot.marker.name, &|left| {
                dot.marker.draw(area, (left + px(13.0), middle), 1.0)
            })?;
        }
        Ok(())
    }
}

impl Panel {
    fn draw<B: DrawingBackend>(&self, area: &Area<B>) -> Drawn<B> {
        let (top, body) = area.split_vertically(px(if self.title.is_empty() { 2.0 } else { 28.0 }));
        top.draw_text(&self.title, &font(14.5), (px(92.0), px(6.0)))?;
        let Some(residuals) = &self.residuals else {
            return self.chart(&body, &self.main, true);
        };
        let (upper, lower) = body.split_vertically(px(325.0));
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
            .margin_right(px(22.0))
            .margin_left(px(12.0))
            .margin_bottom(px(12.0))
            .y_label_area_size(px(80.0));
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

        let (origin, whole) = (area.get_base_pixel(), x.span.end - x.span.start);
        let pixel = |point: (f64, f64)| {
            let (across, down) = plot.backend_coord(&point);
            (across - origin.0, down - origin.1)
        };
        for &(from, to) in self
            .gaps
            .iter()
            .filter(|gap| gap.1 - gap.0 > 0.19 * whole && std::ptr::eq(chart, &self.main))
        {
            let (across, top) = pixel(((from + to) / 2.0, y.span.end));
            area.draw_text(
                "no readings",
                &font(11.5)
                    .color(&GAP_TEXT)
                    .pos(Pos::new(HPos::Center, VPos::Top)),
                (across, top + px(8.0)),
            )?;
        }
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
            match line.weight {
                Weight::Thin => area.draw(&PathElement::new(points, pen(line.colour, 1.3)))?,
                Weight::Bold => area.draw(&PathElement::new(points, pen(line.colour, 2.8)))?,
                Weight::Dashed => area.draw(&plotters::element::DashedPathElement::new(
                    points,
                    px(8.0),
                    px(5.0),
                    pen(line.colour, 1.8),
                ))?,
            }
        }
        let size = if chart.dots.len() > 60 { 0.6 } else { 1.0 };
        for dot in &chart.dots {
            let bar = dot
                .bar
                .map(|(low, high)| [pixel((dot.x, low)), pixel((dot.x, high))]);
            if let Some(bar) = bar.filter(|[low, high]| (low.1 - high.1).abs() > px(6.0 * size)) {
                area.draw(&PathElement::new(bar, pen(RGBColor(135, 135, 135), 0.9)))?;
            }
        }
        chart
            .dots
            .iter()
            .try_for_each(|dot| dot.marker.draw(area, pixel((dot.x, dot.y)), size))
    }
}

impl Marker {
    fn draw<B: DrawingBackend>(&self, area: &Area<B>, (x, y): (i32, i32), size: f64) -> Drawn<B> {
        let reach = px(4.6 * size);
        match self.shape {
            Shape::Disc => area.draw(&Circle::new((x, y), px(3.3 * size), self.colour.filled())),
            Shape::Ring => area.draw(&Circle::new((x, y), px(5.2 * size), pen(self.colour, 1.3))),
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

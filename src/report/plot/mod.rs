//! Plots: what each one shows, drawn by plotters as SVG and as PNG.

mod axis;
mod draw;
mod panels;
mod raster;

use crate::present::Picture;
use plotters::prelude::{IntoDrawingArea, RGBColor, SVGBackend};

use axis::Axis;

/// plotters rounds to whole units, so everything is drawn this many times larger than it is shown.
const FINENESS: u32 = 10;

/// A row of panels under one title and one legend.
#[derive(Debug)]
pub(super) struct Plot {
    title: String,
    /// As shown, in pixels.
    size: (u32, u32),
    panels: Vec<Panel>,
}

#[derive(Debug)]
struct Panel {
    title: String,
    x: Axis,
    main: Chart,
    residuals: Option<Chart>,
    /// Spans of x that have no readings.
    gaps: Vec<(f64, f64)>,
}

#[derive(Debug)]
struct Chart {
    y: Axis,
    /// The outline of the adopted curve's interval, and its colour.
    band: Option<(Vec<(f64, f64)>, RGBColor)>,
    lines: Vec<Line>,
    dots: Vec<Dot>,
}

#[derive(Debug, Clone)]
struct Line {
    /// Its entry in the legend; empty for a guide.
    name: String,
    colour: RGBColor,
    weight: Weight,
    points: Vec<(f64, f64)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Weight {
    Thin,
    Dashed,
    Bold,
}

#[derive(Debug, Clone, Copy)]
struct Dot {
    x: f64,
    y: f64,
    bar: Option<(f64, f64)>,
    marker: Marker,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Marker {
    name: &'static str,
    shape: Shape,
    colour: RGBColor,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    Disc,
    Diamond,
    Ring,
    Cross,
}

impl Plot {
    fn units(&self) -> (u32, u32) {
        (self.size.0 * FINENESS, self.size.1 * FINENESS)
    }

    pub fn to_svg(&self) -> String {
        let (mut svg, (width, height)) = (String::new(), self.units());
        self.draw(&SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area())
            .expect("drawing into memory can't fail");
        let shown = format!(
            r#"role="img" aria-label="{}" width="{}" height="{}""#,
            self.title, self.size.0, self.size.1
        );
        svg.replacen(&format!(r#"width="{width}" height="{height}""#), &shown, 1)
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut canvas = raster::Canvas::new(self.units(), 1.2 / FINENESS as f32);
        self.draw(&(&mut canvas).into_drawing_area())
            .expect("drawing into memory can't fail");
        canvas.to_png()
    }
}

impl Picture for Plot {
    fn to_svg(&self) -> String {
        Plot::to_svg(self)
    }
}

//! Plots: what each one shows, drawn by plotters as SVG and as PNG.

mod axis;
mod draw;
mod fits;
mod legend;
mod palette;
mod raster;
mod readings;

use plotters::prelude::{IntoDrawingArea, RGBColor, SVGBackend};

use crate::present::Picture;
use axis::Axis;

/// plotters rounds to whole units, so everything is drawn this many times larger than it is shown.
const FINENESS: u32 = 10;

/// In shown pixels. One panel is narrow enough to read on a phone.
const PANEL_SIZE: (u32, u32) = (450, 470);
const TITLE_HEIGHT: u32 = 38;
const LEGEND_ROW: u32 = 20;
const MOST_COLUMNS: usize = 2;

/// A grid of panels under one title and one legend.
#[derive(Debug)]
pub(super) struct Plot {
    title: String,
    /// As shown, in pixels.
    panel_size: (u32, u32),
    panels: Vec<Panel>,
}

#[derive(Debug, Clone)]
struct Panel {
    title: String,
    x: Axis,
    main: Chart,
    residuals: Option<Chart>,
    /// Spans of x that have no readings.
    gaps: Vec<(f64, f64)>,
}

#[derive(Debug, Clone)]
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

#[derive(Debug, Clone)]
struct Dot {
    x: f64,
    y: f64,
    bar: Option<(f64, f64)>,
    marker: Marker,
}

#[derive(Debug, Clone, PartialEq)]
struct Marker {
    name: String,
    shape: Shape,
    colour: RGBColor,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    Disc,
    Diamond,
    Square,
    Triangle,
    Ring,
    Cross,
}

impl Marker {
    fn new(name: &str, shape: Shape, colour: RGBColor) -> Self {
        Self {
            name: name.to_owned(),
            shape,
            colour,
        }
    }
}

impl Plot {
    fn new(title: &str, panels: Vec<Panel>) -> Self {
        let title = if panels.is_empty() {
            format!("{title}: no rows")
        } else {
            title.to_owned()
        };
        Self {
            title,
            panel_size: PANEL_SIZE,
            panels,
        }
    }

    /// Each panel as an SVG of its own, so that a page can lay them out to suit its width.
    pub fn panels_as_svg(&self) -> Vec<String> {
        let alone = |panel: &Panel| Self {
            title: String::new(),
            panel_size: self.panel_size,
            panels: vec![panel.clone()],
        };
        self.panels
            .iter()
            .map(|panel| alone(panel).to_svg())
            .collect()
    }

    /// The rows and columns of panels.
    fn grid(&self) -> (usize, usize) {
        let columns = if self.panels.is_empty() {
            MOST_COLUMNS
        } else {
            self.panels.len().min(MOST_COLUMNS)
        };
        (self.panels.len().div_ceil(columns), columns)
    }

    fn width(&self) -> u32 {
        self.grid().1 as u32 * self.panel_size.0
    }

    fn legend(&self) -> Vec<legend::Entry<'_>> {
        legend::entries(&self.panels, self.width().into())
    }

    fn legend_top(&self) -> u32 {
        if self.title.is_empty() {
            8
        } else {
            TITLE_HEIGHT
        }
    }

    fn panels_top(&self) -> u32 {
        self.legend_top()
            + self
                .legend()
                .last()
                .map_or(0, |entry| (entry.row + 1) * LEGEND_ROW)
            + 6
    }

    /// As shown, in pixels.
    fn size(&self) -> (u32, u32) {
        (
            self.width(),
            self.panels_top() + self.grid().0 as u32 * self.panel_size.1,
        )
    }

    fn units(&self) -> (u32, u32) {
        let (width, height) = self.size();
        (width * FINENESS, height * FINENESS)
    }

    pub fn to_svg(&self) -> String {
        let (mut svg, (width, height)) = (String::new(), self.units());
        self.draw(&SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area())
            .expect("drawing into memory can't fail");
        let label = self
            .panels
            .first()
            .filter(|_| self.title.is_empty())
            .map_or(&self.title, |panel| &panel.title);
        let shown = format!(
            r#"role="img" aria-label="{label}" width="{}" height="{}""#,
            width / FINENESS,
            height / FINENESS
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

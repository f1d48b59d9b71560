//! A plotters backend that draws smooth, scaled-down pixels. plotters' own bitmaps have jagged lines and text.

use std::convert::Infallible;

use ab_glyph::{Font, FontRef, ScaleFont};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontTransform,
};
use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

pub(super) struct Canvas {
    pixmap: Pixmap,
    /// The size that plotters sees.
    size: (u32, u32),
    /// Pixels per drawing unit.
    scale: f32,
    font: FontRef<'static>,
}

impl Canvas {
    pub fn new(size: (u32, u32), scale: f32) -> Self {
        let pixels = |units: u32| (units as f32 * scale).round() as u32;
        let pixmap =
            Pixmap::new(pixels(size.0), pixels(size.1)).expect("plots have a fixed, modest size");
        Self {
            pixmap,
            size,
            scale,
            font: FontRef::try_from_slice(dejavu::sans::regular())
                .expect("the font is compiled in"),
        }
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.pixmap.width(), self.pixmap.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        // Most rows of a plot repeat the one above, so trying other filters gains little.
        encoder.set_filter(png::Filter::Up);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixmap.data()))
            .expect("writing into memory can't fail");
        bytes
    }

    fn place(&self, (x, y): BackendCoord) -> (f32, f32) {
        (x as f32 * self.scale, y as f32 * self.scale)
    }

    fn outline(&self, points: impl IntoIterator<Item = BackendCoord>) -> PathBuilder {
        let mut path = PathBuilder::new();
        for (x, y) in points.into_iter().map(|point| self.place(point)) {
            if path.is_empty() {
                path.move_to(x, y)
            } else {
                path.line_to(x, y)
            }
        }
        path
    }

    fn paint(&mut self, path: PathBuilder, style: &impl BackendStyle, filled: bool) -> Drawn {
        let Some(path) = path.finish() else {
            return Ok(());
        };
        let (paint, width) = (
            paint(style.color()),
            style.stroke_width() as f32 * self.scale,
        );
        if filled {
            self.pixmap.fill_path(
                &path,
                &paint,
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        } else {
            self.pixmap.stroke_path(
                &path,
                &paint,
                &Stroke {
                    width,
                    ..Stroke::default()
                },
                Transform::identity(),
                None,
            );
        }
        Ok(())
    }
}

fn paint(
    BackendColor {
        alpha,
        rgb: (red, green, blue),
    }: BackendColor,
) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (alpha * 255.0) as u8);
    paint
}

impl DrawingBackend for &mut Canvas {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_circle(point, 1, &colour, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        self.paint(self.outline(points), style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        self.paint(self.outline(points), style, true)
    }

    /// Plots have only filled rectangles, and those need no smoothing.
    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        _: bool,
    ) -> Drawn {
        let (from, to) = (self.place(from), self.place(to));
        if let Some(rect) =
            Rect::from_ltrb(from.0.round(), from.1.round(), to.0.round(), to.1.round())
        {
            self.pixmap.fill_rect(
                rect,
                &Paint {
                    anti_alias: false,
                    ..paint(style.color())
                },
                Transform::identity(),
                None,
            );
        }
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        filled: bool,
    ) -> Drawn {
        let (mut path, (x, y)) = (PathBuilder::new(), self.place(centre));
        path.push_circle(x, y, radius as f32 * self.scale);
        self.paint(path, style, filled)
    }

    /// Places text as the SVG backend does, so that both pictures match.
    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        anchor: BackendCoord,
    ) -> Drawn {
        let em = style.size() as f32 / 1.24 * self.scale;
        let font = self
            .font
            .as_scaled(em * self.font.height_unscaled() / self.font.units_per_em().unwrap_or(1.0));
        let width: f32 = text
            .chars()
            .map(|letter| font.h_advance(font.glyph_id(letter)))
            .sum();
        let mut pen = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => -width / 2.0,
            HPos::Right => -width,
        };
        let baseline = em
            * match style.anchor().v_pos {
                VPos::Top => 0.76,
                VPos::Center => 0.32,
                VPos::Bottom => -0.27,
            };
        let (anchor, upright) = (
            self.place(anchor),
            matches!(style.transform(), FontTransform::None),
        );
        let (columns, (red, green, blue)) = (self.pixmap.width() as i32, style.color().rgb);
        let pixels = self.pixmap.data_mut();
        for letter in text.chars() {
            let glyph = font
                .glyph_id(letter)
                .with_scale_and_position(font.scale(), (pen, baseline.round()));
            pen += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else {
                continue;
            };
            let corner = outline.px_bounds().min;
            outline.draw(|across, down, cover| {
                let (along, below) = (
                    corner.x as i32 + across as i32,
                    corner.y as i32 + down as i32,
                );
                let (x, y) = if upright {
                    (along, below)
                } else {
                    (below, -along)
                };
                let start =
                    usize::try_from(4 * ((anchor.1 as i32 + y) * columns + anchor.0 as i32 + x))
                        .ok();
                for (channel, ink) in start
                    .and_then(|start| pixels.get_mut(start..start + 3))
                    .into_iter()
                    .flatten()
                    .zip([red, green, blue])
                {
                    *channel = (f32::from(*channel)
                        + cover.min(1.0) * (f32::from(ink) - f32::from(*channel)))
                        as u8;
                }
            });
        }
        Ok(())
    }
}

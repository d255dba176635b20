//! A picture, or a layer of one, with text and lines on it.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlinedGlyph, ScaleFont};
use image::RgbImage;
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::colours::{Colour, INK, OPAQUE, opaque};
use crate::picture::Pixel;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(include_bytes!("../../assets/DejaVuSans.ttf")).expect("the built-in font is valid")
});

/// How far the middle of a digit lies above the baseline, as a share of the font's size.
const MIDDLE_ABOVE_BASELINE: f32 = 0.31;

/// The part of a text that lies at the place where it is drawn.
#[derive(Clone, Copy)]
pub enum TextAnchor {
    Start,
    Middle,
    End,
}

impl TextAnchor {
    fn share_of_width(self) -> f32 {
        match self {
            TextAnchor::Start => 0.0,
            TextAnchor::Middle => 0.5,
            TextAnchor::End => 1.0,
        }
    }
}

pub fn paint([red, green, blue]: Colour, alpha: u8) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

/// `None` for fewer than two points.
pub fn polyline(points: &[Pixel]) -> Option<Path> {
    let (&[x, y], rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(x, y);
    for &[x, y] in rest {
        path.line_to(x, y);
    }
    path.finish()
}

pub fn text_width(text: &str, size: f32) -> f32 {
    let font = FONT.as_scaled(size);
    text.chars().map(|character| font.h_advance(font.glyph_id(character))).sum()
}

/// `text`, cut short with an ellipsis if it is wider than `width`.
pub fn fitted(text: &str, size: f32, width: f32) -> String {
    let mut kept = text.to_owned();
    if text_width(text, size) > width {
        // The ellipsis is about as wide as the text is high.
        while !kept.is_empty() && text_width(&kept, size) > width - size {
            kept.pop();
        }
        kept.push('…');
    }
    kept
}

#[derive(Clone)]
pub struct Canvas(Pixmap);

impl Canvas {
    /// Sizes are checked long before anything is drawn.
    pub fn transparent([width, height]: [usize; 2]) -> Canvas {
        Canvas(Pixmap::new(width.max(1) as u32, height.max(1) as u32).expect("a picture's size is within the limits"))
    }

    pub fn filled(size: [usize; 2], [red, green, blue]: Colour) -> Canvas {
        let mut canvas = Canvas::transparent(size);
        canvas.0.fill(Color::from_rgba8(red, green, blue, OPAQUE));
        canvas
    }

    pub fn from_image(image: &RgbImage) -> Canvas {
        let mut canvas = Canvas::transparent([image.width() as usize, image.height() as usize]);
        for (pixel, colour) in canvas.pixels_mut().iter_mut().zip(image.pixels()) {
            *pixel = opaque(colour.0);
        }
        canvas
    }

    pub fn into_image(self) -> RgbImage {
        let mut image = RgbImage::new(self.0.width(), self.0.height());
        let (colours, _) = image.as_chunks_mut::<3>();
        for (colour, &[red, green, blue, _]) in colours.iter_mut().zip(self.pixels()) {
            *colour = [red, green, blue];
        }
        image
    }

    pub fn width(&self) -> usize {
        self.0.width() as usize
    }

    /// Red, green and blue times alpha, and alpha, row after row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.0.data().as_chunks().0
    }

    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.0.data_mut().as_chunks_mut().0
    }

    /// Lays `layer` over this, with its upper left corner at the given pixel. It must fit.
    pub fn overlay(&mut self, layer: &Canvas, [left, top]: [usize; 2]) {
        let width = self.width();
        let rows = self.pixels_mut()[top * width..].chunks_mut(width);
        for (row, layer_row) in rows.zip(layer.pixels().chunks(layer.width())) {
            for (pixel, over) in row[left..].iter_mut().zip(layer_row) {
                match over[3] {
                    0 => {}
                    OPAQUE => *pixel = *over,
                    _ => blend(pixel, *over),
                }
            }
        }
    }

    pub fn stroke(&mut self, path: &Path, paint: &Paint, width: f32) {
        let stroke = Stroke { width, line_cap: LineCap::Butt, line_join: LineJoin::Round, ..Stroke::default() };
        self.0.stroke_path(path, paint, &stroke, Transform::identity(), None);
    }

    pub fn fill(&mut self, path: &Path, paint: &Paint, rule: FillRule) {
        self.0.fill_path(path, paint, rule, Transform::identity(), None);
    }

    pub fn line(&mut self, points: &[Pixel], colour: Colour, width: f32) {
        if let Some(path) = polyline(points) {
            self.stroke(&path, &paint(colour, OPAQUE), width);
        }
    }

    /// Draws `text` centred in height on `at`. What lies under it must be opaque.
    pub fn text(&mut self, text: &str, at: Pixel, anchor: TextAnchor, size: f32) {
        let font = FONT.as_scaled(size);
        let baseline = (at[1] + MIDDLE_ABOVE_BASELINE * size).round();
        let mut x = (at[0] - anchor.share_of_width() * text_width(text, size)).round();
        for character in text.chars() {
            let id = font.glyph_id(character);
            if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(size, (x, baseline))) {
                self.glyph(&glyph);
            }
            x += font.h_advance(id);
        }
    }

    fn glyph(&mut self, glyph: &OutlinedGlyph) {
        let width = self.0.width() as i32;
        let height = self.0.height() as i32;
        let corner = glyph.px_bounds().min;
        let pixels = self.pixels_mut();
        glyph.draw(|right, down, coverage| {
            let x = corner.x as i32 + right as i32;
            let y = corner.y as i32 + down as i32;
            if (0..width).contains(&x) && (0..height).contains(&y) {
                add_ink(&mut pixels[(y * width + x) as usize], coverage.min(1.0));
            }
        });
    }
}

/// Lays a pixel that is partly transparent over `pixel`.
fn blend(pixel: &mut [u8; 4], over: [u8; 4]) {
    let transparency = u16::from(OPAQUE - over[3]);
    for (channel, added) in pixel.iter_mut().zip(over) {
        let showing_through = u16::from(*channel) * transparency / u16::from(OPAQUE);
        *channel = added.saturating_add(showing_through as u8);
    }
}

fn add_ink(pixel: &mut [u8; 4], coverage: f32) {
    for (channel, ink) in pixel.iter_mut().zip(INK) {
        let before = f32::from(*channel);
        *channel = (before + coverage * (f32::from(ink) - before)) as u8;
    }
}

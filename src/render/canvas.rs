//! An opaque picture with text and lines on it.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use image::RgbImage;
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

pub type Colour = [u8; 3];
/// In pixels, from the top left.
pub use crate::picture::Pixel;

pub const INK: Colour = [32, 33, 36];
pub const PAPER: Colour = [255; 3];

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(include_bytes!("../../assets/DejaVuSans.ttf")).expect("the built-in font is valid")
});

#[derive(Clone)]
pub struct Canvas(pub Pixmap);

pub fn paint([red, green, blue]: Colour, alpha: u8) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

pub fn polyline(points: &[Pixel]) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(points.first()?[0], points[0][1]);
    points[1..].iter().for_each(|[x, y]| path.line_to(*x, *y));
    path.finish()
}

pub fn text_width(text: &str, size: f32) -> f32 {
    let font = FONT.as_scaled(size);
    text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum()
}

/// `text`, cut short to fit `width`.
pub fn fitted(text: &str, size: f32, width: f32) -> String {
    let mut kept = text.to_owned();
    if text_width(text, size) > width {
        while text_width(&kept, size) > width - size && kept.pop().is_some() {}
        kept.push('…');
    }
    kept
}

impl Canvas {
    /// Transparent. Sizes are checked long before anything is drawn.
    pub fn clear([width, height]: [usize; 2]) -> Canvas {
        Canvas(Pixmap::new(width.max(1) as u32, height.max(1) as u32).expect("a picture's size is within the limits"))
    }

    pub fn filled(size: [usize; 2], [red, green, blue]: Colour) -> Canvas {
        let mut canvas = Canvas::clear(size);
        canvas.0.fill(Color::from_rgba8(red, green, blue, 255));
        canvas
    }

    pub fn width(&self) -> usize {
        self.0.width() as usize
    }

    /// Red, green and blue times alpha, and alpha, row after row.
    pub fn pixels(&mut self) -> &mut [[u8; 4]] {
        self.0.data_mut().as_chunks_mut().0
    }

    /// Lays `other` over this with its corner `at` a pixel. It must fit.
    pub fn overlay(&mut self, other: &Canvas, at: [usize; 2]) {
        let width = self.width();
        let rows = self.pixels()[at[1] * width..].chunks_mut(width);
        for (row, over) in rows.zip(other.0.data().as_chunks::<4>().0.chunks(other.width())) {
            for (pixel, over) in row[at[0]..].iter_mut().zip(over).filter(|(_, over)| over[3] > 0) {
                let through = 255 - u16::from(over[3]);
                *pixel = if through == 0 {
                    *over
                } else {
                    [0, 1, 2, 3].map(|k| over[k].saturating_add((u16::from(pixel[k]) * through / 255) as u8))
                };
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
        polyline(points).inspect(|path| self.stroke(path, &paint(colour, 255), width));
    }

    /// Draws `text` centred in height on `at`. `anchor` is 0 to start there, 0.5 to be centred, and 1 to end there.
    pub fn text(&mut self, text: &str, at: Pixel, anchor: f32, size: f32) {
        let (font, width, height) = (FONT.as_scaled(size), self.width() as i32, self.0.height() as i32);
        let (mut x, baseline) = ((at[0] - anchor * text_width(text, size)).round(), (at[1] + 0.31 * size).round());
        for id in text.chars().map(|c| font.glyph_id(c)) {
            if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(size, (x, baseline))) {
                let corner = glyph.px_bounds().min;
                glyph.draw(|dx, dy, cover| {
                    let (x, y) = (corner.x as i32 + dx as i32, corner.y as i32 + dy as i32);
                    if (0..width).contains(&x) && (0..height).contains(&y) {
                        for (channel, ink) in self.pixels()[(y * width + x) as usize].iter_mut().zip(INK) {
                            *channel =
                                (f32::from(*channel) + cover.min(1.0) * (f32::from(ink) - f32::from(*channel))) as u8;
                        }
                    }
                });
            }
            x += font.h_advance(id);
        }
    }

    pub fn from_image(image: &RgbImage) -> Canvas {
        let mut canvas = Canvas::clear([image.width() as usize, image.height() as usize]);
        canvas.pixels().iter_mut().zip(image.pixels()).for_each(|(to, from)| *to = [from[0], from[1], from[2], 255]);
        canvas
    }

    pub fn into_image(mut self) -> RgbImage {
        let mut image = RgbImage::new(self.0.width(), self.0.height());
        image
            .as_chunks_mut::<3>()
            .0
            .iter_mut()
            .zip(self.pixels())
            .for_each(|(to, from)| *to = [from[0], from[1], from[2]]);
        image
    }
}

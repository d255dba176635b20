//! A picture, or a layer of one, as pixels.

use image::RgbImage;
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, Pixmap, Stroke, StrokeDash, Transform};

use super::colours::{Colour, INK, OPAQUE, opaque};

pub fn paint([red, green, blue]: Colour, alpha: u8) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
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

    pub fn size(&self) -> [usize; 2] {
        [self.width(), self.0.height() as usize]
    }

    /// Red, green, blue and alpha, as files hold them.
    pub fn straight_pixels(&self) -> Vec<[u8; 4]> {
        let colours = self.0.pixels().iter().map(|pixel| pixel.demultiply());
        colours.map(|colour| [colour.red(), colour.green(), colour.blue(), colour.alpha()]).collect()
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

    pub fn stroke(&mut self, path: &Path, paint: &Paint, width: f32, dashes: Option<[f32; 2]>) {
        let dash = dashes.and_then(|lengths| StrokeDash::new(lengths.to_vec(), 0.0));
        let stroke = Stroke { width, dash, line_cap: LineCap::Butt, line_join: LineJoin::Round, ..Stroke::default() };
        self.0.stroke_path(path, paint, &stroke, Transform::identity(), None);
    }

    pub fn fill(&mut self, path: &Path, paint: &Paint, rule: FillRule) {
        self.0.fill_path(path, paint, rule, Transform::identity(), None);
    }

    /// Covers a share of one pixel, which must be opaque, with the colour of text. It may lie outside.
    pub fn add_ink(&mut self, [x, y]: [i32; 2], coverage: f32) {
        let [width, height] = self.size().map(|pixels| pixels as i32);
        if !(0..width).contains(&x) || !(0..height).contains(&y) {
            return;
        }
        for (channel, ink) in self.pixels_mut()[(y * width + x) as usize].iter_mut().zip(INK) {
            let before = f32::from(*channel);
            *channel = (before + coverage * (f32::from(ink) - before)) as u8;
        }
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

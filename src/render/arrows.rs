//! Arrows of the velocity on an even grid, whose lengths go with the speed.

use ndarray::Array2;

use super::drawing::{Drawing, Outline, Pen, Tint};
use super::streamlines::moved;
use crate::picture::{Figure, Pixel};

/// The distance between arrows follows the size of the text.
const SPACING_IN_EMS: f32 = 1.5;
/// Even a narrow plot has about this many across.
const FEWEST_ARROWS: f32 = 12.0;
/// In pixels. Closer arrows would be specks.
const LEAST_SPACING: f32 = 9.0;
/// In pixels. A shorter arrow shows no direction, and is left out.
const SHORTEST: f32 = 1.0;

// These are shares of the spacing.
const SHAFT_WIDTH: f32 = 0.055;
const HEAD_LENGTH: f32 = 0.27;

/// Of a head's length.
const HEAD_HALF_WIDTH: f32 = 0.4;
/// Of an arrow's length. A short one has a smaller head.
const LONGEST_HEAD: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Arrows {
    /// In pixels.
    pub spacing: f32,
    /// That of an arrow which is as long as the spacing.
    pub key_speed: f64,
}

impl Arrows {
    pub fn new(figure: &Figure, key_speed: f64) -> Arrows {
        let [width, height] = figure.plot.size;
        let widest = width.min(height) as f32 / FEWEST_ARROWS;
        Arrows { spacing: (SPACING_IN_EMS * figure.em).min(widest).max(LEAST_SPACING), key_speed }
    }

    /// `velocities` has one for each pixel, with y downwards. Each arrow has its middle where it was read.
    pub fn draw(self, plot: &mut Drawing, velocities: &Array2<Pixel>, tint: Tint) {
        for y in self.places_along(velocities.nrows()) {
            for x in self.places_along(velocities.ncols()) {
                let span = velocities[[y as usize, x as usize]].map(|part| part * self.spacing / self.key_speed as f32);
                self.draw_one(plot, moved([x, y], span, -0.5), span, tint);
            }
        }
    }

    /// Centred on a side of so many `pixels`.
    fn places_along(self, pixels: usize) -> impl Iterator<Item = f32> {
        let count = (pixels as f32 / self.spacing).floor().max(1.0);
        let first = (pixels as f32 - (count - 1.0) * self.spacing) / 2.0;
        (0..count as usize).map(move |index| first + index as f32 * self.spacing)
    }

    pub fn draw_one(self, drawing: &mut Drawing, tail: Pixel, span: Pixel, tint: Tint) {
        let length = span[0].hypot(span[1]);
        if !(SHORTEST..f32::INFINITY).contains(&length) {
            return;
        }
        let [x, y] = span.map(|part| part / length);
        let head = (HEAD_LENGTH * self.spacing).min(LONGEST_HEAD * length);
        let tip = moved(tail, span, 1.0);
        let neck = moved(tip, [x, y], -head);
        drawing.stroke(Outline::Open(vec![tail, neck]), Pen::new(tint, SHAFT_WIDTH * self.spacing));
        let barbs = [[-y, x], [y, -x]].map(|sideways| moved(neck, sideways, HEAD_HALF_WIDTH * head));
        drawing.fill(Outline::polygon(vec![tip, barbs[0], barbs[1]]), tint);
    }
}

//! Draws the frames of one picture.

use image::RgbImage;
use ndarray::{Array2, Zip};

use super::canvas::{Canvas, INK, PAPER};
use super::range::AutoRange;
use super::resample::Resampler;
use super::scalar::{Bleed, scalar};
use super::streamlines::{self, Directions};
use super::{SOLID, bodies};
use crate::fields::FieldSet;
use crate::geometry::Boundaries;
use crate::grid::Grid;
use crate::physics::quantities::{Datum, UX, UY};
use crate::picture::Figure;
use crate::picture::{Colormap, PictureField, Style};
use crate::text::{rounded, significant};
use crate::units::Units;

const SHADES: usize = 255;

/// What pictures need to know of a case.
#[derive(Clone)]
pub struct Scene {
    pub name: String,
    pub grid: Grid,
    pub units: Units,
    /// Without them, bodies are drawn from their cells.
    pub boundaries: Option<Boundaries>,
    /// The reference length and velocity, and the largest speed that the case prescribes, in its units.
    pub length: f64,
    pub velocity: f64,
    pub prescribed_speed: f64,
    /// What an automatic range of pressure lies about.
    pub pressure_level: f64,
}

impl Scene {
    /// The size of `quantity` in a flow at `speed`.
    fn size_of(&self, quantity: PictureField, speed: f64) -> f64 {
        match quantity {
            PictureField::Speed | PictureField::Streamlines => speed,
            PictureField::Vorticity => speed / self.length,
            PictureField::Stored(stored) => (stored.usual_size)(self.units.density, speed),
        }
    }
}

pub struct Painter {
    style: Style,
    title: String,
    figure: Figure,
    /// The grid of the fields that are given, and their spacing in the case's units.
    blocks: Grid,
    spacing: f64,
    /// The least automatic range, and the range of a field of zeros.
    floor: f64,
    fallback: f64,
    /// What is taken from the pressure before it is drawn.
    level: f64,
    resampler: Resampler,
    bleed: Bleed,
    bodies: Canvas,
    axes: Option<Canvas>,
    shades: Vec<[u8; 4]>,
}

impl Painter {
    /// `solid` is averaged over the style's blocks, like the fields to come. A `film` starts with
    /// the range that the case leads one to expect, so that it need not grow while the flow starts.
    pub fn new(scene: &Scene, style: &Style, solid: &Array2<bool>, film: bool) -> Painter {
        let (figure, side) = (style.figure(scene.grid), style.block_side(scene.grid));
        let blocks = Grid { nx: solid.ncols(), ny: solid.nrows(), ..scene.grid };
        let resampler = Resampler::new(&figure, blocks, side);
        let outlined = scene
            .boundaries
            .as_ref()
            .filter(|_| !style.bare)
            .and_then(|boundaries| bodies::from_shapes(&figure, boundaries));
        let sharpness = (figure.plot.size[0] * side) as f32 / figure.view.size()[0] as f32;
        let shade = |index: usize| style.colours().colour(index as f64 / (SHADES - 1) as f64);
        let expected = scene.size_of(style.quantity, scene.prescribed_speed);
        let level = if matches!(style.quantity, PictureField::Stored(stored) if stored.datum == Datum::PressureLevel)
            && style.range.is_none()
        {
            scene.pressure_level
        } else {
            0.0
        };
        // Rounded, so that the title gives it exactly.
        let level = rounded(level, 7);
        let above = if level == 0.0 { String::new() } else { format!(" above {}", significant(level, 7)) };
        Painter {
            style: style.clone(),
            title: format!("{}: {}{above}", scene.name, style.quantity),
            level,
            blocks,
            spacing: scene.units.dx * side as f64,
            // Even a still must not stretch rounding errors over the whole bar.
            floor: if film { expected } else { 1e-5 * expected },
            fallback: scene.size_of(style.quantity, scene.velocity),
            bleed: Bleed::new(solid, blocks),
            bodies: outlined.unwrap_or_else(|| bodies::from_cells(&figure, &resampler, solid, sharpness)),
            axes: (!style.bare).then(|| figure.axes(scene.units)),
            shades: (0..SHADES).map(shade).map(|[red, green, blue]| [red, green, blue, 255]).collect(),
            resampler,
            figure,
        }
    }

    /// The flow and the bodies, and the range of their colours.
    fn plot(&mut self, fields: &FieldSet, range: &mut AutoRange) -> (Canvas, [f64; 2]) {
        let quantity = self.style.quantity;
        let mut values = match quantity {
            PictureField::Stored(stored) if self.level != 0.0 => {
                fields[stored].mapv(|value| (value - self.level) as f32)
            }
            _ => scalar(quantity, fields, self.blocks, self.spacing),
        };
        let [low, high] =
            self.style.range.unwrap_or_else(|| range.next(quantity, &values, &fields.solid, self.floor, self.fallback));
        self.bleed.apply(&mut values);
        let (mut plot, scale) = (Canvas::clear(self.figure.plot.size), ((SHADES - 1) as f64 / (high - low)) as f32);
        for (pixel, value) in plot.pixels().iter_mut().zip(&self.resampler.apply(&values)) {
            *pixel = self.shades[(((value - low as f32) * scale + 0.5) as usize).min(SHADES - 1)];
        }
        if quantity == PictureField::Streamlines {
            let is_pale =
                matches!(self.style.colours(), Colormap::Greys | Colormap::RdBu | Colormap::PuOr | Colormap::BrBg);
            let spacing = (0.8 * self.figure.em)
                .min(self.figure.plot.size[0].min(self.figure.plot.size[1]) as f32 / 20.0)
                .max(5.0);
            let directions = self.directions(fields);
            streamlines::draw(&mut plot, &directions, spacing, if is_pale { INK } else { PAPER });
        }
        plot.overlay(&self.bodies, [0; 2]);
        (plot, [low, high])
    }

    fn directions(&mut self, fields: &FieldSet) -> Directions {
        let [ux, uy] = [UX, UY]
            .map(PictureField::Stored)
            .map(|part| self.resampler.apply(&scalar(part, fields, self.blocks, self.spacing)));
        let [across, up] = [0, 1].map(|axis| self.figure.plot.size[axis] as f32 / self.figure.view.size()[axis] as f32);
        let (width, cover) = (self.bodies.width(), self.bodies.pixels());
        Directions(Zip::indexed(&ux).and(&uy).map_collect(|(y, x), ux, uy| {
            if cover[y * width + x][3] > 127 { [0.0; 2] } else { [ux * across, -uy * up] }
        }))
    }

    /// The flow alone, at the size that it has in a frame.
    pub fn thumbnail(&mut self, fields: &FieldSet, range: &mut AutoRange) -> RgbImage {
        self.plot(fields, range).0.into_image()
    }

    pub fn frame(&mut self, fields: &FieldSet, time: f64, range: &mut AutoRange) -> RgbImage {
        let (plot, range) = self.plot(fields, range);
        let Some(mut canvas) = self.axes.clone() else { return plot.into_image() };
        canvas.overlay(&plot, self.figure.plot.corner);
        self.figure.heading(&mut canvas, &self.title, &format!("t = {}", significant(time, 6)));
        let coloured =
            if self.style.quantity == PictureField::Streamlines { PictureField::Speed } else { self.style.quantity };
        self.figure.colour_bar(&mut canvas, self.style.colours(), range, &coloured.to_string());
        canvas.into_image()
    }
}

impl Style {
    /// 256 colours that cover a frame: the colour map, then greys for text and bodies.
    pub fn palette(&self) -> Vec<[u8; 3]> {
        let blend = |from: [u8; 3], to: [u8; 3], part: f64| {
            [0, 1, 2].map(|k| (f64::from(from[k]) + part * (f64::from(to[k]) - f64::from(from[k]))) as u8)
        };
        let map = |at: f64| self.colours().colour(at);
        let greys = (0..24).map(|k| blend(INK, PAPER, f64::from(k) / 23.0));
        // Streamlines and outlines blend with the map.
        let edges = (0..40).map(|k| {
            blend(
                map(f64::from(k / 4) / 9.0),
                if self.quantity == PictureField::Streamlines { PAPER } else { INK },
                f64::from(k % 4 + 1) / 5.0,
            )
        });
        (0..191).map(|k| map(f64::from(k) / 190.0)).chain(greys).chain(edges).chain([SOLID]).collect()
    }
}

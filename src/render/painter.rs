//! Draws the frames of one picture.

use image::RgbImage;
use ndarray::{Array2, Zip};

use super::axes::{draw_axes, draw_colour_bar, draw_heading};
use super::bodies;
use super::canvas::Canvas;
use super::colours::{INK, OPAQUE, PAPER, opaque};
use super::margin::SolidMargin;
use super::palette::evenly_spaced;
use super::range::{AutoRange, RangeHints};
use super::resample::Resampler;
use super::scalar::{narrowed, speed, vorticity};
use super::scene::Scene;
use super::streamlines::{self, Directions};
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::physics::quantities::{Column, Datum};
use crate::picture::{Figure, PictureField, Style};
use crate::text::{rounded, significant};

/// The colours that a colour map is divided into. The number is odd, so that zero has one of its own.
const SHADES: usize = 255;
/// A still's range is at least this share of the expected one, so that rounding errors do not fill the bar.
const LEAST_SHARE_OF_EXPECTED: f64 = 1e-5;
/// A pressure level is rounded to so many digits, so that the title gives exactly what was taken away.
const LEVEL_DIGITS: usize = 7;
/// Enough to tell the frames of a long film apart.
const TIME_DIGITS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureKind {
    /// One frame, whose automatic range fits the flow.
    Still,
    /// Many frames. The automatic range is never under the one that the case leads one to expect, so that it
    /// need not grow while the flow starts.
    Film,
}

pub struct Painter {
    style: Style,
    title: String,
    figure: Figure,
    /// The grid of the fields that are given.
    blocks: Grid,
    /// The side of a block, in the case's units.
    spacing: f64,
    range_hints: RangeHints,
    /// What is taken from a stored field before it is drawn.
    level: f64,
    resampler: Resampler,
    margin: SolidMargin,
    bodies: Canvas,
    /// `None` for a bare picture.
    axes: Option<Canvas>,
    shades: Vec<[u8; 4]>,
}

/// The flow and the bodies, without anything around them.
struct PaintedPlot {
    canvas: Canvas,
    /// The values at the two ends of the colour map.
    range: [f64; 2],
}

impl Painter {
    /// `solid` is averaged over the style's blocks, like the fields to come.
    pub fn new(scene: &Scene, style: &Style, solid: &Array2<bool>, kind: PictureKind) -> Painter {
        let figure = style.figure(scene.grid);
        let block_side = style.block_side(scene.grid);
        let blocks = Grid { nx: solid.ncols(), ny: solid.nrows(), ..scene.grid };
        let resampler = Resampler::new(&figure, blocks, block_side);
        let outlined_bodies = match &scene.boundaries {
            Some(boundaries) if !style.bare => bodies::from_shapes(&figure, boundaries),
            _ => None,
        };
        let level = level(scene, style);
        Painter {
            style: style.clone(),
            title: title(scene, style.quantity, level),
            figure,
            blocks,
            spacing: scene.units.dx * block_side as f64,
            range_hints: range_hints(scene, style.quantity, kind),
            level,
            margin: SolidMargin::new(solid, blocks),
            bodies: outlined_bodies.unwrap_or_else(|| bodies::from_cells(&figure, &resampler, solid, block_side)),
            axes: (!style.bare).then(|| draw_axes(&figure, scene.units)),
            shades: evenly_spaced(SHADES).map(|at| opaque(style.colours().colour(at))).collect(),
            resampler,
        }
    }

    pub fn frame(&self, fields: &FieldSet, time: f64, auto_range: &mut AutoRange) -> RgbImage {
        let plot = self.plot(fields, auto_range);
        let Some(mut canvas) = self.axes.clone() else { return plot.canvas.into_image() };
        canvas.overlay(&plot.canvas, self.figure.plot.corner);
        draw_heading(&mut canvas, &self.figure, &self.title, &format!("t = {}", significant(time, TIME_DIGITS)));
        let bar_name = self.style.quantity.coloured_by().to_string();
        draw_colour_bar(&mut canvas, &self.figure, self.style.colours(), plot.range, &bar_name);
        canvas.into_image()
    }

    /// The flow alone, at the size that it has in a frame.
    pub fn thumbnail(&self, fields: &FieldSet, auto_range: &mut AutoRange) -> RgbImage {
        self.plot(fields, auto_range).canvas.into_image()
    }

    fn plot(&self, fields: &FieldSet, auto_range: &mut AutoRange) -> PaintedPlot {
        let field = self.style.quantity;
        let mut values = self.values(fields);
        let range = match self.style.range {
            Some(range) => range,
            None => auto_range.next(field, &values, &fields.solid, self.range_hints),
        };
        self.margin.fill(&mut values);
        let mut canvas = if was_never_stored(field, &values) {
            Canvas::filled(self.figure.plot.size, PAPER)
        } else {
            self.shaded(&values, range)
        };
        if field == PictureField::Streamlines {
            let colour = if self.style.colours().is_pale() { INK } else { PAPER };
            streamlines::draw(&mut canvas, &self.figure, &self.directions(fields), colour);
        }
        canvas.overlay(&self.bodies, [0; 2]);
        PaintedPlot { canvas, range }
    }

    /// The number that each block is coloured by.
    fn values(&self, fields: &FieldSet) -> Array2<f32> {
        match self.style.quantity {
            PictureField::Stored(quantity) => fields[quantity].mapv(|value| (value - self.level) as f32),
            PictureField::Speed | PictureField::Streamlines => speed(fields),
            PictureField::Vorticity => vorticity(fields, self.blocks, self.spacing),
        }
    }

    /// A value beyond the range gets the colour of the nearer end.
    fn shaded(&self, values: &Array2<f32>, [low, high]: [f64; 2]) -> Canvas {
        let shades_per_unit = ((SHADES - 1) as f64 / (high - low)) as f32;
        let mut canvas = Canvas::transparent(self.figure.plot.size);
        for (pixel, value) in canvas.pixels_mut().iter_mut().zip(&self.resampler.apply(values)) {
            let nearest = ((value - low as f32) * shades_per_unit + 0.5) as usize;
            *pixel = self.shades[nearest.min(SHADES - 1)];
        }
        canvas
    }

    fn directions(&self, fields: &FieldSet) -> Directions {
        let [ux, uy] = fields.velocity().map(|component| self.resampler.apply(&narrowed(component)));
        // The two differ where a tall domain has been squeezed.
        let pixels_per_cell = |axis: usize| self.figure.plot.size[axis] as f32 / self.figure.view.size()[axis] as f32;
        let scale_x = pixels_per_cell(0);
        let scale_y = pixels_per_cell(1);
        let width = self.bodies.width();
        let body_pixels = self.bodies.pixels();
        Directions::new(Zip::indexed(&ux).and(&uy).map_collect(|(y, x), ux, uy| {
            let [.., body_alpha] = body_pixels[y * width + x];
            if body_alpha > OPAQUE / 2 { [0.0; 2] } else { [ux * scale_x, -uy * scale_y] }
        }))
    }
}

/// Whether `values` are from a snapshot that a release without this field wrote. Its plot stays blank.
fn was_never_stored(field: PictureField, values: &Array2<f32>) -> bool {
    let PictureField::Stored(quantity) = field else { return false };
    quantity.column != Column::Always && values.iter().any(|value| value.is_nan())
}

/// The value in the middle of an automatic range. A range that the user gives is of the values as they are.
fn level(scene: &Scene, style: &Style) -> f64 {
    match style.quantity {
        PictureField::Stored(quantity) if style.range.is_none() => match quantity.datum {
            Datum::Zero => 0.0,
            Datum::PressureLevel => rounded(scene.pressure_level, LEVEL_DIGITS),
        },
        _ => 0.0,
    }
}

fn title(scene: &Scene, field: PictureField, level: f64) -> String {
    if level == 0.0 {
        format!("{}: {field}", scene.name)
    } else {
        format!("{}: {field} above {}", scene.name, significant(level, LEVEL_DIGITS))
    }
}

fn range_hints(scene: &Scene, field: PictureField, kind: PictureKind) -> RangeHints {
    let expected = scene.usual_size(field, scene.prescribed_speed);
    let floor = match kind {
        PictureKind::Still => LEAST_SHARE_OF_EXPECTED * expected,
        PictureKind::Film => expected,
    };
    RangeHints { floor, fallback: scene.usual_size(field, scene.velocity) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::quantities::{FieldQuantity, PRESSURE};
    use crate::units::Units;

    #[test]
    fn any_quantity_can_be_drawn_and_one_that_was_never_stored_stays_blank() {
        let dye = FieldQuantity { name: "dye", datum: Datum::Zero, column: Column::SinceLaterRelease, ..PRESSURE };
        let scene = Scene {
            name: "case".to_owned(),
            grid: Grid { nx: 4, ny: 4, periodic: [false; 2] },
            units: Units { dx: 1.0, dt: 1.0, density: 1.0, origin: [0.0; 2] },
            boundaries: None,
            length: 1.0,
            velocity: 1.0,
            prescribed_speed: 1.0,
            pressure_level: 0.0,
        };
        let style = Style { bare: true, ..Style::of(PictureField::Stored(dye)) };
        let mut fields = FieldSet::zeros(&[dye], 4, 4);
        let painter = Painter::new(&scene, &style, &fields.solid, PictureKind::Still);
        for (value, colour) in [(2.0, style.colours().colour(1.0)), (f64::NAN, PAPER)] {
            fields[dye].fill(value);
            let frame = painter.frame(&fields, 0.0, &mut AutoRange::default());
            assert!(frame.pixels().all(|pixel| pixel.0 == colour), "{value}");
        }
    }
}

//! Draws the frames of one picture.

use image::RgbImage;
use ndarray::{Array2, Zip};

use super::axes::{draw_axes, draw_colour_bar, draw_heading};
use super::bodies;
use super::canvas::Canvas;
use super::colours::{INK, OPAQUE, PAPER, opaque};
use super::drawing::Drawing;
use super::margin::SolidMargin;
use super::palette::evenly_spaced;
use super::range::{AutoRange, RangeHints};
use super::resample::Resampler;
use super::scene::Scene;
use super::streamlines::{self, Directions};
use super::subject::{LEVEL_DIGITS, Subject, grid_of_blocks, level};
use crate::physics::quantities::{Column, SCALAR, Sign};
use crate::picture::{Figure, PictureField, Style};
use crate::text::significant;

/// The colours that a colour map is divided into. The number is odd, so that zero has one of its own.
const SHADES: usize = 255;
/// A still's range is at least this share of the expected one, so that rounding errors do not fill the bar.
const LEAST_SHARE_OF_EXPECTED: f64 = 1e-5;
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
    bar_name: String,
    /// Of a field whose zero means nothing: the range that the case leads one to expect.
    given_span: Option<[f64; 2]>,
    figure: Figure,
    range_hints: RangeHints,
    resampler: Resampler,
    margin: SolidMargin,
    bodies: Canvas,
    /// `None` for a bare picture.
    axes: Option<Canvas>,
    /// One for each value of a byte. The last is the top shade again.
    shades: [[u8; 4]; SHADES + 1],
}

impl Painter {
    /// `first` is the subject of any of its frames, since all have the same solids.
    pub fn new(scene: &Scene, style: &Style, first: &Subject, kind: PictureKind) -> Painter {
        let solid = &first.solid;
        let figure = style.figure(scene.grid);
        let block_side = style.block_side(scene.grid);
        let blocks = grid_of_blocks(scene, solid);
        let resampler = Resampler::new(&figure, blocks, block_side);
        let outlined_bodies = match &scene.boundaries {
            Some(boundaries) if !style.bare => bodies::from_shapes(&figure, boundaries, style.quantity),
            _ => None,
        };
        let shades: Vec<[u8; 4]> = evenly_spaced(SHADES).map(|at| opaque(style.colours().colour(at))).collect();
        Painter {
            style: style.clone(),
            title: title(scene, style.quantity, level(scene, style)),
            bar_name: scene.name_of(style.quantity.coloured_by()),
            given_span: scene.scalar_values.filter(|_| style.quantity == PictureField::Stored(SCALAR)),
            figure,
            range_hints: range_hints(scene, style.quantity, kind),
            margin: SolidMargin::new(solid, blocks),
            bodies: outlined_bodies
                .unwrap_or_else(|| bodies::from_cells(&figure, &resampler, solid, block_side))
                .to_canvas(),
            axes: (!style.bare).then(|| draw_axes(&figure, scene.units).to_canvas()),
            shades: std::array::from_fn(|index| shades[index.min(SHADES - 1)]),
            resampler,
        }
    }

    /// The values at the two ends of the colour map. An automatic range needs the frames in their order.
    pub fn range(&self, subject: &Subject, auto_range: &mut AutoRange) -> [f64; 2] {
        match self.style.range {
            Some(range) => range,
            None if self.style.quantity.sign() == Sign::Immaterial => {
                auto_range.next_span(subject.typical_span, self.given_span)
            }
            None => auto_range.next(self.style.quantity, subject.typical_size, self.range_hints),
        }
    }

    pub fn frame(&self, subject: Subject, time: f64, range: [f64; 2]) -> RgbImage {
        let plot = self.plot(subject, range);
        let Some(mut canvas) = self.axes.clone() else { return plot.into_image() };
        canvas.overlay(&plot, self.figure.plot.corner);
        let mut legend = Drawing::transparent(self.figure.size);
        draw_heading(&mut legend, &self.figure, &self.title, &format!("t = {}", significant(time, TIME_DIGITS)));

        draw_colour_bar(&mut legend, &self.figure, self.style.colours(), range, &self.bar_name);
        legend.draw_on(&mut canvas);
        canvas.into_image()
    }

    /// The flow alone, at the size that it has in a frame, and with a range of its own.
    pub fn thumbnail(&self, subject: Subject) -> RgbImage {
        let range = self.range(&subject, &mut AutoRange::default());
        self.plot(subject, range).into_image()
    }

    /// The flow and the bodies, without anything around them.
    fn plot(&self, subject: Subject, range: [f64; 2]) -> Canvas {
        let Subject { mut values, velocity, .. } = subject;
        self.margin.fill(&mut values);
        let mut canvas = if was_never_stored(self.style.quantity, &values) {
            Canvas::filled(self.figure.plot.size, PAPER)
        } else {
            self.shaded(&values, range)
        };
        if let Some(velocity) = velocity {
            let colour = if self.style.colours().is_pale() { INK } else { PAPER };
            let mut lines = Drawing::transparent(self.figure.plot.size);
            streamlines::draw(&mut lines, &self.figure, &self.directions(velocity), colour);
            lines.draw_on(&mut canvas);
        }
        canvas.overlay(&self.bodies, [0; 2]);
        canvas
    }

    /// A value beyond the range gets the colour of the nearer end.
    fn shaded(&self, values: &Array2<f32>, [low, high]: [f64; 2]) -> Canvas {
        let shades_per_unit = ((SHADES - 1) as f64 / (high - low)) as f32;
        let low = low as f32;
        let mut canvas = Canvas::transparent(self.figure.plot.size);
        self.resampler.apply_into(values, canvas.pixels_mut(), |value| {
            let nearest = ((value - low) * shades_per_unit + 0.5) as u8;
            self.shades[usize::from(nearest)]
        });
        canvas
    }

    fn directions(&self, velocity: [Array2<f32>; 2]) -> Directions {
        let [ux, uy] = velocity.map(|component| self.resampler.apply(&component));
        // The two differ where a tall domain has been squeezed.
        let pixels_per_cell = |axis: usize| self.figure.plot.size[axis] as f32 / self.figure.view.size()[axis] as f32;
        let scale_x = pixels_per_cell(0);
        let scale_y = pixels_per_cell(1);
        let width = self.bodies.width();
        let body_pixels = self.bodies.pixels();
        Directions::new(Zip::indexed(&ux).and(&uy).par_map_collect(|(y, x), ux, uy| {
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

fn title(scene: &Scene, field: PictureField, level: f64) -> String {
    let field = scene.name_of(field);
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
    use crate::fields::FieldSet;
    use crate::grid::Grid;
    use crate::physics::quantities::{Datum, FieldQuantity, PRESSURE};
    use crate::units::Units;

    #[test]
    fn any_quantity_can_be_drawn_and_one_that_was_never_stored_stays_blank() {
        let dye = FieldQuantity { name: "dye", datum: Datum::Zero, column: Column::SinceLaterRelease, ..PRESSURE };
        let scene = Scene {
            name: "case".to_owned(),
            grid: Grid { nx: 4, ny: 4, periodic: [false; 2] },
            units: Units::LATTICE,
            boundaries: None,
            length: 1.0,
            velocity: 1.0,
            prescribed_speed: 1.0,
            pressure_level: 0.0,
            scalar_label: String::new(),
            scalar_values: None,
        };
        let style = Style { bare: true, ..Style::of(PictureField::Stored(dye)) };
        let mut fields = FieldSet::zeros(&[dye], 4, 4);
        for (value, colour) in [(2.0, style.colours().colour(1.0)), (f64::NAN, PAPER)] {
            fields[dye].fill(value);
            let subject = Subject::new(&scene, &style, fields.clone());
            let frame = Painter::new(&scene, &style, &subject, PictureKind::Still).thumbnail(subject);
            assert!(frame.pixels().all(|pixel| pixel.0 == colour), "{value}");
        }
    }
}

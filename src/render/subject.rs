//! What one frame shows of the flow. It depends on no other frame, so many can be worked out at once.

use ndarray::Array2;

use super::cutout::{SolidEdge, cut_out};
use super::range::{typical_size, typical_span};
use super::sampling::Sampling;
use super::scalar::{narrowed, speed, stream_function, vorticity};
use super::scene::Scene;
use crate::fields::FieldSet;
use crate::motion::Pose;
use crate::physics::quantities::{Datum, SCALAR, Sign};
use crate::picture::{Overlay, PictureField, Style};
use crate::text::rounded;

/// A pressure level is rounded to so many digits, so that the title gives exactly what was taken away.
pub const LEVEL_DIGITS: usize = 7;

/// Its arrays have an entry for each cell of its `Sampling`.
pub struct Subject {
    /// The number that each block is coloured by.
    pub(super) values: Array2<f32>,
    pub(super) solid: Array2<bool>,
    /// Only for streamlines and arrows.
    pub(super) velocity: Option<[Array2<f32>; 2]>,
    /// Of the values. It is zero where the style has a range of its own, and so needs none.
    pub(super) typical_size: f64,
    /// In its place, for a field whose zero means nothing: the range that holds nearly all of the values.
    pub(super) typical_span: Option<[f64; 2]>,
    /// It is zero without arrows.
    pub(super) typical_speed: f64,
}

impl Subject {
    /// `grids` has the fields of each block of a refined flow, or else one set that is averaged as the style says.
    /// `poses` are those of the bodies that move.
    pub fn new(scene: &Scene, style: &Style, poses: &[Pose], mut grids: Vec<FieldSet>) -> Subject {
        let sampling = Sampling::new(scene, &scene.followed(style, poses));
        let fields = match &scene.nest {
            Some(nest) => {
                let edge = if scene.at(poses).outlines(style).is_some() { SolidEdge::Hidden } else { SolidEdge::Shown };
                cut_out(nest, &grids, sampling, edge)
            }
            None => grids.remove(0),
        };
        let mut subject = Subject::of_fields(scene, style, sampling, &fields);
        subject.measure(style);
        subject
    }

    /// It has not been measured.
    pub(super) fn of_fields(scene: &Scene, style: &Style, sampling: Sampling, fields: &FieldSet) -> Subject {
        let field = style.quantity;
        let spacing = scene.units.dx * sampling.side;
        let values = match field {
            PictureField::Stored(quantity) => {
                let level = level(scene, style);
                fields[quantity].mapv(|value| (value - level) as f32)
            }
            PictureField::Speed | PictureField::Streamlines => speed(fields),
            PictureField::Vorticity => vorticity(fields, sampling.grid, spacing),
            PictureField::StreamFunction => stream_function(fields, spacing),
        };
        let has_arrows = style.overlay == Overlay::Arrows;
        let velocity = (has_arrows || style.has_streamlines()).then(|| fields.velocity().map(narrowed));
        let typical_speed =
            if has_arrows { typical_size(PictureField::Speed, &speed(fields), &fields.solid) } else { 0.0 };
        let solid =
            if field == PictureField::Stored(SCALAR) { fields.without_value(SCALAR) } else { fields.solid.clone() };
        Subject { typical_size: 0.0, typical_span: None, typical_speed, velocity, solid, values }
    }

    /// Finds what an automatic range needs.
    pub(super) fn measure(&mut self, style: &Style) {
        let field = style.quantity;
        match style.range {
            Some(_) => {}
            None if field.sign() == Sign::Immaterial => {
                self.typical_span = typical_span(field, &self.values, &self.solid)
            }
            None => self.typical_size = typical_size(field, &self.values, &self.solid),
        }
    }
}

/// What is taken from a stored field before it is drawn: the value in the middle of an automatic range. A range that
/// the user gives is of the values as they are.
pub fn level(scene: &Scene, style: &Style) -> f64 {
    match style.quantity {
        PictureField::Stored(quantity) if style.range.is_none() => match quantity.datum {
            Datum::Zero | Datum::ScalarZero => 0.0,
            Datum::PressureLevel => rounded(scene.pressure_level, LEVEL_DIGITS),
        },
        _ => 0.0,
    }
}

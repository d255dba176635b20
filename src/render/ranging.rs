//! The colour scale of each frame of a picture.

use super::colour_scale::ColourScale;
use super::range::{AutoRange, RangeHints};
use super::scene::Scene;
use super::subject::Subject;
use crate::physics::quantities::{SCALAR, Sign};
use crate::picture::{PictureField, Style};

/// A still's range is at least this share of the expected one, so that rounding errors do not fill the bar.
const LEAST_SHARE_OF_EXPECTED: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureKind {
    /// One frame, whose automatic range fits the flow.
    Still,
    /// Many frames. The automatic range is never under the one that the case leads one to expect, so that it
    /// need not grow while the flow starts.
    Film,
}

/// What the case leads one to expect of a field.
pub struct Ranging {
    hints: RangeHints,
    /// For a field whose zero means nothing.
    given_span: Option<[f64; 2]>,
}

impl Ranging {
    pub fn new(scene: &Scene, field: PictureField, kind: PictureKind) -> Ranging {
        let expected = scene.usual_size(field, scene.prescribed_speed);
        let floor = match kind {
            PictureKind::Still => LEAST_SHARE_OF_EXPECTED * expected,
            PictureKind::Film => expected,
        };
        Ranging {
            hints: RangeHints { floor, fallback: scene.usual_size(field, scene.velocity) },
            given_span: scene.scalar_values.filter(|_| field == PictureField::Stored(SCALAR)),
        }
    }

    /// An automatic range needs the frames in their order.
    pub fn scale(&self, style: &Style, subject: &Subject, auto_range: &mut AutoRange) -> ColourScale {
        let range = match style.range {
            Some(range) => return ColourScale::given(style.spacing, range),
            None if style.quantity.sign() == Sign::Immaterial => {
                auto_range.next_span(subject.typical_span, self.given_span)
            }
            None => auto_range.next(style.quantity, subject.typical_size, self.hints),
        };
        ColourScale::automatic(style.spacing, range)
    }
}

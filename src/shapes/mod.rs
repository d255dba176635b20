//! Reads the files that bodies come in.

pub mod airfoil;
mod coordinates;
pub mod mask;
pub mod polygon;
pub mod region;
pub mod svg;

pub use mask::Tone;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::geometry::shape::Bounds;
use crate::grid::Point;
use crate::warning::{Code, Warning};

/// Of one polygon, airfoil or drawing.
pub const MAX_POINTS: usize = 150_000;
/// Of a file of coordinates or a drawing.
pub const MAX_TEXT_BYTES: u64 = 8 << 20;

/// How a picture or a page is laid over its rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fit {
    Stretch,
    Contain,
}

impl Fit {
    /// Where something with the proportions of `size` lies in `frame`.
    pub fn place(self, size: Point, frame: Bounds) -> Bounds {
        if self == Fit::Stretch {
            return frame;
        }
        let room = frame.size();
        let scales = [0, 1].map(|axis| room[axis] / size[axis]);
        let spare_axis = usize::from(scales[1] > scales[0]);
        let margin = room[spare_axis] * (1.0 - scales[1 - spare_axis] / scales[spare_axis]) / 2.0;
        let mut placed = frame;
        placed.min[spare_axis] += margin;
        placed.max[spare_axis] -= margin;
        placed
    }
}

/// What was read from a file, and each reason why it may not be what the file's author meant.
#[derive(Debug)]
pub struct Read<T> {
    pub shape: T,
    pub doubts: Vec<Warning>,
}

pub fn doubt(finding: impl Into<String>, fix: impl Into<String>) -> Warning {
    Warning::new(Code::ShapeFile, finding, fix)
}

/// How light a colour looks, on the scale of its channels.
fn brightness([red, green, blue]: [f32; 3]) -> f32 {
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

//! How a picture or a page is laid over its rectangle.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::geometry::shape::Bounds;
use crate::grid::Point;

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
        match self {
            Fit::Stretch => frame,
            Fit::Contain => centred(size, frame),
        }
    }
}

/// The largest rectangle with the proportions of `size` that fits in `frame`, in its middle.
fn centred(size: Point, frame: Bounds) -> Bounds {
    let frame_size = frame.size();
    let scales = [frame_size[0] / size[0], frame_size[1] / size[1]];
    let spare_axis = if scales[1] > scales[0] { 1 } else { 0 };
    let filled_share = scales[1 - spare_axis] / scales[spare_axis];
    let margin = frame_size[spare_axis] * (1.0 - filled_share) / 2.0;
    let mut placed = frame;
    placed.min[spare_axis] += margin;
    placed.max[spare_axis] -= margin;
    placed
}

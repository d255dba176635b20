//! The place at which a swirl would break a flow's symmetry.

use crate::grid::Point;

/// In its own widths: a body in a stream this wide hardly feels where in it it is.
const WIDE_STREAM: f64 = 10.0;
/// In cells. Two lines that are nearer than this are the same to the grid.
pub const SAME_LINE: f64 = 0.5;

/// Where a stream parts from a body or a nozzle, on their common axis. All is in cells.
#[derive(Clone, Copy)]
pub struct Wake {
    pub start: Point,
    /// The stream's direction, of length 1.
    pub heading: Point,
    pub width: f64,
    /// That of the whole stream.
    pub breadth: f64,
    /// What is left of the breadth beside the body, or in the nozzle.
    pub gap: f64,
    /// Whether the sides leave the flow its symmetry, or nearly.
    pub is_symmetric: bool,
}

impl Wake {
    pub fn is_far_from_sides(self) -> bool {
        self.breadth > WIDE_STREAM * self.width
    }

    /// `None` for one that is too narrow for the grid to have it.
    pub fn if_resolved(self) -> Option<Wake> {
        if self.width >= 1.0 { Some(self) } else { None }
    }
}

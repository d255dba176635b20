//! The sites around a point.

use crate::grid::{Grid, Point};

/// In cells: two distances that differ by less are the same, so that rounding prefers no direction.
pub const TIE: f64 = 1e-9;

#[derive(Clone, Copy)]
pub struct NearSite {
    pub site: [usize; 2],
    /// From the point to the site's centre, without wrapping at a periodic side.
    pub offset: Point,
}

impl NearSite {
    /// The site that is `step` cells from the one below and left of `point`, unless it is beyond a side.
    pub fn at(grid: Grid, point: Point, step: [i64; 2]) -> Option<NearSite> {
        let unwrapped = [0, 1].map(|axis| (point[axis] - 0.5).floor() as i64 + step[axis]);
        let site = [grid.resolve(0, unwrapped[0])?, grid.resolve(1, unwrapped[1])?];
        let offset = [0, 1].map(|axis| unwrapped[axis] as f64 + 0.5 - point[axis]);
        Some(NearSite { site, offset })
    }

    pub fn distance(&self) -> f64 {
        self.offset[0].hypot(self.offset[1])
    }
}

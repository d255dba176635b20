//! The four families of parallel lines on which all links lie: rows, columns and the two kinds of diagonal.
//!
//! Coordinates here have the sites at whole numbers.

use std::ops::RangeInclusive;

use super::shape::cross;
use super::window::{SignedSite, Window};
use crate::grid::Point;
use crate::lattice::C;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineFamily {
    /// The lattice direction that runs along the lines, towards a higher coordinate on the running axis.
    pub direction: usize,
}

impl LineFamily {
    pub const ROWS: LineFamily = LineFamily { direction: 1 };
    pub const ALL: [LineFamily; 4] =
        [LineFamily::ROWS, LineFamily { direction: 3 }, LineFamily { direction: 5 }, LineFamily { direction: 7 }];

    /// One link along the lines.
    pub fn step(self) -> Point {
        C[self.direction].map(f64::from)
    }

    /// The number of the line through `point`. It is whole for the lines that hold links, and grows to their left.
    pub fn line_through(self, point: Point) -> f64 {
        cross(self.step(), point)
    }

    /// The axis whose coordinate measures the way along a line: y for the columns, and x for all others.
    pub fn running_axis(self) -> usize {
        usize::from(C[self.direction][0] == 0)
    }

    /// The site of `line` whose coordinate on the running axis is `along`.
    pub fn site(self, line: i64, along: i64) -> SignedSite {
        match C[self.direction] {
            [0, _] => [-line, along],
            [_, slope] => [along, line + i64::from(slope) * along],
        }
    }

    /// The lines that pass through a site of `window`.
    pub fn lines_in(self, window: Window) -> RangeInclusive<i64> {
        let [a, b, c, d] = window.corners().map(|corner| self.line_through(corner.map(|index| index as f64)) as i64);
        a.min(b).min(c).min(d)..=a.max(b).max(c).max(d)
    }
}

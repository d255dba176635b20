//! Upright rectangles.

use super::plane::{minus, plus};
use crate::grid::Point;

/// An upright rectangle, its edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The smallest that holds all the `points`. Without any, it overlaps nothing.
    pub fn of(points: impl IntoIterator<Item = Point>) -> Bounds {
        let mut bounds = Bounds { min: [f64::INFINITY; 2], max: [f64::NEG_INFINITY; 2] };
        for [x, y] in points {
            bounds.min = [bounds.min[0].min(x), bounds.min[1].min(y)];
            bounds.max = [bounds.max[0].max(x), bounds.max[1].max(y)];
        }
        bounds
    }

    /// The smallest that holds them all.
    pub fn union(all: impl IntoIterator<Item = Bounds>) -> Bounds {
        Bounds::of(all.into_iter().flat_map(|bounds| [bounds.min, bounds.max]))
    }

    /// With `margin` more on every side.
    pub fn grown(self, margin: f64) -> Bounds {
        Bounds { min: self.min.map(|low| low - margin), max: self.max.map(|high| high + margin) }
    }

    /// The width and the height.
    pub fn size(self) -> Point {
        minus(self.max, self.min)
    }

    pub fn middle(self) -> Point {
        plus(self.min, self.max).map(|sum| sum / 2.0)
    }

    /// Rectangles that only touch overlap too.
    pub fn overlaps(self, other: Bounds) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub fn contains(self, other: Bounds) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }

    pub fn shifted(self, by: Point) -> Bounds {
        Bounds { min: plus(self.min, by), max: plus(self.max, by) }
    }
}

//! Where a rigid body is.

use serde::{Deserialize, Serialize};

use crate::geometry::shape::{minus, plus};
use crate::grid::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// It goes on counting across a periodic side.
    pub pivot: Point,
    /// In radians, anticlockwise from how the shape was given.
    pub angle: f64,
}

/// A pose, ready to carry points between the body's own axes and the domain's.
#[derive(Clone, Copy, Debug)]
pub struct Axes {
    pub pivot: Point,
    cos: f64,
    sin: f64,
}

impl Pose {
    pub fn axes(self) -> Axes {
        let (sin, cos) = self.angle.sin_cos();
        Axes { pivot: self.pivot, cos, sin }
    }
}

impl Axes {
    /// A vector of the body's, as it points in the domain.
    #[inline]
    pub fn turned(self, [x, y]: Point) -> Point {
        [self.cos * x - self.sin * y, self.sin * x + self.cos * y]
    }

    #[inline]
    pub fn turned_back(self, [x, y]: Point) -> Point {
        [self.cos * x + self.sin * y, self.cos * y - self.sin * x]
    }

    pub fn to_domain(self, own: Point) -> Point {
        plus(self.pivot, self.turned(own))
    }

    #[inline]
    pub fn to_body(self, point: Point) -> Point {
        self.turned_back(minus(point, self.pivot))
    }
}

/// That of the point at the end of `arm`, on a body whose pivot and angle change at these `rates`.
#[inline]
pub fn velocity_at(rates: [f64; 3], arm: Point) -> Point {
    let [vx, vy, spin] = rates;
    [vx - spin * arm[1], vy + spin * arm[0]]
}

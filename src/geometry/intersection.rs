//! Where a straight line meets an edge or a circle.
//!
//! The line is `start + t way`, and each function gives t.

use super::shape::{cross, dot, minus};
use crate::grid::Point;

/// An edge of a ring.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The corner before `from`, which tells whether a line through `from` only grazes the ring.
    pub before: Point,
    pub from: Point,
    pub to: Point,
}

impl Edge {
    /// Where the line meets this edge, if it does. A corner on the line counts as lying to its right, so that a line
    /// which enters a ring through a corner meets only one of the two edges there.
    pub fn meet(&self, start: Point, way: Point) -> Option<f64> {
        let from = minus(self.from, start);
        let to = minus(self.to, start);
        let is_on_the_left = |end: Point| cross(way, end) > 0.0;
        let straddles = is_on_the_left(from) != is_on_the_left(to);
        straddles.then(|| cross(from, to) / cross(way, minus(to, from)))
    }
}

/// Where the line enters a circle about the origin, and where it leaves. A tangent does neither.
pub fn meet_circle(start: Point, way: Point, radius: f64) -> Option<[f64; 2]> {
    let nearest = -dot(start, way) / dot(way, way);
    let half_chord_squared = nearest * nearest - (dot(start, start) - radius * radius) / dot(way, way);
    (half_chord_squared > 0.0).then(|| {
        let half_chord = half_chord_squared.sqrt();
        [nearest - half_chord, nearest + half_chord]
    })
}

//! Arithmetic on points, vectors and rings in the plane.

use crate::grid::Point;

pub fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn scaled(vector: Point, factor: f64) -> Point {
    [vector[0] * factor, vector[1] * factor]
}

pub fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// Positive if `b` points to the left of `a`.
pub fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// From the nearest point of `edge` to `point`.
#[inline]
pub fn offset_from(edge: &[Point; 2], point: Point) -> Point {
    let span = minus(edge[1], edge[0]);
    let from_start = minus(point, edge[0]);
    let share = dot(from_start, span) / dot(span, span).max(f64::MIN_POSITIVE);
    minus(from_start, scaled(span, share.clamp(0.0, 1.0)))
}

/// The two ends of each of a ring's edges, the closing one included.
pub fn edges(ring: &[Point]) -> impl Iterator<Item = [Point; 2]> + '_ {
    let next_corners = ring.iter().cycle().skip(1);
    ring.iter().zip(next_corners).map(|(from, to)| [*from, *to])
}

/// The shoelace formula, which is positive for a ring that runs anticlockwise. It is taken about the first corner, so
/// that a ring far from the origin loses no digits.
pub fn signed_area(ring: &[Point]) -> f64 {
    edges(ring).map(|[from, to]| cross(minus(from, ring[0]), minus(to, ring[0])) / 2.0).sum()
}

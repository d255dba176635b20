//! Evenly spaced points along the outline of a shape.

use std::f64::consts::TAU;

use super::kinds::Shape;
use super::plane::{distance, edges, minus, plus, scaled};
use crate::grid::Point;

/// Even the smallest ring gets enough points to face every way.
const FEWEST_POINTS: usize = 8;
/// A shape far larger than any grid is sampled more coarsely, which bounds the memory.
const MOST_POINTS: usize = 1 << 19;
/// With a multiple of four, the points of a circle have the symmetries of the lattice.
const POINT_MULTIPLE: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct OutlinePoint {
    pub at: Point,
    /// The unit normal on the right of the outline. It points out of a circle and of an anticlockwise ring.
    pub normal: Point,
}

impl Shape {
    /// Points about `spacing` apart along the outline. A mask has none.
    pub fn points_on_outline(&self, spacing: f64) -> Vec<OutlinePoint> {
        match self {
            Shape::Circle { centre, radius } => points_on_circle(*centre, *radius, spacing),
            Shape::Outline(outline) => outline.rings.iter().flat_map(|ring| points_on_ring(ring, spacing)).collect(),
            Shape::Mask(_) => Vec::new(),
        }
    }
}

fn point_count(perimeter: f64, spacing: f64) -> usize {
    let wanted = (perimeter / spacing).ceil() as usize;
    wanted.clamp(FEWEST_POINTS, MOST_POINTS).next_multiple_of(POINT_MULTIPLE)
}

fn points_on_circle(centre: Point, radius: f64, spacing: f64) -> Vec<OutlinePoint> {
    let count = point_count(TAU * radius, spacing);
    let point = |index: usize| {
        let (sin, cos) = (TAU * index as f64 / count as f64).sin_cos();
        let normal = [cos, sin];
        OutlinePoint { at: plus(centre, scaled(normal, radius)), normal }
    };
    (0..count).map(point).collect()
}

/// The first point is half a step from the first corner, where the normal is not defined.
fn points_on_ring(ring: &[Point], spacing: f64) -> Vec<OutlinePoint> {
    let perimeter: f64 = edges(ring).map(|[from, to]| distance(from, to)).sum();
    let step = perimeter / point_count(perimeter, spacing) as f64;
    let mut points = Vec::new();
    // How far the next point is from the start of the current edge.
    let mut next = step / 2.0;
    for [from, to] in edges(ring) {
        let length = distance(from, to);
        if length > 0.0 {
            let tangent = minus(to, from).map(|component| component / length);
            while next < length {
                points.push(OutlinePoint { at: plus(from, scaled(tangent, next)), normal: [tangent[1], -tangent[0]] });
                next += step;
            }
            next -= length;
        }
    }
    points
}

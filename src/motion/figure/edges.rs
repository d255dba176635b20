//! Any shape as straight edges, and how lines and points relate to one edge.

use std::f64::consts::TAU;

use crate::geometry::shape::{Mask, Shape, cross, distance, edges, minus, offset_from, plus};
use crate::grid::Point;

/// In cells. A corner that is nearer than this to the line between its neighbours only costs time.
const FLATNESS: f64 = 0.01;
/// The most corners that one edge stands for, which keeps the search for them linear.
const MOST_SKIPPED: usize = 256;

/// From its first end to its second. The winding number is one higher on its left.
pub type Edge = [Point; 2];

/// Where a line passes an edge.
#[derive(Clone, Copy)]
pub struct Passing {
    /// In lengths of the line's direction, from its start.
    pub along: f64,
    /// What the winding number gains there.
    pub winding: i32,
}

/// A corner that lies on the line counts as lying to its right, so no line slips between two edges.
#[inline]
pub fn passing(edge: &Edge, start: Point, direction: Point) -> Option<Passing> {
    let from = minus(edge[0], start);
    let to = minus(edge[1], start);
    let from_side = cross(direction, from);
    let to_side = cross(direction, to);
    if (from_side > 0.0) == (to_side > 0.0) {
        return None;
    }
    Some(Passing { along: cross(from, to) / (to_side - from_side), winding: if from_side > 0.0 { 1 } else { -1 } })
}

pub fn edges_of(shape: &Shape) -> Vec<Edge> {
    match shape {
        Shape::Circle { centre, radius } => edges(&ring_on_circle(*centre, *radius)).collect(),
        Shape::Outline(outline) => {
            outline.rings.iter().flat_map(|ring| Vec::from_iter(edges(&thinned(ring)))).collect()
        }
        Shape::Mask(mask) => pixel_edges(mask),
    }
}

/// Its edges are about a cell long, or as long as keeps them flat.
fn ring_on_circle(centre: Point, radius: f64) -> Vec<Point> {
    const FEWEST_CORNERS: usize = 16;
    let edge_length = (8.0 * radius * FLATNESS).sqrt().max(1.0);
    let count = ((TAU * radius / edge_length) as usize).max(FEWEST_CORNERS);
    let corner = |index: usize| {
        let (sin, cos) = (TAU * index as f64 / count as f64).sin_cos();
        plus(centre, [radius * cos, radius * sin])
    };
    (0..count).map(corner).collect()
}

/// Without the corners that hardly bend it.
fn thinned(ring: &[Point]) -> Vec<Point> {
    let mut kept = Vec::new();
    let mut start = 0;
    while start < ring.len() {
        kept.push(ring[start]);
        let is_flat_to = |end: &usize| {
            let chord = [ring[start], ring[end % ring.len()]];
            ring[start + 1..*end].iter().all(|corner| distance(offset_from(&chord, *corner), [0.0; 2]) < FLATNESS)
        };
        let ends = start + 2..=ring.len().min(start + MOST_SKIPPED);
        start = ends.take_while(is_flat_to).last().unwrap_or(start + 1);
    }
    kept
}

/// Those between a solid pixel and any other, with the solid on their left.
fn pixel_edges(mask: &Mask) -> Vec<Edge> {
    let counts = mask.pixel_counts();
    let size = mask.bounds.size();
    let corner = |[x, y]: [usize; 2]| {
        plus(mask.bounds.min, [size[0] * x as f64 / counts[0] as f64, size[1] * y as f64 / counts[1] as f64])
    };
    let is_solid = |x: usize, y: usize| mask.solid.get([y, x]).is_some_and(|solid| *solid);
    let mut found = Vec::new();
    for ((y, x), _) in mask.solid.indexed_iter().filter(|(_, solid)| **solid) {
        let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        let neighbours = [[x, y.wrapping_sub(1)], [x + 1, y], [x, y + 1], [x.wrapping_sub(1), y]];
        for (side, [column, row]) in neighbours.into_iter().enumerate() {
            if !is_solid(column, row) {
                found.push([corner(corners[side]), corner(corners[(side + 1) % 4])]);
            }
        }
    }
    found
}

//! Joins the points of a body's surface into unbroken stretches, and finds where the shear along those changes sign.

use crate::geometry::shape::{distance, dot, minus, plus, scaled};
use crate::grid::Point;

/// In cells. Neighbours are about one apart, so a wider gap is where another body or a side covers the outline.
const WIDEST_GAP: f64 = 1.7;
/// The cosine of the angle between the normals of neighbours. They turn further only round a sharp tail, where the
/// flows along its two faces meet and neither separates.
const SHARPEST_TURN: f64 = -0.7;
/// The two faces of a thin plate take turns in the list of points.
const FACES: usize = 2;
/// A smaller coefficient of friction is rounding, and has no sign.
const LEAST_FRICTION: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct WallPoint {
    pub at: Point,
    /// Into the fluid.
    pub normal: Point,
    /// The coefficient of friction.
    pub cf: f64,
}

pub struct Stretch {
    /// Of its points, in order.
    pub indices: Vec<usize>,
    /// Whether its first point follows its last.
    pub is_closed: bool,
}

/// A place between two points, by their indices.
#[derive(Clone, Copy)]
pub struct Reversal {
    pub before: usize,
    pub after: usize,
    /// Of the way from the one to the other.
    pub share: f64,
}

impl Reversal {
    pub fn place(self, points: &[WallPoint]) -> Point {
        let start = points[self.before].at;
        plus(start, scaled(minus(points[self.after].at, start), self.share))
    }
}

/// `points` are in the order of their outlines, on cells of the side `dx`.
pub fn stretches(points: &[WallPoint], dx: f64) -> Vec<Stretch> {
    let are_neighbours = |a: usize, b: usize| {
        distance(points[a].at, points[b].at) < WIDEST_GAP * dx
            && dot(points[a].normal, points[b].normal) > SHARPEST_TURN
    };
    let mut runs: Vec<Vec<usize>> = Vec::new();
    for index in 0..points.len() {
        match runs.iter_mut().rev().take(FACES).find(|run| are_neighbours(run[run.len() - 1], index)) {
            Some(run) => run.push(index),
            None => runs.push(vec![index]),
        }
    }
    // An outline may start in the middle of what is left open of it.
    if runs.len() > 1 && are_neighbours(points.len() - 1, 0) {
        let mut last = runs.pop().unwrap_or_default();
        last.append(&mut runs[0]);
        runs[0] = last;
    }
    let stretch = |indices: Vec<usize>| {
        let is_closed = indices.len() > 2 && are_neighbours(indices[indices.len() - 1], indices[0]);
        Stretch { indices, is_closed }
    };
    runs.into_iter().map(stretch).collect()
}

/// Where the flow leaves the surface, and where it meets it.
pub fn reversals(points: &[WallPoint], stretches: &[Stretch]) -> Vec<Reversal> {
    let mut found = Vec::new();
    for stretch in stretches {
        let mut signed =
            Vec::from_iter(stretch.indices.iter().copied().filter(|at| points[*at].cf.abs() > LEAST_FRICTION));
        if stretch.is_closed {
            signed.extend(signed.first().copied());
        }
        for pair in signed.windows(2) {
            let [first, second] = [pair[0], pair[1]].map(|index| points[index].cf);
            if first * second < 0.0 {
                found.push(Reversal { before: pair[0], after: pair[1], share: first / (first - second) });
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In degrees, round a circle whose friction changes sign at 2° and every 90° on.
    fn angles_of_reversals(is_open: impl Fn(f64) -> bool) -> Vec<f64> {
        let point = |degrees: f64| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            WallPoint {
                at: [11.0 * cos, 11.0 * sin],
                normal: [cos, sin],
                cf: (2.0 * (degrees - 2.0)).to_radians().sin(),
            }
        };
        let angles = (1..=72).map(|step| 5.0 * f64::from(step)).filter(|degrees| is_open(*degrees));
        let points: Vec<WallPoint> = angles.map(point).collect();
        let places = reversals(&points, &stretches(&points, 1.0)).into_iter().map(|found| found.place(&points));
        places.map(|[x, y]| y.atan2(x).to_degrees().rem_euclid(360.0).round()).collect()
    }

    #[test]
    fn signs_change_across_the_start_of_a_ring_but_not_across_a_covered_part() {
        assert_eq!(angles_of_reversals(|_| true), [92.0, 182.0, 272.0, 2.0]);
        assert_eq!(angles_of_reversals(|degrees| !(170.0..200.0).contains(&degrees)), [272.0, 2.0, 92.0]);
    }
}

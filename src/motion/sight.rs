//! What one site sees of the moving bodies in one step. `shaders/motion/sight.wgsl` has the same.

use super::body::Motion;
use super::placement::{Image, Placement};
use super::pose::Axes;
use crate::geometry::shape::{minus, plus};
use crate::grid::Point;
use crate::lattice::Q;

/// One of each pair of opposite directions: east, north, north-east and south-east.
const LINES: [usize; 4] = [1, 3, 5, 7];

/// A body, as a site sees it.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub body: usize,
    /// From its pivot to the site.
    pub arm: Point,
}

/// Where a link ends on a moving surface.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub neighbour: Neighbour,
    /// The fraction of the link that is open.
    pub q: f64,
    /// For a link along an axis, the length of surface that it stands for.
    pub length: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sight {
    /// The body that the site is in.
    pub covering: Option<Neighbour>,
    /// By the population that would arrive along the link.
    pub cuts: [Option<Cut>; Q],
    /// A body whose surface passes over the site in this step.
    pub passing: Option<Neighbour>,
}

#[derive(Clone, Copy)]
pub enum Instant {
    Before,
    After,
}

impl Sight {
    /// From the `point` of a site, at the start or the end of the step.
    pub fn new(motion: &Motion, placements: &[Placement], images: &[Image], point: Point, instant: Instant) -> Sight {
        let mut sight = Sight::default();
        for image in images {
            let piece = motion.piece(image);
            let placement = &placements[image.body];
            let point = minus(point, image.shift);
            let seen_in = |axes: Axes| minus(axes.to_body(point), piece.centre);
            let axes = match instant {
                Instant::Before => placement.before,
                Instant::After => placement.after,
            };
            let own = seen_in(axes);
            let neighbour = Neighbour { body: image.body, arm: minus(point, axes.pivot) };
            if sight.covering.is_none() && piece.contains(own) {
                sight.covering = Some(neighbour);
            }
            let east = axes.turned_back([1.0, 0.0]);
            let north = axes.turned_back([0.0, 1.0]);
            // The last is the way that the site takes through the body's axes.
            let directions = [east, north, plus(east, north), minus(east, north), minus(seen_in(placement.after), own)];
            piece.meetings(own, &directions, |line, meeting| {
                let Some(forwards) = LINES.get(line) else {
                    if (0.0..1.0).contains(&meeting.along) {
                        sight.passing.get_or_insert(neighbour);
                    }
                    return;
                };
                // A population arrives from behind.
                let cut = &mut sight.cuts[if meeting.along < 0.0 { *forwards } else { forwards + 1 }];
                let q = meeting.along.abs();
                if q < cut.map_or(1.0, |nearest| nearest.q) {
                    *cut = Some(Cut { neighbour, q, length: meeting.facing });
                }
            });
        }
        sight
    }
}

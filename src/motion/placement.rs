//! Where the bodies are in one step, with their copies across periodic sides.

use std::ops::RangeInclusive;

use super::body::{Motion, MovingBody};
use super::figure::Piece;
use super::guidance::{Guidance, Guide};
use super::pose::{Axes, Pose};
use super::state::BodyState;
use crate::geometry::shape::{Bounds, minus, plus};
use crate::grid::Point;

/// In cells. The lattice sees every body this much off its place, so that no rounding decides on which side of a site
/// a surface lies when users give round numbers. `shaders/motion/bodies.wgsl` has the same.
const NUDGE: Point = [4.142e-4, 2.361e-4];

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// At the start of the step, and at its end.
    pub before: Axes,
    pub after: Axes,
    pub velocity: [f64; 3],
    /// As the body's `scalar`.
    pub scalar: f64,
}

/// One periodic copy of one piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image {
    /// Among those that move.
    pub body: usize,
    pub piece: usize,
    pub shift: Point,
}

impl Placement {
    /// `phase` is the guidance's.
    fn new(body: &MovingBody, state: &BodyState, guide: &Guide, phase: f64) -> Placement {
        let either = |free: [f64; 3], prescribed: [f64; 3]| -> [f64; 3] {
            std::array::from_fn(|axis| if body.coordinates[axis].is_free() { free[axis] } else { prescribed[axis] })
        };
        let [x, y, angle] = either(state.coordinates().moved(state.travel(phase)).joined(), guide.coordinates.joined());
        let velocity = either(state.velocity_after(phase - 0.5), guide.velocity);
        let after = Pose { pivot: plus([x, y], NUDGE), angle };
        let before = Pose { pivot: minus(after.pivot, [velocity[0], velocity[1]]), angle: angle - velocity[2] };
        Placement { before: before.axes(), after: after.axes(), velocity, scalar: guide.scalar }
    }

    /// One for each body.
    pub fn all(motion: &Motion, states: &[BodyState], guidance: &Guidance) -> Vec<Placement> {
        let each = motion.bodies.iter().zip(states).zip(&guidance.bodies);
        each.map(|((body, state), guide)| Placement::new(body, state, guide, guidance.phase)).collect()
    }
}

impl Motion {
    pub fn piece(&self, image: &Image) -> &Piece {
        &self.bodies[image.body].figure.pieces[image.piece]
    }

    /// Those whose surfaces may come within `reach` of `region`, or that may cover some of it, given each body's axes.
    pub fn images_near(&self, region: Bounds, reach: f64, axes: impl Fn(usize) -> Axes) -> Vec<Image> {
        let mut images = Vec::new();
        for (body, moving) in self.bodies.iter().enumerate() {
            for (index, piece) in moving.figure.pieces.iter().enumerate() {
                let centre = axes(body).to_domain(piece.centre);
                let periods = |axis: usize| self.periods_near(axis, piece, region, centre[axis], reach);
                for y in periods(1) {
                    let shift = |x: i64| [x as f64 * self.grid.size()[0], y as f64 * self.grid.size()[1]];
                    images.extend(periods(0).map(|x| Image { body, piece: index, shift: shift(x) }));
                }
            }
        }
        images
    }

    /// Whether `point` is inside a body, at these `poses`.
    pub fn covers(&self, poses: &[Pose], point: Point) -> bool {
        let is_in = |image: &Image| {
            let piece = self.piece(image);
            piece.contains(minus(poses[image.body].axes().to_body(minus(point, image.shift)), piece.centre))
        };
        !poses.is_empty() && self.images_near(Bounds::of([point]), 0.0, |body| poses[body].axes()).iter().any(is_in)
    }

    /// The whole periods along `axis` that bring a piece with this `centre` within `reach` of `region`.
    fn periods_near(&self, axis: usize, piece: &Piece, region: Bounds, centre: f64, reach: f64) -> RangeInclusive<i64> {
        // What is outside a form has no end, and so no copies.
        if piece.is_inverted {
            return 0..=0;
        }
        let low = region.min[axis] - piece.radius() - reach - centre;
        let high = region.max[axis] + piece.radius() + reach - centre;
        if !self.grid.periodic[axis] {
            return i64::from(low > 0.0 || high < 0.0)..=0;
        }
        let period = self.grid.size()[axis];
        (low / period).ceil() as i64..=(high / period).floor() as i64
    }
}

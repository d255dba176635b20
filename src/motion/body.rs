//! What is fixed about the bodies that move.

use std::borrow::Cow;
use std::sync::Arc;

use super::figure::Figure;
use super::fixed_walls::FixedWalls;
use super::inertia::Inertia;
use super::pose::Pose;
use crate::expr::{Expr, Moment};
use crate::geometry::Boundaries;
use crate::geometry::shape::plus;
use crate::grid::{Grid, Point};

/// A body has three coordinates: the x and the y of its pivot, and then this.
pub const ANGLE: usize = 2;
/// In cells a step, for any point of a surface. No wall may pass more than one site in a step, or another wall between
/// two couplings.
pub const MAX_BODY_SPEED: f64 = 0.3;

/// What decides one coordinate of a body.
#[derive(Clone, Debug)]
pub enum Freedom {
    /// Its distance from where the shape was given, as a function of the step.
    Prescribed(Expr),
    /// The loads on the body, with a spring that is slack where the shape was given.
    Free { stiffness: f64, damping: f64 },
}

/// What the surface does to the scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarRole {
    /// An insulated one emits nothing.
    Emits,
    Holds,
}

#[derive(Clone, Debug)]
pub struct MovingBody {
    /// An index into the names of all the bodies.
    pub body: usize,
    /// Where the shape was given.
    pub pivot: Point,
    pub figure: Arc<Figure>,
    pub coordinates: [Freedom; 3],
    pub inertia: Inertia,
    pub scalar_role: ScalarRole,
    /// The value that it holds, or the flux that it emits.
    pub scalar: Expr,
    /// The scalar's mean on its surface at the start, which readings give until the first coupling.
    pub first_scalar: f64,
    /// By side: whether it reaches beyond that at the start, as a piston or a flap in a wall may.
    pub starts_beyond: [bool; 4],
}

#[derive(Clone, Debug)]
pub struct Motion {
    /// The whole domain's.
    pub grid: Grid,
    pub bodies: Vec<MovingBody>,
    /// The steps between two couplings of the bodies to the fluid. They count from step 0 on every back end, and passes
    /// end there, so that no answer depends on how a run is tuned.
    pub coupling_steps: u64,
    /// About the steps over which the loads are smoothed for readings. It is at least `MOST_COUPLING_STEPS`.
    pub smoothing_steps: u64,
    /// `None` if no body is free.
    pub walls: Option<Arc<FixedWalls>>,
    /// The acceleration that gives a body its weight, and the part of it that the level of pressure bears.
    pub gravity: [Expr; 2],
    pub borne: [Expr; 2],
}

impl Freedom {
    pub fn is_free(&self) -> bool {
        matches!(self, Freedom::Free { .. })
    }
}

impl MovingBody {
    pub fn is_free(&self) -> bool {
        self.coordinates.iter().any(Freedom::is_free)
    }

    /// Whether it is free, with no spring to hold it.
    pub fn is_loose(&self) -> bool {
        let is_sprung =
            |coordinate: &Freedom| matches!(coordinate, Freedom::Free { stiffness, .. } if *stiffness > 0.0);
        self.is_free() && !self.coordinates.iter().any(is_sprung)
    }

    /// Where the shape was given.
    pub fn home(&self) -> [f64; 3] {
        [self.pivot[0], self.pivot[1], 0.0]
    }

    /// The free ones are at home.
    pub fn prescribed_coordinates(&self, moment: Moment) -> [f64; 3] {
        std::array::from_fn(|axis| match &self.coordinates[axis] {
            Freedom::Prescribed(offset) => self.home()[axis] + offset.eval([0.0; 2], moment),
            Freedom::Free { .. } => self.home()[axis],
        })
    }

    pub fn prescribed_pose(&self, moment: Moment) -> Pose {
        let [x, y, angle] = self.prescribed_coordinates(moment);
        Pose { pivot: [x, y], angle }
    }

    /// No point of its surface is faster, while its coordinates change at these `rates`.
    pub fn top_speed(&self, [vx, vy, spin]: [f64; 3]) -> f64 {
        (vx * vx + vy * vy).sqrt() + spin.abs() * self.figure.radius
    }
}

impl Motion {
    pub fn has_free_body(&self) -> bool {
        self.bodies.iter().any(MovingBody::is_free)
    }

    /// From a flow's own `step` to its next coupling.
    pub fn steps_to_coupling(&self, step: u64) -> u64 {
        self.coupling_steps - step % self.coupling_steps
    }

    pub fn piece_count(&self) -> usize {
        self.bodies.iter().map(|body| body.figure.pieces.len()).sum()
    }

    /// The place among those that move of the `body` with this index among all.
    pub fn index_of(&self, body: usize) -> Option<usize> {
        self.bodies.binary_search_by_key(&body, |moving| moving.body).ok()
    }

    pub fn first_poses(&self) -> Vec<Pose> {
        self.bodies.iter().map(|body| body.prescribed_pose(0.0.into())).collect()
    }

    /// With the case's values in place of its parameters.
    pub fn frozen(&self) -> Motion {
        let mut frozen = self.clone();
        for body in &mut frozen.bodies {
            body.scalar = body.scalar.frozen();
            for coordinate in &mut body.coordinates {
                if let Freedom::Prescribed(offset) = coordinate {
                    *offset = offset.frozen();
                }
            }
        }
        for component in frozen.gravity.iter_mut().chain(&mut frozen.borne) {
            *component = component.frozen();
        }
        frozen
    }

    /// `boundaries` without the bodies that move.
    pub fn left_out_of<'a>(&self, boundaries: &'a Boundaries) -> Cow<'a, Boundaries> {
        boundaries.without(|body| self.index_of(body).is_some())
    }

    /// `offset`, less the whole periods that bring it nearest to zero.
    pub fn nearest_offset(&self, offset: Point) -> Point {
        let size = self.grid.size();
        let periods = |axis: usize| if self.grid.periodic[axis] { (offset[axis] / size[axis]).round() } else { 0.0 };
        plus(offset, [0, 1].map(|axis| -periods(axis) * size[axis]))
    }
}

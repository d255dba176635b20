//! The moving bodies as shapes, for what looks at one moment of the flow: pictures, lines and surfaces.

use std::sync::Arc;

use super::body::Motion;
use super::observation::BodyMotion;
use super::pose::Pose;
use crate::expr::Expr;
use crate::geometry::shape::minus;
use crate::geometry::{Boundaries, BoundaryExpr};

impl Motion {
    /// `pose`, moved by whole periods so that its pivot is in the domain.
    pub fn within_domain(&self, pose: Pose) -> Pose {
        let size = self.grid.size();
        let wrapped = |axis: usize| pose.pivot[axis].rem_euclid(size[axis]);
        let pivot = [0, 1].map(|axis| if self.grid.periodic[axis] { wrapped(axis) } else { pose.pivot[axis] });
        Pose { pivot, ..pose }
    }

    /// `boundaries`, with each moving body standing still at its pose.
    pub fn placed_in(&self, boundaries: &Boundaries, poses: &[Pose]) -> Boundaries {
        let mut placed = boundaries.clone();
        for part in &mut placed.parts {
            let Some(index) = self.index_of(part.body) else { continue };
            let Some(pose) = poses.get(index) else { continue };
            let axes = self.within_domain(*pose).axes();
            part.shape = part.shape.moved(|point| axes.to_domain(minus(point, self.bodies[index].pivot)));
        }
        placed
    }

    /// The same, where each surface has its body's velocity too.
    pub fn caught_in(&self, boundaries: &Boundaries, motions: &[BodyMotion]) -> Boundaries {
        let poses: Vec<Pose> = motions.iter().map(|motion| motion.pose).collect();
        let mut placed = self.placed_in(boundaries, &poses);
        for part in &mut placed.parts {
            let Some(now) = self.index_of(part.body).and_then(|index| motions.get(index)) else { continue };
            let pivot = self.within_domain(now.pose).pivot;
            let [vx, vy, spin] = now.velocity;
            let arm = |axis: usize| Expr::coordinate(axis) - Expr::Number(pivot[axis]);
            let velocity = [Expr::Number(vx) - arm(1).scaled(spin), Expr::Number(vy) + arm(0).scaled(spin)];
            part.velocity = Some(Arc::new(velocity.map(BoundaryExpr::new)));
        }
        placed
    }
}

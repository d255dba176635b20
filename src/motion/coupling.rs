//! How often free bodies must hear of the fluid's force.
//!
//! A body that hears of it late feeds the sound round it, and the more so the lighter it is. So a light body is coupled
//! more often. One that is too light even for the shortest interval gets ballast.

use std::array::from_fn;

use super::body::{ANGLE, Freedom, Motion, MovingBody};
use super::dynamics::CARRIED_SHARE;
use crate::geometry::shape::dot;

/// It is the depth of the deepest usual pass.
pub const MOST_COUPLING_STEPS: u64 = 8;
/// The force at a wall rings from step to step, which a sum over two steps does not hear.
const FEWEST_COUPLING_STEPS: u64 = 2;
/// A surface that is moved at once meets a pressure of about its speed. The body's own momentum must be this many times
/// the impulse of that over an interval. Under 1.15, a disc in open water blows up.
const STABILITY_MARGIN: f64 = 1.5;
/// In radians: the most of its swing that a body on a spring makes in an interval. Its frequency is then right to
/// 0.05%.
const MOST_PHASE: f64 = 0.05;

impl MovingBody {
    fn bears_interval(&self, steps: u64) -> bool {
        let inertias = [self.inertia.mass, self.inertia.mass, self.inertia.moment];
        let is_slow = |(coordinate, inertia): (&Freedom, f64)| match coordinate {
            Freedom::Prescribed(_) => true,
            Freedom::Free { stiffness, .. } => (stiffness / inertia).sqrt() * steps as f64 <= MOST_PHASE,
        };
        self.lacking_inertia(steps) == [0.0; 3] && self.coordinates.iter().zip(inertias).all(is_slow)
    }

    /// For each free coordinate: the inertia that it lacks to be coupled only every so many `steps`.
    fn lacking_inertia(&self, steps: u64) -> [f64; 3] {
        let interval = steps as f64;
        let inertia = self.inertia;
        let about_centroid = inertia.moment - inertia.mass * dot(inertia.centroid, inertia.centroid);
        let yields = self.coordinates[ANGLE].is_free() && inertia.moment > 0.0;
        let least_mass = if yields { inertia.mass * about_centroid / inertia.moment } else { inertia.mass };
        let own = [least_mass, least_mass, about_centroid];
        let of_fluid = [self.figure.perimeter, self.figure.perimeter, self.figure.turning_resistance];
        from_fn(|axis| match self.coordinates[axis] {
            Freedom::Prescribed(_) => 0.0,
            Freedom::Free { stiffness, damping } => {
                let resistance = (of_fluid[axis] + damping + stiffness * interval) * interval;
                (STABILITY_MARGIN * resistance - own[axis]).max(0.0)
            }
        })
    }
}

impl Motion {
    /// Takes the longest interval that all bodies can bear, and gives them the ballast that they need even so.
    pub fn choose_coupling(&mut self) {
        let is_borne = |steps: u64| self.bodies.iter().all(|body| body.bears_interval(steps));
        let mut steps = MOST_COUPLING_STEPS;
        while steps > FEWEST_COUPLING_STEPS && !is_borne(steps) {
            steps /= 2;
        }
        self.coupling_steps = steps;
        for body in &mut self.bodies {
            body.inertia.ballast = body.lacking_inertia(steps).map(|lack| lack / (1.0 + CARRIED_SHARE));
        }
    }
}

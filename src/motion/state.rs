//! What changes about a moving body from one coupling to the next.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::body::{ANGLE, MovingBody};
use super::sums::BodySums;

/// A body's coordinates as whole numbers and the rest, so that f32 adds a small move to a large distance.
/// The angle is in turns here.
#[derive(Clone, Copy, Debug, Default)]
pub struct SplitCoordinates {
    pub whole: [f64; 3],
    pub part: [f64; 3],
}

/// The size of one whole of each coordinate.
const WHOLES: [f64; 3] = {
    let mut wholes = [1.0; 3];
    wholes[ANGLE] = TAU;
    wholes
};

impl SplitCoordinates {
    pub fn of(coordinates: [f64; 3]) -> SplitCoordinates {
        SplitCoordinates::default().moved(coordinates)
    }

    pub fn joined(self) -> [f64; 3] {
        std::array::from_fn(|axis| (self.whole[axis] + self.part[axis]) * WHOLES[axis])
    }

    pub fn moved(self, by: [f64; 3]) -> SplitCoordinates {
        let sum: [f64; 3] = std::array::from_fn(|axis| self.part[axis] + by[axis] / WHOLES[axis]);
        SplitCoordinates {
            whole: std::array::from_fn(|axis| self.whole[axis] + sum[axis].round()),
            part: sum.map(|sum| sum - sum.round()),
        }
    }
}

/// As of the last coupling. `shaders/motion/bodies.wgsl` has the same fields, in vectors of four.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[serde(default)]
pub struct BodyState {
    pub whole: [f64; 3],
    /// 1 once a free body has been stopped, because it was too fast for the lattice.
    pub is_stopped: f64,
    pub part: [f64; 3],
    /// The length of the surface that the scalar touches.
    pub wetted: f64,
    pub velocity: [f64; 3],
    /// The scalar on that surface, times its length.
    pub on_surface: f64,
    /// What the free coordinates keep up until the next coupling.
    pub acceleration: [f64; 3],
    /// 1 once the trends have started.
    pub has_trend: f64,
    /// The smoothed force, torque and flow of the scalar, half an interval ago, and what they gain in an interval.
    pub trend: [f64; 4],
    pub trend_slope: [f64; 4],
    /// What the surface has added to the fluid's mass, and what its links take back in a step for each unit of weight.
    pub mass_debt: f64,
    pub mass_repayment: f64,
    /// The same for the scalar, which a site repays with this share of its room.
    pub scalar_debt: f64,
    pub scalar_repayment: f64,
}

/// All that a solver holds of a moving body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BodyRecord {
    pub state: BodyState,
    /// Since the last coupling.
    pub sums: BodySums,
}

impl BodyRecord {
    pub fn at_start(body: &MovingBody) -> BodyRecord {
        BodyRecord::under_way(body, [0.0; 3], [0.0; 3])
    }

    /// At a coupling, with no history of its loads. Only its free coordinates take the values.
    pub fn under_way(body: &MovingBody, from_home: [f64; 3], velocity: [f64; 3]) -> BodyRecord {
        let if_free = |values: [f64; 3]| {
            std::array::from_fn(|axis| if body.coordinates[axis].is_free() { values[axis] } else { 0.0 })
        };
        let velocity = if_free(velocity);
        let SplitCoordinates { whole, part } = SplitCoordinates::of(body.home()).moved(if_free(from_home));
        let wetted = body.figure.perimeter;
        let state =
            BodyState { whole, part, velocity, wetted, on_surface: wetted * body.first_scalar, ..BodyState::default() };
        BodyRecord { state, sums: BodySums::default() }
    }
}

impl BodyState {
    pub fn coordinates(&self) -> SplitCoordinates {
        SplitCoordinates { whole: self.whole, part: self.part }
    }

    /// How far the free coordinates move in so many `steps`.
    pub fn travel(&self, steps: f64) -> [f64; 3] {
        self.velocity_after(steps / 2.0).map(|mean| mean * steps)
    }

    pub fn velocity_after(&self, steps: f64) -> [f64; 3] {
        std::array::from_fn(|axis| self.velocity[axis] + self.acceleration[axis] * steps)
    }
}

//! What a body's surface exchanges with the fluid between two couplings.
//!
//! The sums are whole numbers of a small unit. So they do not depend on the order in which threads, workgroups and
//! ranks add to them, and a run repeats to the last bit.

use serde::{Deserialize, Serialize};

/// A sum counts in units of 2^-44, and so holds up to half a million.
const UNITS_IN_ONE: f64 = (1_u64 << 44) as f64;

/// `shaders/motion/sums.wgsl` has the same order.
#[derive(Clone, Copy, Debug)]
pub enum Sum {
    ForceX,
    ForceY,
    Torque,
    /// What the surface has given the fluid on purpose.
    ScalarFlow,
    /// What it has given by mistake.
    MassLeak,
    ScalarLeak,
    /// Of the lattice weights of its links.
    LinkWeight,
    Wetted,
    OnSurface,
    /// How much the sites beside it could gain, and lose, without passing their neighbours.
    RoomAbove,
    RoomBelow,
}

pub const SUM_COUNT: usize = Sum::RoomBelow as usize + 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BodySums(pub [i64; SUM_COUNT]);

impl BodySums {
    #[inline]
    pub fn add(&mut self, sum: Sum, amount: f64) {
        let total = &mut self.0[sum as usize];
        *total = total.wrapping_add((amount * UNITS_IN_ONE) as i64);
    }

    pub fn get(&self, sum: Sum) -> f64 {
        self.0[sum as usize] as f64 / UNITS_IN_ONE
    }

    pub fn absorb(&mut self, other: &BodySums) {
        for (total, part) in self.0.iter_mut().zip(other.0) {
            *total = total.wrapping_add(part);
        }
    }
}

//! What the loops over one row leave for each other. Each is laid out as a line of populations is.

use super::planes::{Aligned, CHUNK, FIRST_PLACE};
use crate::storage::Real;

pub struct Handover<R> {
    /// With buoyancy, for the flow.
    pub acceleration: [Aligned<R>; 2],
    /// With half of the force, for the scalar.
    pub momentum: [Aligned<R>; 2],
    /// `CollidedFlow::shear`, for the viscosity.
    pub shear: Aligned<R>,
}

impl<R: Real> Handover<R> {
    /// For rows of up to `places`.
    pub fn new(places: usize) -> Handover<R> {
        let line = || Aligned::zeros(FIRST_PLACE + places + 2 * CHUNK);
        Handover { acceleration: [line(), line()], momentum: [line(), line()], shear: line() }
    }
}

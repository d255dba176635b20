//! What all the snapshots of one file have in common.

use crate::grid::Grid;
use crate::h5::FloatType;
use crate::physics::quantities::FieldQuantity;
use crate::units::Units;

#[derive(Clone)]
pub struct FieldsDescription {
    pub grid: Grid,
    pub units: Units,
    /// Each gets an array of its name, indexed `[time, y, x]`.
    pub quantities: Vec<FieldQuantity>,
    pub float_type: FloatType,
    /// Resolved, as TOML.
    pub case: String,
    /// The names of the bodies that move. If there are any, each snapshot has their poses and a mask of its own.
    pub moving_bodies: Vec<String>,
}

impl FieldsDescription {
    pub fn has_motion(&self) -> bool {
        !self.moving_bodies.is_empty()
    }
}

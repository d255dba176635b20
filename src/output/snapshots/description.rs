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
}

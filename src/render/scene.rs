//! What pictures need to know of a case.

use serde::{Deserialize, Serialize};

use crate::geometry::Boundaries;
use crate::grid::Grid;
use crate::picture::PictureField;
use crate::units::Units;

/// Lengths, speeds and the pressure are in the case's units.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scene {
    pub name: String,
    pub grid: Grid,
    pub units: Units,
    /// Without them, bodies are drawn from their cells.
    #[serde(skip)]
    pub boundaries: Option<Boundaries>,
    /// The reference length.
    pub length: f64,
    /// The reference velocity.
    pub velocity: f64,
    /// The largest speed that the case prescribes.
    pub prescribed_speed: f64,
    /// What an automatic range of pressure lies about.
    pub pressure_level: f64,
}

impl Scene {
    /// The size of `field` in a flow at `speed`.
    pub(super) fn usual_size(&self, field: PictureField, speed: f64) -> f64 {
        match field {
            PictureField::Speed | PictureField::Streamlines => speed,
            PictureField::Vorticity => speed / self.length,
            PictureField::Stored(quantity) => (quantity.usual_size)(self.units.density, speed),
        }
    }
}

//! What pictures need to know of a case.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::Boundaries;
use crate::geometry::shape::{Shape, plus};
use crate::grid::Grid;
use crate::motion::{Motion, Pose};
use crate::nest::Nest;
use crate::physics::quantities::SCALAR;
use crate::picture::{PictureField, Style, UnitLabels};
use crate::units::Units;

/// Lengths, speeds and the pressure are in the case's units.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scene {
    pub name: String,
    pub grid: Grid,
    /// `None` for a uniform grid.
    pub nest: Option<Arc<Nest>>,
    pub units: Units,
    /// Without them, bodies are drawn from their cells.
    #[serde(skip)]
    pub boundaries: Option<Boundaries>,
    /// `None` if no body moves. Otherwise each frame has a scene of its own, from `at`.
    #[serde(skip)]
    pub motion: Option<Arc<Motion>>,
    /// The reference length.
    pub length: f64,
    /// The reference velocity.
    pub velocity: f64,
    /// The largest speed that the case prescribes.
    pub prescribed_speed: f64,
    /// What an automatic range of pressure lies about.
    pub pressure_level: f64,
    /// What the scalar is called.
    pub scalar_label: String,
    /// The lowest and the highest value that the case gives it.
    pub scalar_values: Option<[f64; 2]>,
    pub unit_labels: UnitLabels,
}

impl Scene {
    /// With each moving body at its pose. Without a pose for each, as in a mean, bodies are drawn from their cells.
    pub fn at(&self, poses: &[Pose]) -> Scene {
        let Some(motion) = &self.motion else { return self.clone() };
        let boundaries = self.boundaries.as_ref().filter(|_| poses.len() == motion.bodies.len());
        Scene { boundaries: boundaries.map(|given| motion.placed_in(given, poses)), motion: None, ..self.clone() }
    }

    /// Its bodies, if a picture in this `style` draws them from their shapes and not from their cells.
    pub(super) fn outlines(&self, style: &Style) -> Option<&Boundaries> {
        let has_picture = |given: &&Boundaries| given.parts.iter().any(|part| matches!(part.shape, Shape::Mask(_)));
        self.boundaries.as_ref().filter(|given| !style.bare && !has_picture(given))
    }

    /// `style`, with its region where the body that it follows has taken it.
    pub fn followed(&self, style: &Style, poses: &[Pose]) -> Style {
        let corner = style.following.zip(self.motion.as_ref()).and_then(|(following, motion)| {
            Some(plus(motion.within_domain(*poses.get(following.body)?).pivot, following.offset))
        });
        corner.map_or_else(|| style.clone(), |corner| style.with_region_at(corner, self.grid))
    }

    /// As titles and colour bars have it.
    pub fn name_of(&self, field: PictureField) -> String {
        if field == PictureField::Stored(SCALAR) {
            self.scalar_label.clone()
        } else {
            field.to_string().replace('_', " ")
        }
    }

    /// The size of `field` in a flow at `speed`.
    pub(super) fn usual_size(&self, field: PictureField, speed: f64) -> f64 {
        match field {
            PictureField::Speed | PictureField::Streamlines => speed,
            PictureField::Vorticity => speed / self.length,
            PictureField::StreamFunction => speed * self.length,
            PictureField::Stored(quantity) => (quantity.usual_size)(self.units.density, speed),
        }
    }
}

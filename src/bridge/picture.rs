//! Draws fields that a program holds.

use std::collections::BTreeMap;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::case::Plan;
use crate::error::{Error, Result};
use crate::fields::{Field, FieldSet};
use crate::geometry::shape::Bounds;
use crate::grid::{Grid, Point};
use crate::motion::Pose;
use crate::nest::BASE;
use crate::output::encode_png;
use crate::physics::quantities::FieldQuantity;
use crate::picture::{PictureField, Style};
use crate::render::{Scene, still};
use crate::text::Named;

/// What a picture needs to know of its case. Once it has been serialised, bodies are drawn from their cells.
#[derive(Clone, Serialize, Deserialize)]
pub struct Backdrop {
    scene: Scene,
    /// The corners of what is shown, if that is not the whole domain.
    region: Option<[Point; 2]>,
}

/// What a program holds of one grid.
pub struct GridArrays {
    /// By the names of their quantities.
    pub values: BTreeMap<String, Array2<f64>>,
    pub solid: Array2<bool>,
}

impl GridArrays {
    fn into_set(mut self, grid: Grid) -> Result<FieldSet> {
        let shape = (grid.ny, grid.nx);
        if self.solid.dim() != shape || self.values.values().any(|array| array.dim() != shape) {
            return Err(foreign_arrays(format!("the arrays must have the grid's shape, {shape:?}")));
        }
        let mut fields = Vec::new();
        for &quantity in FieldQuantity::ALL {
            fields.extend(self.values.remove(quantity.name).map(|values| Field { quantity, values }));
        }
        Ok(FieldSet { fields, solid: self.solid })
    }
}

fn foreign_arrays(cause: String) -> Error {
    Error::input(cause).help("draw other arrays with a plotting library")
}

impl Backdrop {
    /// `poses` are those of the bodies that move.
    pub(super) fn new(plan: &Plan, poses: &[Pose]) -> Backdrop {
        let region = plan.outputs.usual_style(PictureField::Speed).region;
        Backdrop { scene: plan.scene().at(poses), region: region.map(|region| [region.min, region.max]) }
    }

    /// A PNG of one `field`, from the arrays of the base grid and of each finer block.
    pub fn draw(&self, field: &str, arrays: Vec<GridArrays>, time: f64) -> Result<Vec<u8>> {
        let scene = &self.scene;
        let style = Style {
            region: self.region.map(|[min, max]| Bounds { min, max }),
            subdivision: scene.nest.as_ref().map_or(1.0, |nest| nest.finest_scale()),
            ..Style::of(PictureField::from_argument("field", field)?)
        };
        style.validate(scene.grid).map_err(|refusal| refusal.error)?;

        let sets = self.sets(arrays)?;
        style.quantity.require_among(&sets[BASE].quantities())?;
        encode_png(&still(scene, &style, sets, time)).map_err(|cause| Error::machine(cause.to_string()))
    }

    fn sets(&self, arrays: Vec<GridArrays>) -> Result<Vec<FieldSet>> {
        let finer = self.scene.nest.iter().flat_map(|nest| &nest.blocks[1..]).map(|block| block.own_grid());
        let grids = Vec::from_iter([self.scene.grid].into_iter().chain(finer));
        if arrays.len() != grids.len() || arrays.iter().any(|own| own.values.keys().ne(arrays[BASE].values.keys())) {
            return Err(foreign_arrays(format!("the same arrays are needed of each of {} grids", grids.len())));
        }
        arrays.into_iter().zip(grids).map(|(arrays, grid)| arrays.into_set(grid)).collect()
    }
}

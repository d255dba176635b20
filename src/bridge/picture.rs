//! Draws fields that a program holds.

use std::collections::BTreeMap;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::fields::{BlockSums, Field, FieldSet};
use crate::output::encode_png;
use crate::physics::quantities::FieldQuantity;
use crate::picture::{PictureField, Style};
use crate::render::{Moment, Painter, PictureKind, Scene, Subject};
use crate::text::Named;

/// What a picture needs to know of its case. Once it has been serialised, bodies are drawn from their cells.
#[derive(Clone, Serialize, Deserialize)]
pub struct Backdrop(pub(super) Scene);

impl Backdrop {
    /// A PNG of one `field`, from the arrays that the flow has, by name.
    pub fn draw(
        &self,
        field: &str,
        mut arrays: BTreeMap<String, Array2<f64>>,
        solid: Array2<bool>,
        time: f64,
    ) -> Result<Vec<u8>> {
        let scene = &self.0;
        let shape = (scene.grid.ny, scene.grid.nx);
        if solid.dim() != shape || arrays.values().any(|array| array.dim() != shape) {
            return Err(Error::input(format!("the arrays must have the grid's shape, {shape:?}"))
                .help("draw other arrays with a plotting library"));
        }
        let style = Style::of(PictureField::from_argument("field", field)?);
        style.validate(scene.grid).map_err(|refusal| refusal.error)?;

        let mut fields = Vec::new();
        for &quantity in FieldQuantity::ALL {
            fields.extend(arrays.remove(quantity.name).map(|values| Field { quantity, values }));
        }
        let quantities = Vec::from_iter(fields.iter().map(|field| field.quantity));
        style.quantity.require_among(&quantities)?;
        let mut blocks = BlockSums::new(&quantities, scene.grid, style.block_side(scene.grid));
        blocks.add_rows(0, &FieldSet { fields, solid });

        let subject = Subject::new(scene, &style, blocks.means());
        let painter = Painter::new(scene, &style, &subject, PictureKind::Still);
        encode_png(&painter.still(subject, Moment::At(time)).image).map_err(|cause| Error::machine(cause.to_string()))
    }
}

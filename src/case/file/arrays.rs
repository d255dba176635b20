//! What a program gives a case cell by cell, in place of files and formulas.

use std::sync::Arc;

use ndarray::Array2;

use crate::error::{Error, Result};
use crate::grid::Grid;

/// Each is indexed `[y, x]`, with row 0 lowest, and is in the case's units.
#[derive(Clone, Debug, Default)]
pub struct CellArrays {
    /// One more body.
    pub solid: Option<Arc<Array2<bool>>>,
    /// At the start: ux and uy.
    pub velocity: Option<[Arc<Array2<f64>>; 2]>,
    /// At the start.
    pub pressure: Option<Arc<Array2<f64>>>,
}

impl CellArrays {
    /// The name of the body that `solid` makes.
    pub const BODY: &str = "solid";

    pub(in crate::case) fn require_shape(&self, grid: Grid) -> Result<()> {
        let of_solid = self.solid.iter().map(|solid| ("solid", solid.dim()));
        let of_velocity = self.velocity.iter().flatten().map(|component| ("velocity", component.dim()));
        let of_pressure = self.pressure.iter().map(|pressure| ("pressure", pressure.dim()));
        let wanted = (grid.ny, grid.nx);
        let Some((name, shape)) = of_solid.chain(of_velocity).chain(of_pressure).find(|(_, shape)| *shape != wanted)
        else {
            return Ok(());
        };
        let is_transposed = shape == (grid.nx, grid.ny);
        let help = if is_transposed { "transpose it" } else { "resample it, or change domain.cells" };
        Err(Error::input(format!("`{name}` has the shape {shape:?}, but the grid's is {wanted:?}, indexed [y, x]"))
            .help(help))
    }
}

//! Continues the fluid's values a little way into solids, so that their zeros leave no fringe in a picture.

use ndarray::Array2;

use crate::grid::Grid;
use crate::lattice::C;

/// Cubic interpolation reaches this many cells into a solid.
const DEPTH: usize = 2;

/// The solid cells near the fluid, layer by layer inwards.
pub struct SolidMargin {
    cells: Vec<MarginCell>,
}

/// Cells are given as `[y, x]`.
struct MarginCell {
    cell: [usize; 2],
    /// Its neighbours in the fluid, or in an earlier layer.
    sources: Vec<[usize; 2]>,
}

impl SolidMargin {
    pub fn new(solid: &Array2<bool>, grid: Grid) -> SolidMargin {
        let mut lacks_value = solid.clone();
        let mut cells = Vec::new();
        for _ in 0..DEPTH {
            for margin_cell in next_layer(&lacks_value, grid) {
                lacks_value[margin_cell.cell] = false;
                cells.push(margin_cell);
            }
        }
        SolidMargin { cells }
    }

    /// Gives each cell of the margin the mean of its sources.
    pub fn fill(&self, values: &mut Array2<f32>) {
        for MarginCell { cell, sources } in &self.cells {
            let sum: f32 = sources.iter().map(|source| values[*source]).sum();
            values[*cell] = sum / sources.len() as f32;
        }
    }
}

/// The cells that lack a value, and have a neighbour that does not.
fn next_layer(lacks_value: &Array2<bool>, grid: Grid) -> Vec<MarginCell> {
    let mut layer = Vec::new();
    // Most rows have no solid, which a search of a whole row finds quickly.
    let has_solid = |y: &usize| lacks_value.row(*y).as_slice().is_none_or(|row| row.contains(&true));
    let cells = (0..lacks_value.nrows()).filter(has_solid).flat_map(|y| (0..lacks_value.ncols()).map(move |x| [y, x]));
    for [y, x] in cells.filter(|cell| lacks_value[*cell]) {
        let mut sources = Vec::new();
        for offset in C {
            if let Some([column, row]) = grid.neighbour([x, y], offset)
                && !lacks_value[[row, column]]
            {
                sources.push([row, column]);
            }
        }
        if !sources.is_empty() {
            layer.push(MarginCell { cell: [y, x], sources });
        }
    }
    layer
}

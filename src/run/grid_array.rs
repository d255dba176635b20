//! An array over the grid that a run needs beside the state. Its solver keeps it if it can, and the host otherwise.

use std::ops::Range;

use ndarray::{Array3, s};

use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::output::Checkpoint;
use crate::solver::{Keeper, KeptArray, Solver, transfer_bands};

pub struct GridArray {
    kind: KeptArray,
    /// Rows, columns and components.
    pub shape: [usize; 3],
    /// `None` if the solver keeps it.
    on_host: Option<Array3<f64>>,
}

/// Where the numbers of a `GridArray` are.
pub enum Whereabouts<'a> {
    Host { values: &'a mut Array3<f64>, solver: &'a mut dyn Solver },
    Solver(&'a mut dyn Keeper),
}

impl GridArray {
    /// It starts at zero.
    pub fn new(kind: KeptArray, grid: Grid, components: usize, solver: &mut dyn Solver) -> GridArray {
        let shape = [grid.ny, grid.nx, components];
        let is_kept = solver.keeper().is_some_and(|keeper| keeper.make_room(kind));
        GridArray { kind, shape, on_host: (!is_kept).then(|| Array3::zeros(shape)) }
    }

    #[cfg(test)]
    pub fn is_on_host(&self) -> bool {
        self.on_host.is_some()
    }

    pub fn whereabouts<'a>(&'a mut self, solver: &'a mut dyn Solver) -> Result<Whereabouts<'a>> {
        match &mut self.on_host {
            Some(values) => Ok(Whereabouts::Host { values, solver }),
            None => Ok(Whereabouts::Solver(keeper_of(solver)?)),
        }
    }

    pub fn read(&self, solver: &mut dyn Solver, rows: Range<usize>) -> Result<Vec<f64>> {
        match &self.on_host {
            Some(values) => Ok(values.slice(s![rows, .., ..]).iter().copied().collect()),
            None => keeper_of(solver)?.read_kept(self.kind, rows),
        }
    }

    /// Takes the values of the array `name` in `checkpoint`.
    pub fn restore(&mut self, solver: &mut dyn Solver, checkpoint: &Checkpoint, name: &str) -> Result<()> {
        if let Some(values) = &mut self.on_host {
            return checkpoint.read_into(name, values);
        }
        let mut values = Array3::zeros(self.shape);
        checkpoint.read_into(name, &mut values)?;
        let [ny, nx, _] = self.shape;
        for rows in transfer_bands(nx, 0..ny) {
            let band = values.slice(s![rows.clone(), .., ..]);
            keeper_of(solver)?.write_kept(self.kind, rows, band.as_slice().unwrap_or_default())?;
        }
        Ok(())
    }
}

fn keeper_of(solver: &mut dyn Solver) -> Result<&mut dyn Keeper> {
    solver.keeper().ok_or_else(|| Error::machine("the solver has lost an array that it kept for the run"))
}

//! The mean of the flow over time.

use std::ops::Range;

use ndarray::{Array3, s};

use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::solver::{Solver, transfer_bands};

pub struct Mean {
    /// The number of moments that have been added.
    pub count: u64,
    /// Of each field quantity, indexed `[y, x, quantity]`.
    pub sums: Array3<f64>,
}

impl Mean {
    pub fn new(grid: Grid, quantity_count: usize) -> Mean {
        Mean { count: 0, sums: Array3::zeros((grid.ny, grid.nx, quantity_count)) }
    }

    pub fn add(&mut self, solver: &mut dyn Solver) -> Result<()> {
        let (ny, nx, _) = self.sums.dim();
        for rows in transfer_bands(nx, 0..ny) {
            for (quantity, plane) in solver.fields(rows.clone())?.planes().enumerate() {
                self.sums.slice_mut(s![rows.clone(), .., quantity]).scaled_add(1.0, plane);
            }
        }
        self.count += 1;
        Ok(())
    }

    /// Replaces the values of `band`, which holds `rows`, by their means.
    pub fn fill(&self, rows: Range<usize>, band: &mut FieldSet) {
        for (quantity, plane) in band.planes_mut().enumerate() {
            *plane = &self.sums.slice(s![rows.clone(), .., quantity]) / self.count as f64;
        }
    }
}

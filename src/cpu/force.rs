//! The body force: its planes, and their sum along one row of a panel.

use std::ops::Range;

use rayon::prelude::*;

use super::lines::{CHUNK, PaddedLine, zeroed_line};
use super::panel::Panel;
use crate::grid::Grid;
use crate::physics::{Forcing, UNIFORM_SIGNALS};
use crate::storage::Real;

/// The x and the y component of the acceleration along a row.
pub type ForceLines<R> = [Box<PaddedLine<R>>; 2];

pub fn force_lines<R: Real>() -> ForceLines<R> {
    [zeroed_line(), zeroed_line()]
}

pub struct ForcePlanes<R> {
    /// Each holds the x and then the y components of row after row.
    planes: Vec<Vec<R>>,
    nx: usize,
}

impl<R: Real> ForcePlanes<R> {
    pub fn new(grid: Grid, count: usize) -> ForcePlanes<R> {
        ForcePlanes { planes: (0..count).map(|_| bytemuck::zeroed_vec(2 * grid.sites())).collect(), nx: grid.nx }
    }

    pub fn count(&self) -> usize {
        self.planes.len()
    }

    /// Makes `planes` what they must be at `step`.
    pub fn fill(&mut self, forcing: &Forcing, planes: Range<usize>, step: u64) {
        let nx = self.nx;
        for plane in planes {
            self.planes[plane].par_chunks_mut(2 * nx).enumerate().for_each(|(y, row)| {
                let values = forcing.plane_row(plane, step, nx, y).concat();
                for (to, value) in row.iter_mut().zip(values) {
                    *to = R::of(value);
                }
            });
        }
    }

    /// Writes the whole force on row `y` of `panel`, for the `amplitudes` of one step.
    pub fn sum_row(&self, panel: &Panel, y: usize, amplitudes: &[f64], force: &mut ForceLines<R>) {
        for (axis, line) in force.iter_mut().enumerate() {
            let line = &mut line.0[CHUNK..][..panel.places()];
            line.fill(R::of(amplitudes[axis]));
            for (plane, amplitude) in self.planes.iter().zip(&amplitudes[UNIFORM_SIGNALS..]) {
                if *amplitude == 0.0 {
                    continue;
                }
                let row = &plane[(2 * y + axis) * self.nx..][..self.nx];
                // The halos wrap round the ends of the row.
                let values = row[panel.column(0, self.nx)..].iter().chain(row.iter().cycle());
                for (sum, value) in line.iter_mut().zip(values) {
                    *sum += R::of(*amplitude) * *value;
                }
            }
        }
    }
}

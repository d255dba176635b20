//! The body force: its planes, and their sum at a site or along a row.

use std::ops::Range;

use rayon::prelude::*;

use super::extent::Span;
use super::planes::{Aligned, CHUNK, FIRST_PLACE};
use crate::grid::Grid;
use crate::physics::{Controls, Drive, Forcing, SOURCE, UNIFORM_SIGNALS};
use crate::storage::Real;

/// The components of the acceleration, and the source, along a row. Each is laid out as a line of populations is.
pub type ForceLines<R> = [Aligned<R>; UNIFORM_SIGNALS];

/// For rows of up to `places`.
pub fn force_lines<R: Real>(places: usize) -> ForceLines<R> {
    [(); UNIFORM_SIGNALS].map(|()| Aligned::zeros(FIRST_PLACE + places + 2 * CHUNK))
}

pub struct ForcePlanes<R> {
    /// Each holds the `components` in turn, of row after row.
    planes: Vec<Vec<R>>,
    components: usize,
    nx: usize,
}

/// The force in one step.
#[derive(Clone, Copy)]
pub struct StepForce<'a, R> {
    planes: &'a ForcePlanes<R>,
    /// The uniform part, and then the amplitude of each plane.
    amplitudes: &'a [f64],
}

impl<R: Real> ForcePlanes<R> {
    pub fn new(grid: Grid, forcing: &Forcing, depth: usize) -> ForcePlanes<R> {
        let components = forcing.stored_components();
        let planes = (0..forcing.plane_count(depth)).map(|_| bytemuck::zeroed_vec(components * grid.sites()));
        ForcePlanes { planes: planes.collect(), components, nx: grid.nx }
    }

    pub fn memory_bytes(&self) -> usize {
        self.planes.iter().map(|plane| size_of_val(plane.as_slice())).sum()
    }

    pub fn count(&self) -> usize {
        self.planes.len()
    }

    /// Makes `planes` what they must be at `step`.
    pub fn fill(&mut self, forcing: &Forcing, planes: Range<usize>, step: u64, controls: &Controls) {
        let nx = self.nx;
        for plane in planes {
            self.planes[plane].par_chunks_mut(self.components * nx).enumerate().for_each(|(y, row)| {
                let values = forcing.plane_row(plane, step, nx, y, controls).concat();
                for (to, value) in row.iter_mut().zip(values) {
                    *to = R::of(value);
                }
            });
        }
    }

    pub fn with<'a>(&'a self, amplitudes: &'a [f64]) -> StepForce<'a, R> {
        StepForce { planes: self, amplitudes }
    }
}

impl<R: Real> StepForce<'_, R> {
    pub fn is_uniform(&self) -> bool {
        self.planes.count() == 0
    }

    /// The amplitude of each plane that has one, and its row `y` of the components along `axis`.
    fn rows(&self, axis: usize, y: usize) -> impl Iterator<Item = (R, &[R])> {
        let ForcePlanes { nx, components, .. } = *self.planes;
        let planes = self.planes.planes.iter().zip(&self.amplitudes[UNIFORM_SIGNALS..]);
        let acting = planes.filter(|(_, amplitude)| **amplitude != 0.0);
        acting.map(move |(plane, amplitude)| (R::of(*amplitude), &plane[(components * y + axis) * nx..][..nx]))
    }

    pub fn at(&self, [x, y]: [usize; 2]) -> Drive {
        let component = |axis: usize| -> f64 {
            let uniform = R::of(self.amplitudes[axis]);
            self.rows(axis, y).fold(uniform, |sum, (amplitude, row)| sum + amplitude * row[x]).into()
        };
        let source = if self.planes.components > SOURCE { component(SOURCE) } else { 0.0 };
        Drive { acceleration: [component(0), component(1)], source }
    }

    /// Writes it at the places of `columns` in row `y`.
    pub fn sum_row(&self, columns: &Span, y: usize, force: &mut ForceLines<R>) {
        for (axis, line) in force.iter_mut().enumerate().take(self.planes.components) {
            let line = &mut line.values_mut()[FIRST_PLACE..][..columns.places()];
            line.fill(R::of(self.amplitudes[axis]));
            for (amplitude, row) in self.rows(axis, y) {
                // The halos wrap round the ends of the row.
                let mut first = columns.in_grid(0);
                let mut rest = &mut line[..];
                while !rest.is_empty() {
                    let (part, after) = rest.split_at_mut(rest.len().min(row.len() - first));
                    for (sum, value) in part.iter_mut().zip(&row[first..]) {
                        *sum += amplitude * *value;
                    }
                    rest = after;
                    first = 0;
                }
            }
        }
    }
}

//! A validated, immutable problem in lattice units: all that a solver needs.

mod forcing;
mod initial;
mod stencil;

pub use forcing::Forcing;
pub use initial::Initial;
pub use stencil::Stencil;

use std::ops::Range;

use crate::fields::{Fields, Moments};
use crate::geometry::{Boundaries, Geometry};
use crate::grid::Grid;
use crate::model::Model;
use crate::units::Units;

pub struct Probe {
    pub name: String,
    pub stencil: Stencil,
}

pub struct Problem {
    pub boundaries: Boundaries,
    pub geometry: Geometry,
    pub units: Units,
    pub model: Model,
    pub forcing: Forcing,
    pub initial: Initial,
    pub probes: Vec<Probe>,
}

impl Problem {
    pub fn grid(&self) -> Grid {
        self.boundaries.grid
    }

    /// All that changes with time, for the update that ends at `step`: the links' signals, the
    /// uniform force, and the amplitude of each of `planes` planes of force.
    pub fn signals(&self, step: u64, planes: usize) -> Vec<f64> {
        let mut signals = self.geometry.signals.at(step);
        signals.extend(self.forcing.amplitudes(step, planes));
        signals
    }

    /// `rows` in the case's units, from the lattice moments that `row` gives for each.
    pub fn fields(&self, rows: Range<usize>, row: impl Fn(usize) -> Vec<Moments> + Sync) -> Fields {
        let mut fields = Fields::zeros(rows.len(), self.grid().nx);
        let (speed, pressure) = (self.units.velocity(), self.units.pressure());
        ndarray::Zip::indexed(fields.pressure.rows_mut())
            .and(fields.ux.rows_mut())
            .and(fields.uy.rows_mut())
            .and(fields.solid.rows_mut())
            .par_for_each(|y, mut p, mut ux, mut uy, mut solid| {
                for (x, moments) in row(rows.start + y).into_iter().enumerate() {
                    (p[x], ux[x], uy[x]) = (moments[0] * pressure, moments[1] * speed, moments[2] * speed);
                    solid[x] = self.geometry.is_solid([x, rows.start + y]);
                }
            });
        fields
    }

    /// Where the uniform force starts in `signals`.
    pub fn force_signal(&self) -> usize {
        self.geometry.signals.count()
    }
}

//! A validated, immutable problem in lattice units: all that a solver needs.

mod compose;
mod forcing;
mod initial;
mod stencil;

pub use forcing::Forcing;
pub use initial::{Initial, InitialFlow, Swirl};
pub use stencil::{Locator, Stencil};

use std::ops::Range;
use std::sync::Arc;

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
    /// Rows at each end that are copies of another process's.
    pub halo: usize,
    /// Of a stack: the problems whose rows follow each other in it.
    pub stacked: Vec<Arc<Problem>>,
}

impl Problem {
    pub fn grid(&self) -> Grid {
        self.boundaries.grid
    }

    pub fn owned_rows(&self) -> Range<usize> {
        self.halo..self.grid().ny - self.halo
    }

    /// The owned rows that `steps` steps make depend on the halos.
    pub fn edge_rows(&self, steps: usize) -> [Range<usize>; 2] {
        let owned = self.owned_rows();
        let lower = owned.start..(owned.start + steps).min(owned.end);
        [lower.clone(), owned.end.saturating_sub(steps).max(lower.end)..owned.end]
    }

    /// The independent flows in it.
    pub fn members(&self) -> Vec<&Problem> {
        if self.stacked.is_empty() { vec![self] } else { self.stacked.iter().map(Arc::as_ref).collect() }
    }

    /// All that changes with time, for the update that ends at `step`: the links' signals, the
    /// uniform force, and the amplitude of each of `planes` planes of force. A stack has these for each member.
    pub fn signals(&self, step: u64, planes: usize) -> Vec<f64> {
        let (mut signals, before_force) = (Vec::new(), self.force_signal());
        for member in self.members() {
            let start = signals.len();
            signals.extend(member.geometry.signals.at(step));
            signals.resize(start + before_force, 0.0);
            signals.extend(member.forcing.amplitudes(step, planes));
        }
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
        self.stacked.iter().map(|member| member.force_signal()).fold(self.geometry.signals.count(), usize::max)
    }
}

//! The populations at step 0.

use std::ops::Range;

use rayon::prelude::*;

use super::definition::Problem;
use super::initial::InitialRow;
use crate::expr::Moment;
use crate::grid::centres;
use crate::lattice::{C, OPPOSITE, Populations, W, along};
use crate::physics::{Controls, Dynamics, Model};

/// Rows that one thread makes together, so that few are evaluated twice for the gradients.
const ROWS_TOGETHER: usize = 8;

const EAST: usize = 1;
const NORTH: usize = 3;

/// The rows below, at and above the one in hand.
type ThreeRows = [InitialRow; 3];

impl Problem {
    /// Whether all populations start at zero, as fresh memory does.
    pub fn starts_at_rest(&self) -> bool {
        self.initial.is_still() && self.physics.parameters.force.is_zero()
    }

    /// Replaces `state` with that of `rows` at step 0, in the form that `Solver::write_rows` takes.
    pub fn initial_state(&self, rows: Range<usize>, controls: &Controls, state: &mut Vec<f64>) {
        let row_length = self.grid().nx * self.physics.width();
        state.resize(rows.len() * row_length, 0.0);
        state.par_chunks_mut(ROWS_TOGETHER * row_length).enumerate().for_each(|(index, band)| {
            for set in &self.physics.sets {
                match set.dynamics {
                    Dynamics::Flow(_) => self.start_flow(controls, rows.start + index * ROWS_TOGETHER, band),
                }
            }
        });
    }

    /// Writes the flow's populations into every site of `band`, which holds whole rows from `first_row` on.
    fn start_flow(&self, controls: &Controls, first_row: usize, band: &mut [f64]) {
        let grid = self.grid();
        let width = self.physics.width();
        let xs = centres(grid.nx);
        let start = Moment { t: 0.0, courses: &controls.courses };
        let row_beside = |y: usize, up: i32| {
            let [_, y] = grid.wrapped([0, y], [0, up]);
            self.initial.row(grid, &xs, y as f64 + 0.5, &controls.courses)
        };
        let mut rows = [InitialRow::default(), row_beside(first_row, -1), row_beside(first_row, 0)];
        for (y, sites) in (first_row..).zip(band.chunks_mut(grid.nx * width)) {
            rows.rotate_left(1);
            rows[2] = row_beside(y, 1);
            let acceleration = &self.physics.parameters.force.acceleration;
            let [gx, gy] = acceleration.each_ref().map(|component| component.eval_row(&xs, y as f64 + 0.5, start));
            for (x, site) in sites.chunks_exact_mut(width).enumerate() {
                let f = self.initial_flow_at(controls.model, [x, y], &rows, [gx[x], gy[x]]);
                site[..f.len()].copy_from_slice(&f);
            }
        }
    }

    /// Equilibrium, plus the viscous stress of the initial flow, as both are after a collision.
    /// Without the stress, the first steps would ring.
    fn initial_flow_at(&self, model: Model, site: [usize; 2], rows: &ThreeRows, acceleration: [f64; 2]) -> Populations {
        if self.geometry.is_solid(site) {
            return Populations::default();
        }
        let d_dx = self.velocity_gradient(site, rows, EAST);
        let d_dy = self.velocity_gradient(site, rows, NORTH);
        let excess = rows[1].excess_density[site[0]];
        let u = self.velocity_beside(site, rows, [0, 0]);
        let inertia = model.inertia(excess);
        let isotropic = 1.5 * (u[0] * u[0] + u[1] * u[1]);
        std::array::from_fn(|i| {
            let [cx, cy] = C[i].map(f64::from);
            let strain = (cx * cx - cy * cy) * (d_dx[0] - d_dy[1]) / 2.0 + cx * cy * (d_dx[1] + d_dy[0]);
            let flow = 3.0 * along(i, u) + 4.5 * along(i, u).powi(2) - isotropic + 1.5 * along(i, acceleration);
            W[i] * (excess + inertia * (flow + 3.0 * (1.0 - model.tau) * strain))
        })
    }

    /// The derivative of the velocity in the direction `forward`. It is one-sided beside a wall, and zero between two.
    #[inline]
    fn velocity_gradient(&self, site: [usize; 2], rows: &ThreeRows, forward: usize) -> [f64; 2] {
        let reach = |i: usize| if self.geometry.is_open(site, i) { C[i] } else { [0, 0] };
        let ahead = reach(forward);
        let behind = reach(OPPOSITE[forward]);
        let distance = if ahead != [0, 0] && behind != [0, 0] { 2.0 } else { 1.0 };
        let u_ahead = self.velocity_beside(site, rows, ahead);
        let u_behind = self.velocity_beside(site, rows, behind);
        [0, 1].map(|axis| (u_ahead[axis] - u_behind[axis]) / distance)
    }

    #[inline]
    fn velocity_beside(&self, site: [usize; 2], rows: &ThreeRows, [right, up]: [i32; 2]) -> [f64; 2] {
        let [ux, uy] = &rows[(1 + up) as usize].velocity;
        let [x, _] = self.grid().wrapped(site, [right, 0]);
        [ux[x], uy[x]]
    }
}

//! The populations at step 0.

use std::ops::Range;

use rayon::prelude::*;

use super::definition::Problem;
use super::initial::{Initial, InitialRow, ThreeRows};
use crate::expr::Moment;
use crate::grid::centres;
use crate::lattice::{C, OPPOSITE, Q};
use crate::physics::{Controls, Drive, LocalFlow, Model, SCALAR_PLANES};

/// Rows that one thread makes together, so that few are evaluated twice for the gradients.
const ROWS_TOGETHER: usize = 8;

const EAST: usize = 1;
const NORTH: usize = 3;

impl Problem {
    /// Whether all populations start at zero, as fresh memory does.
    pub fn starts_at_rest(&self) -> bool {
        self.initial.is_still() && !self.physics.parameters.force.accelerates() && self.physics.sets.len() == 1
    }

    /// Replaces `state` with that of `rows` in the flow `initial`, in the form that `Solver::write_rows` takes.
    pub fn initial_state(&self, initial: &Initial, rows: Range<usize>, controls: &Controls, state: &mut Vec<f64>) {
        let row_length = self.grid().nx * self.physics.width();
        state.resize(rows.len() * row_length, 0.0);
        state.par_chunks_mut(ROWS_TOGETHER * row_length).enumerate().for_each(|(index, band)| {
            self.start_band(initial, controls, rows.start + index * ROWS_TOGETHER, band);
        });
    }

    /// Writes every site of `band`, which holds whole rows from `first_row` on.
    fn start_band(&self, initial: &Initial, controls: &Controls, first_row: usize, band: &mut [f64]) {
        let grid = self.grid();
        let width = self.physics.width();
        let xs = centres(grid.nx);
        let start = Moment { t: 0.0, courses: &controls.courses };
        let row_beside = |y: usize, up: i32| {
            let [_, y] = grid.wrapped([0, y], [0, up]);
            initial.row(grid, &xs, y as f64 + 0.5, &controls.courses)
        };
        let mut rows = [InitialRow::default(), row_beside(first_row, -1), row_beside(first_row, 0)];
        for (y, sites) in (first_row..).zip(band.chunks_mut(grid.nx * width)) {
            rows.rotate_left(1);
            rows[2] = row_beside(y, 1);
            let components = &self.physics.parameters.force.components;
            let [gx, gy, source] = components.each_ref().map(|part| part.eval_row(&xs, y as f64 + 0.5, start));
            for (x, site) in sites.chunks_exact_mut(width).enumerate() {
                let drive = Drive { acceleration: [gx[x], gy[x]], source: source[x] };
                self.start_site(controls.model, [x, y], &rows, drive, site);
            }
        }
    }

    fn start_site(&self, model: Model, [x, y]: [usize; 2], rows: &ThreeRows, drive: Drive, stored: &mut [f64]) {
        stored.fill(0.0);
        let row = &self.geometry.rows[y];
        let mut push = drive.acceleration;
        if let Some(scalar) = self.physics.scalar().filter(|_| row.holds_scalar(x)) {
            let inertia = if row.is_solid(x) { 0.0 } else { model.inertia(rows[1].excess_density[x]) };
            let j = self.velocity_beside([x, y], rows, [0, 0]).map(|component| inertia * component);
            stored[SCALAR_PLANES].copy_from_slice(&self.initial_scalar_at(scalar, [x, y], rows, j, drive.source));
            push = [0, 1].map(|axis| push[axis] + scalar.buoyancy[axis] * rows[1].scalar[x]);
        }
        if !row.is_solid(x) {
            let in_medium = self.physics.parameters.media[row.scalar.medium_at(x)].flow(model);
            self.start_flow(in_medium, [x, y], rows, push, stored);
        }
    }

    /// `push` is the acceleration without the drag.
    fn start_flow(&self, model: Model, site: [usize; 2], rows: &ThreeRows, push: [f64; 2], stored: &mut [f64]) {
        let d_dx = self.velocity_gradient(site, rows, EAST);
        let d_dy = self.velocity_gradient(site, rows, NORTH);
        let stretching = d_dx[0] - d_dy[1];
        let shearing = d_dx[1] + d_dy[0];
        let mut tau = model.tau;
        if let Some((rheology, plane)) = model.rheology.zip(self.physics.viscosity_plane()) {
            stored[plane] = rheology.on_lattice(model.viscosity(), stretching.hypot(shearing));
            tau = 0.5 + 3.0 * stored[plane];
        }
        let excess = rows[1].excess_density[site[0]];
        // A drag this strong has stopped the fluid within the first step, and would leave it ringing.
        let is_stopped = model.drag() > 1.0;
        let u =
            if is_stopped { push.map(|part| part / model.drag()) } else { self.velocity_beside(site, rows, [0, 0]) };
        let acceleration = [0, 1].map(|axis| push[axis] - model.drag() * u[axis]);
        let inertia = model.inertia(excess);
        let flow = LocalFlow { excess_density: excess, inertia, velocity: u, acceleration, stretching, shearing, tau };
        stored[..Q].copy_from_slice(&flow.populations());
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

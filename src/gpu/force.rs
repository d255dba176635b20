//! Uploads the planes of force. Each upload lands before the next submission.

use std::ops::Range;

use rayon::prelude::*;

use super::reals::push_reals;
use super::slabs::Slabs;

impl Slabs {
    /// Uploads the planes that a `member` needs when it starts at `step`.
    pub fn start_force(&self, member: usize, step: u64) {
        let force = &self.problem.physics.parameters.force;
        for plane in force.first_planes(step, self.config.force_planes) {
            self.upload_force(member, plane, step);
        }
    }

    /// Uploads the planes that change for `step`.
    pub fn refresh_force(&self, step: u64) {
        let force = &self.problem.physics.parameters.force;
        for plane in force.stale_planes(step, self.config.force_planes) {
            for member in 0..self.config.members {
                self.upload_force(member, plane, step);
            }
        }
    }

    fn upload_force(&self, member: usize, plane: usize, step: u64) {
        let problem = self.problem.members()[member];
        let extent = self.partition.extent;
        let row_bytes = 2 * self.config.precision.real_bytes() * extent.pitch;
        // The row of the force, and that of the source if there is one.
        let row = |y: usize| -> Vec<Vec<u8>> {
            let force = &problem.physics.parameters.force;
            let components = force.plane_row(plane, step, extent.nx, y, &self.controls[member]);
            let as_vectors = |pair: &[Vec<f64>]| {
                let vector = |x: usize| [pair[0][x], pair.get(1).map_or(0.0, |second| second[x])];
                let mut bytes = Vec::new();
                push_reals(&mut bytes, self.config.precision, (0..extent.nx).flat_map(vector));
                bytes.resize(row_bytes, 0);
                bytes
            };
            components.chunks(2).map(as_vectors).collect()
        };
        // A stack is one slab, with no halo.
        let own_rows: Range<usize> = 0..problem.grid().ny;
        for (index, slab) in self.slabs.iter().enumerate() {
            let grid_rows: Vec<usize> = self.partition.grid_rows(index).filter(|y| own_rows.contains(y)).collect();
            let rows: Vec<Vec<Vec<u8>>> = grid_rows.into_par_iter().map(row).collect();
            for part in 0..rows.first().map_or(0, Vec::len) {
                let first_row = (part * self.config.force_planes + plane) * extent.rows + member * own_rows.len();
                let bytes = Vec::from_iter(rows.iter().map(|row| row[part].as_slice())).concat();
                self.device.queue.write_buffer(&slab.force, (first_row * row_bytes) as u64, &bytes);
            }
        }
    }
}

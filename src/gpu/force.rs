//! Uploads the planes of force. Each upload lands before the next submission.

use std::ops::Range;

use rayon::prelude::*;

use super::slabs::Slabs;
use super::tables::push_reals;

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
        let row = |y: usize| {
            let force = &problem.physics.parameters.force;
            let [gx, gy] = force.plane_row(plane, step, extent.nx, y, &self.controls[member]);
            let mut bytes = Vec::new();
            push_reals(&mut bytes, self.config.precision, gx.into_iter().zip(gy).flat_map(<[f64; 2]>::from));
            bytes.resize(row_bytes, 0);
            bytes
        };
        // A stack is one slab, with no halo.
        let own_rows: Range<usize> = 0..problem.grid().ny;
        let first_row = plane * extent.rows + member * own_rows.len();
        for (index, slab) in self.slabs.iter().enumerate() {
            let grid_rows: Vec<usize> = self.partition.grid_rows(index).filter(|y| own_rows.contains(y)).collect();
            let rows: Vec<Vec<u8>> = grid_rows.into_par_iter().map(row).collect();
            self.device.queue.write_buffer(&slab.force, (first_row * row_bytes) as u64, &rows.concat());
        }
    }
}

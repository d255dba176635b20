//! Paints the scalar of a running flow.

use crate::error::Result;
use crate::geometry::shape::{Bounds, distance, offset_from};
use crate::grid::{Point, centre};
use crate::lattice::momentum;
use crate::physics::{LocalScalar, SCALAR_PLANES};
use crate::problem::Problem;
use crate::solver::{Solver, transfer_bands};

/// In cells: the width over which the dye fades out. A sharper edge would ring.
const SOFT_EDGE: f64 = 2.0;

/// The way of a round brush, in the case's units.
pub struct Brushstroke<'a> {
    /// There is at least one.
    pub points: &'a [Point],
    pub radius: f64,
    /// What the scalar becomes.
    pub value: f64,
}

impl Brushstroke<'_> {
    /// `solver` is that of one block, which has this `problem`. It must be started again afterwards.
    pub(super) fn paint(&self, solver: &mut dyn Solver, problem: &Problem) -> Result<()> {
        let Some(model) = problem.physics.scalar() else { return Ok(()) };
        let grid = problem.grid();
        let width = problem.physics.width();
        let points = Vec::from_iter(self.points.iter().map(|point| problem.units.to_lattice(*point)));
        let reach = problem.units.to_cells(self.radius) + SOFT_EDGE / 2.0;
        let Bounds { min, max } = Bounds::of(points.iter().copied()).grown(reach);
        let [columns, rows] =
            [0, 1].map(|axis| min[axis] as usize..(max[axis].ceil() as usize).min(grid.cells()[axis]));
        let strength = |site: [usize; 2]| {
            let segments = points.iter().zip(points.iter().skip(1).chain(points.last()));
            let offsets = segments.map(|(from, to)| offset_from(&[*from, *to], centre(site)));
            let distances = offsets.map(|offset| distance(offset, [0.0; 2]));
            ((reach - distances.fold(f64::INFINITY, f64::min)) / SOFT_EDGE).min(1.0)
        };

        for band in transfer_bands(grid.nx, rows) {
            let mut state = solver.read_rows(band.clone())?;
            for (y, row) in band.clone().zip(state.chunks_mut(grid.nx * width)) {
                let geometry = &problem.geometry.rows[y];
                for x in columns.clone().filter(|x| !geometry.is_solid(*x)) {
                    let share = strength([x, y]);
                    if share <= 0.0 {
                        continue;
                    }
                    let site = &mut row[x * width..][..width];
                    let dyed = LocalScalar {
                        value: problem.units.scalar.to_lattice(self.value),
                        momentum: momentum(site),
                        diffused: [0.0; 2],
                        source: 0.0,
                        capacity: problem.physics.parameters.media[geometry.scalar.medium_at(x)].capacity,
                    };
                    for (population, dyed) in site[SCALAR_PLANES].iter_mut().zip(dyed.populations(model)) {
                        *population += share * (dyed - *population);
                    }
                }
            }
            solver.write_rows(band.start, &state)?;
        }
        Ok(())
    }
}

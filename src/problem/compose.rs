//! Problems made from others: one process's share of the rows, and many small flows as one.

use std::ops::Range;
use std::sync::Arc;

use super::definition::Problem;
use super::probe::Probe;
use super::stencil::Stencil;
use crate::geometry::{Boundaries, Geometry, Row};
use crate::grid::{Grid, wrap};

impl Problem {
    /// The `members` one above the other. They have one grid and one kind of model, and no planes of force.
    pub fn stack(members: Vec<Arc<Problem>>) -> Problem {
        let rows = members.iter().flat_map(|member| member.geometry.rows.iter().cloned()).collect();
        let mut stack = members[0].with_rows(rows);
        stack.stacked = members;
        stack
    }

    /// The rows `owned`, between `halo` more at each end. Only the owned ones count in its readings.
    #[cfg_attr(not(feature = "mpi"), allow(dead_code))]
    pub fn window(&self, owned: Range<usize>, halo: usize) -> Problem {
        let ny = self.grid().ny;
        let first = owned.start as i64 - halo as i64;
        let end = (owned.end + halo) as i64;
        let mut window = self.with_rows((first..end).map(|y| self.geometry.rows[wrap(y, ny)].clone()).collect());
        // Its first and last rows are no sides of the domain.
        window.boundaries.grid.periodic[1] = true;
        window.halo = halo;
        window.physics.parameters.force.shift_rows(first, ny);
        window.geometry.frames.clone_from(&self.geometry.frames);
        for frame in &mut window.geometry.frames {
            frame.centre[1] -= first as f64;
        }
        window.probes = self.probes.iter().map(|probe| part_of_probe(probe, &owned, halo)).collect();
        window
    }

    /// A problem like this one with other rows, and nothing to watch.
    fn with_rows(&self, rows: Vec<Row>) -> Problem {
        let grid = Grid { ny: rows.len(), ..self.grid() };
        Problem {
            boundaries: Boundaries { grid, ..self.boundaries.clone() },
            geometry: Geometry { rows, frames: Vec::new(), signals: self.geometry.signals.clone() },
            units: self.units,
            physics: self.physics.clone(),
            initial: self.initial.clone(),
            probes: Vec::new(),
            halo: 0,
            stacked: Vec::new(),
        }
    }
}

/// The probe's sites in the rows `owned`, as a window numbers them. The parts of all windows add up to its value.
fn part_of_probe(probe: &Probe, owned: &Range<usize>, halo: usize) -> Probe {
    let mut sites = Vec::new();
    for &([x, y], weight) in &probe.stencil.0 {
        if owned.contains(&y) {
            sites.push(([x, y - owned.start + halo], weight));
        }
    }
    Probe { name: probe.name.clone(), stencil: Stencil(sites) }
}

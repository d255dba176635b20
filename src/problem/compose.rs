//! Problems made from others: one process's share of the rows, and many small flows as one.

use std::sync::Arc;

use super::Problem;
use crate::geometry::{Boundaries, Geometry};
use crate::grid::Grid;

impl Problem {
    /// A problem like this one with other rows, and nothing to watch.
    fn with_rows(&self, rows: Vec<crate::geometry::Row>, periodic: [bool; 2]) -> Problem {
        let grid = Grid { nx: self.grid().nx, ny: rows.len(), periodic };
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

    /// The `members` one above the other. They have one grid and one kind of model, and no planes of force.
    pub fn stack(members: Vec<Arc<Problem>>) -> Problem {
        let rows = members.iter().flat_map(|member| member.geometry.rows.iter().cloned()).collect();
        Problem { stacked: members.clone(), ..members[0].with_rows(rows, members[0].grid().periodic) }
    }

    /// The rows `owned`, between `halo` more at each end. Only the owned ones count in its readings.
    #[cfg(feature = "mpi")]
    pub fn window(&self, owned: std::ops::Range<usize>, halo: usize) -> Problem {
        let (grid, first) = (self.grid(), owned.start as i64 - halo as i64);
        let rows =
            (first..(owned.end + halo) as i64).map(|y| self.geometry.rows[crate::grid::wrap(y, grid.ny)].clone());
        let mut window = self.with_rows(rows.collect(), [grid.periodic[0], true]);
        window.halo = halo;
        window.physics.parameters.force.window = Some((first, grid.ny));
        window.geometry.frames.clone_from(&self.geometry.frames);
        window.geometry.frames.iter_mut().for_each(|frame| frame.centre[1] -= first as f64);
        for probe in &self.probes {
            let here = probe.stencil.0.iter().filter(|([_, y], _)| owned.contains(y));
            let stencil = super::Stencil(here.map(|&([x, y], weight)| ([x, y - owned.start + halo], weight)).collect());
            window.probes.push(super::Probe { name: probe.name.clone(), stencil });
        }
        window
    }
}

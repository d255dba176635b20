//! Cuts the grid into slabs of whole rows, each small enough for one binding.

use std::ops::Range;

use super::shader::{Extent, Variant};
use super::tables::{MAX_LINKS, link_bytes};
use crate::error::{Error, Result};
use crate::grid::wrap;
use crate::lattice::Q;
use crate::problem::Problem;
use crate::solver::Layout;

/// The slabs form a ring. A lone slab has no halo, and wraps onto itself.
#[derive(Clone, Debug)]
pub struct Partition {
    pub extent: Extent,
    pub owned: Vec<Range<usize>>,
    ny: usize,
}

/// `rows` rows that go from a slab's own to another's halo. Each end is a slab and a row in it.
#[derive(Clone, Copy, Debug)]
pub struct HaloCopy {
    pub from: (usize, usize),
    pub to: (usize, usize),
    pub rows: usize,
}

/// Even, because sites are marched in pairs; and on wide grids, whole cache lines.
pub fn pitch(nx: usize) -> usize {
    nx.next_multiple_of(if nx >= 512 { 32 } else { 2 })
}

impl Partition {
    /// Slabs for passes of up to `depth` steps.
    pub fn new(problem: &Problem, variant: &Variant, depth: usize, limit: u64) -> Result<Partition> {
        let (nx, ny, precision) = (problem.grid().nx, problem.grid().ny, variant.precision);
        let row_bytes = pitch(nx) * (Q * precision.bytes()).max(2 * precision.real_bytes() * variant.force_planes);
        let max_links = (limit as usize / link_bytes(precision)).min(MAX_LINKS);
        let mut capacity = limit as usize / row_bytes;
        loop {
            let halo = if capacity >= ny { 0 } else { depth };
            if capacity <= 2 * halo {
                let needed = (2 * depth + 1) * row_bytes;
                return Err(Error::at("solver.max_binding_bytes", format!(
                    "a binding of {limit} bytes cannot hold one row of this grid with {depth} halo rows at each side"
                ))
                .help(format!("allow more than {needed} bytes, lower solver.steps_per_pass, or turn the domain so that its long side is y")));
            }
            let height = ny.div_ceil(ny.div_ceil(capacity - 2 * halo));
            let owned = (0..ny).step_by(height).map(|first| first..(first + height).min(ny)).collect();
            let partition =
                Partition { extent: Extent { nx, pitch: pitch(nx), rows: height + 2 * halo, halo }, owned, ny };
            let links =
                |slab: usize| partition.grid_rows(slab).map(|y| problem.geometry.rows[y].links.len()).sum::<usize>();
            if (0..partition.owned.len()).all(|slab| links(slab) <= max_links) {
                return Ok(partition);
            }
            capacity = partition.extent.rows.min(ny) * 3 / 4;
        }
    }

    /// The grid's row for each row of a slab, halos included.
    pub fn grid_rows(&self, slab: usize) -> impl Iterator<Item = usize> + '_ {
        let (owned, halo) = (&self.owned[slab], self.extent.halo as i64);
        (owned.start as i64 - halo..owned.end as i64 + halo).map(|y| wrap(y, self.ny))
    }

    /// The slab that owns the grid's row `y`, and the row's place in it.
    pub fn locate(&self, y: usize) -> (usize, usize) {
        let slab = y / self.owned[0].len();
        (slab, y - self.owned[slab].start + self.extent.halo)
    }

    /// The parts of `rows` that lie in one slab each.
    pub fn split(&self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> + '_ {
        self.owned
            .iter()
            .map(move |owned| owned.start.max(rows.start)..owned.end.min(rows.end))
            .filter(|part| !part.is_empty())
    }

    /// A halo may reach over several slabs, where those are thinner than it is.
    pub fn halo_copies(&self) -> Vec<HaloCopy> {
        let mut copies: Vec<HaloCopy> = Vec::new();
        for (slab, owned) in self.owned.iter().enumerate() {
            let own = self.extent.halo..self.extent.halo + owned.len();
            for (row, y) in self.grid_rows(slab).enumerate().filter(|(row, _)| !own.contains(row)) {
                let (from, to) = (self.locate(y), (slab, row));
                let continued = |(slab, row): (usize, usize), rows: usize| (slab, row + rows);
                match copies.last_mut() {
                    Some(last) if continued(last.from, last.rows) == from && continued(last.to, last.rows) == to => {
                        last.rows += 1
                    }
                    _ => copies.push(HaloCopy { from, to, rows: 1 }),
                }
            }
        }
        copies
    }

    /// The bytes of a slab's buffer that hold `rows` rows from its row `first`.
    pub fn byte_ranges(
        &self,
        variant: &Variant,
        first: usize,
        rows: usize,
    ) -> impl Iterator<Item = Range<u64>> + use<> {
        let planes = if variant.layout == Layout::Soa { Q } else { 1 };
        let row_bytes = (self.extent.pitch * variant.precision.bytes() * Q / planes) as u64;
        let plane_rows = self.extent.rows;
        (0..planes)
            .map(move |plane| (plane * plane_rows + first) as u64)
            .map(move |row| row * row_bytes..(row + rows as u64) * row_bytes)
    }
}

//! Cuts the grid into slabs of whole rows, each small enough for one binding.

use std::ops::Range;

use super::records::table_length;
use super::shader::{ShaderConfig, SlabExtent};
use super::tables::{MAX_LINKS, link_bytes};
use crate::error::{Error, Result};
use crate::grid::wrap;
use crate::problem::Problem;
use crate::solver::{LOW_MEMORY_SLABS, Layout, Memory};

/// The sites in a cache line of f32.
const CACHE_LINE_SITES: usize = 32;
/// From this width on, padding a row to whole cache lines wastes at most a sixteenth of it.
const WIDE_GRID: usize = 16 * CACHE_LINE_SITES;

/// The slabs form a ring. A lone slab has no halo, and wraps onto itself.
#[derive(Clone, Debug)]
pub struct Partition {
    pub extent: SlabExtent,
    /// Each slab's rows of the grid. All but the last have the same number.
    pub owned: Vec<Range<usize>>,
    ny: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlabRow {
    pub slab: usize,
    /// From the first row of its lower halo.
    pub row: usize,
}

/// `rows` rows that go from a slab's own to another's halo.
#[derive(Clone, Copy, Debug)]
pub struct HaloCopy {
    pub from: SlabRow,
    pub to: SlabRow,
    pub rows: usize,
}

impl HaloCopy {
    fn is_followed_by(&self, next: HaloCopy) -> bool {
        let after = |first: SlabRow| SlabRow { row: first.row + self.rows, ..first };
        after(self.from) == next.from && after(self.to) == next.to
    }
}

/// The sites from one row to the next: even, because sites are marched in pairs, and on wide grids whole cache lines.
pub fn pitch(nx: usize) -> usize {
    nx.next_multiple_of(if nx >= WIDE_GRID { CACHE_LINE_SITES } else { 2 })
}

impl Partition {
    /// The fewest slabs for passes of up to `depth` steps, with no buffer of more than `limit` bytes.
    pub fn new(problem: &Problem, config: &ShaderConfig, depth: usize, limit: u64) -> Result<Partition> {
        let grid = problem.grid();
        let row_bytes = pitch(grid.nx) * config.site_bytes().max(config.force_bytes());
        let max_links = (limit as usize / link_bytes(config.precision)).min(MAX_LINKS);
        let mut max_rows = limit as usize / row_bytes;
        if config.memory == Some(Memory::Low) {
            max_rows = max_rows.min(thriftiest_rows(grid.ny, depth));
        }
        loop {
            let halo = if max_rows >= grid.ny { 0 } else { depth };
            if max_rows <= 2 * halo {
                return Err(no_room_for_a_row(limit, depth, row_bytes));
            }
            let count = grid.ny.div_ceil(max_rows - 2 * halo);
            let height = grid.ny.div_ceil(count);
            let partition = Partition {
                extent: SlabExtent { nx: grid.nx, pitch: pitch(grid.nx), rows: height + 2 * halo, halo },
                owned: (0..grid.ny).step_by(height).map(|first| first..(first + height).min(grid.ny)).collect(),
                ny: grid.ny,
            };
            if (0..partition.owned.len()).all(|slab| partition.links_in(slab, problem, config) <= max_links) {
                return Ok(partition);
            }
            // The links of some slab do not fit, so thinner ones are tried.
            max_rows = partition.extent.rows.min(grid.ny) * 3 / 4;
        }
    }

    fn links_in(&self, slab: usize, problem: &Problem, config: &ShaderConfig) -> usize {
        let rows = self.grid_rows(slab).map(|y| table_length(config.lane_rules, &problem.geometry.rows[y]));
        rows.sum()
    }

    /// The grid's row for each row of a slab, halos included.
    pub fn grid_rows(&self, slab: usize) -> impl Iterator<Item = usize> + '_ {
        let owned = &self.owned[slab];
        let halo = self.extent.halo as i64;
        (owned.start as i64 - halo..owned.end as i64 + halo).map(|y| wrap(y, self.ny))
    }

    /// Where the grid's row `y` is owned.
    pub fn locate(&self, y: usize) -> SlabRow {
        let slab = y / self.owned[0].len();
        SlabRow { slab, row: y - self.owned[slab].start + self.extent.halo }
    }

    /// The parts of `rows` that lie in one slab each.
    pub fn split(&self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> + '_ {
        self.owned.iter().map(move |owned| overlap(owned, &rows)).filter(|part| !part.is_empty())
    }

    /// A halo may reach over several slabs, where those are thinner than it is.
    pub fn halo_copies(&self) -> Vec<HaloCopy> {
        let mut copies: Vec<HaloCopy> = Vec::new();
        for (slab, owned) in self.owned.iter().enumerate() {
            let own = self.extent.halo..self.extent.halo + owned.len();
            for (row, y) in self.grid_rows(slab).enumerate().filter(|(row, _)| !own.contains(row)) {
                let copy = HaloCopy { from: self.locate(y), to: SlabRow { slab, row }, rows: 1 };
                match copies.last_mut() {
                    Some(last) if last.is_followed_by(copy) => last.rows += 1,
                    _ => copies.push(copy),
                }
            }
        }
        copies
    }

    /// The bytes of a slab's buffer that hold `rows` rows from its row `first`: a range for each plane of the layout.
    pub fn byte_ranges(
        &self,
        config: &ShaderConfig,
        first: usize,
        rows: usize,
    ) -> impl Iterator<Item = Range<u64>> + use<> {
        let planes = match config.layout {
            Layout::Soa => config.width(),
            Layout::Aos => 1,
        };
        let row_bytes = (self.extent.pitch * config.site_bytes() / planes) as u64;
        let plane_rows = self.extent.rows;
        (0..planes).map(move |plane| {
            let start = (plane * plane_rows + first) as u64 * row_bytes;
            start..start + rows as u64 * row_bytes
        })
    }
}

/// The rows of a slab, with its halos, at which all the slabs and one spare take the least memory.
fn thriftiest_rows(ny: usize, depth: usize) -> usize {
    let rows = |slabs: usize| if slabs == 1 { ny } else { ny.div_ceil(slabs) + 2 * depth };
    (1..=LOW_MEMORY_SLABS).min_by_key(|slabs| (slabs + 1) * rows(*slabs)).map_or(ny, rows)
}

/// The rows that are in both. It is empty, and does not run backwards, if there are none.
pub fn overlap(first: &Range<usize>, second: &Range<usize>) -> Range<usize> {
    let start = first.start.max(second.start);
    start..first.end.min(second.end).max(start)
}

fn no_room_for_a_row(limit: u64, depth: usize, row_bytes: usize) -> Error {
    let needed = (2 * depth + 1) * row_bytes;
    let finding =
        format!("a binding of {limit} bytes cannot hold one row of this grid with {depth} halo rows at each side");
    let remedy = format!(
        "allow more than {needed} bytes, lower solver.steps_per_pass, or turn the domain so that its long side is y"
    );
    Error::at("solver.max_binding_bytes", finding).help(remedy)
}

//! Where the rows of one flow lie in one slab.

use std::ops::Range;

use super::lane_rules::LaneRules;
use super::opposite_sides::Seam;
use super::partition::overlap;
use super::regions::{ContentMap, Region};
use super::slabs::Slabs;
use super::tables::WorkRectangle;
use crate::problem::Problem;

/// The rows of one member that one slab computes in a pass.
pub struct SlabPart<'a> {
    pub problem: &'a Problem,
    pub lane_rules: LaneRules,
    pub rows: Range<usize>,
    /// Whether the kernels may count on sides at the ends of each axis, beyond which they need no halo.
    pub has_sides: [bool; 2],
    /// The slab's row for the first of `rows`.
    first_slab_row: usize,
    /// The rows after which the slab wraps onto itself. `None` if it has halos.
    period: Option<usize>,
    pitch: usize,
}

impl<'a> SlabPart<'a> {
    /// The part of `ranges` that lies in `slab`, for every member.
    pub fn all_of(slabs: &'a Slabs, slab: usize, ranges: &[Range<usize>]) -> Vec<SlabPart<'a>> {
        let owned = &slabs.partition.owned[slab];
        let extent = slabs.partition.extent;
        let mut parts = Vec::new();
        for (member, problem) in slabs.problem.members().into_iter().enumerate() {
            let ny = problem.grid().ny;
            for rows in ranges.iter().map(|rows| overlap(rows, owned)).filter(|rows| !rows.is_empty()) {
                parts.push(SlabPart {
                    problem,
                    lane_rules: slabs.config.lane_rules,
                    has_sides: slabs.config.sides(extent),
                    first_slab_row: member * ny + rows.start - owned.start + extent.halo,
                    period: (extent.halo == 0).then_some(ny),
                    pitch: extent.pitch,
                    rows,
                });
            }
        }
        parts
    }

    /// What passes of `depth` steps meet in each of `spans`.
    pub fn contents(&self, spans: Vec<Range<usize>>, depth: usize) -> ContentMap {
        ContentMap::new(self.problem, self.lane_rules, self.rows.clone(), spans, depth)
    }

    /// `None` unless the slab ends at sides along `axis`.
    pub fn seam(&self, axis: usize) -> Option<Seam> {
        let cells = self.problem.grid().cells()[axis];
        // A row holds whole pairs of sites.
        let period = if axis == 0 { cells.next_multiple_of(2) } else { cells };
        self.has_sides[axis].then_some(Seam { axis, cells, period })
    }

    /// The sites along `axis` that a block holds to produce `own`, which needs a `halo` except at a side.
    pub fn held(&self, axis: usize, own: &Range<usize>, halo: usize) -> Range<i64> {
        let mut held = own.start as i64 - halo as i64..(own.end + halo) as i64;
        if let Some(seam) = self.seam(axis) {
            held.start = held.start.max(0);
            if own.end <= seam.cells {
                held.end = held.end.min(seam.cells as i64);
            }
        }
        held
    }

    /// The grid's index for one of those. `None` for padding, and beyond a side that is not at a seam.
    pub fn in_grid(&self, axis: usize, index: i64) -> Option<usize> {
        let on_torus = self.seam(axis).map_or(index, |seam| index.rem_euclid(seam.period as i64));
        self.problem.grid().resolve(axis, on_torus)
    }

    pub fn rectangle(&self, region: &Region) -> WorkRectangle {
        let first_row = self.slab_row(region.rows.start as i64);
        WorkRectangle::new(region.columns.clone(), first_row..first_row + region.rows.len())
    }

    /// The slab's index for a site, whose row may lie in a halo or beyond an end of the grid.
    pub fn site_index(&self, x: usize, y: i64) -> usize {
        self.slab_row(y) * self.pitch + x
    }

    fn slab_row(&self, y: i64) -> usize {
        let y = self.period.map_or(y, |period| y.rem_euclid(period as i64));
        (self.first_slab_row as i64 + y - self.rows.start as i64) as usize
    }
}

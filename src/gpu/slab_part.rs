//! Where the rows of one flow lie in one slab.

use std::ops::Range;

use super::lane_rules::LaneRules;
use super::partition::overlap;
use super::regions::Region;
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

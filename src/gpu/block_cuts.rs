//! Cuts a column of the grid into blocks that take about as long as each other.
//!
//! Where each core has one block, the slowest is the whole pass. So a block whose rows hold rules gets fewer rows.

use std::ops::Range;

use super::lane_rules::SiteKind;
use super::regions::Region;
use super::slab_part::SlabPart;
use crate::geometry::GeometryRow;

/// A block of fewer rows is nearly all halo.
pub const MIN_BLOCK_ROWS: usize = 4;

/// The time that a row of plain fluid takes. All lanes wait for one that has more to do, so it is each kind of
/// boundary in a row that adds to this, and not each site. What each adds is an estimate.
pub const PLAIN_ROW_COST: usize = 10;
const WALL_COST: usize = 2;

fn rule_cost(kind: SiteKind) -> usize {
    match kind {
        SiteKind::Pushed => 4,
        SiteKind::Curved => 10,
        SiteKind::Irregular => 12,
    }
}

/// A region that is as wide as one block.
pub struct BlockColumn {
    rows: Range<usize>,
    /// Those that a block may hold: `rows`, and a halo at each end that has no side.
    held: Range<i64>,
    /// The cost of all of those below each, and last that of all.
    costs_below: Vec<usize>,
    depth: usize,
}

impl BlockColumn {
    pub fn new(part: &SlabPart, region: &Region, depth: usize) -> BlockColumn {
        let held = part.held(1, &region.rows, depth);
        let columns: Vec<usize> = part.held(0, &region.columns, depth).filter_map(|x| part.in_grid(0, x)).collect();
        let mut costs_below = vec![0];
        let mut total = 0;
        for y in held.clone() {
            let row = part.in_grid(1, y).map(|y| &part.problem.geometry.rows[y]);
            total += PLAIN_ROW_COST + row.map_or(0, |row| boundary_cost(part, row, &columns));
            costs_below.push(total);
        }
        BlockColumn { rows: region.rows.clone(), held, costs_below, depth }
    }

    /// The fewest parts whose blocks hold at most `most_rows` and, unless they are very short, cost at most `most_cost`.
    pub fn cut(&self, most_rows: usize, most_cost: usize) -> Vec<Range<usize>> {
        let fits = |own: Range<usize>| {
            let held = self.held_for(&own);
            let cost = self.costs_below[held.end] - self.costs_below[held.start];
            held.len() <= most_rows && (cost <= most_cost || own.len() <= MIN_BLOCK_ROWS)
        };
        let mut parts = Vec::new();
        let mut start = self.rows.start;
        while start < self.rows.end {
            let ends = start + 1..=self.rows.end;
            let end = ends.take_while(|end| fits(start..*end)).last().unwrap_or(start + 1);
            parts.push(start..end);
            start = end;
        }
        parts
    }

    /// Which of the held rows the block for `own` holds.
    fn held_for(&self, own: &Range<usize>) -> Range<usize> {
        let index = |y: i64| (y.clamp(self.held.start, self.held.end) - self.held.start) as usize;
        index(own.start as i64 - self.depth as i64)..index((own.end + self.depth) as i64)
    }
}

fn boundary_cost(part: &SlabPart, row: &GeometryRow, columns: &[usize]) -> usize {
    let blocked = columns.iter().filter(|x| row.flags_at(**x) != 0 && !row.is_solid(**x));
    let mut kinds: Vec<Option<SiteKind>> = blocked.map(|x| part.lane_rules.kind_at(row, *x)).collect();
    if kinds.is_empty() {
        return 0;
    }
    kinds.sort();
    kinds.dedup();
    WALL_COST + kinds.into_iter().flatten().map(rule_cost).sum::<usize>()
}

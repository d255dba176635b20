//! Cuts a column of the grid into blocks that take about as long as each other.
//!
//! Where each core has one block, the slowest is the whole pass, and a block is as slow as its slowest band. So a block
//! whose rows hold rules gets fewer rows, which leaves fewer to each band.

use std::ops::Range;

use strum::VariantArray;

use super::lane_rules::SiteKind;
use super::regions::Region;
use super::shader::BlockSpec;
use super::slab_part::SlabPart;
use crate::geometry::GeometryRow;

/// A block of fewer rows is nearly all halo.
pub const MIN_BLOCK_ROWS: usize = 4;

/// The time that a band takes for a row of plain fluid. All lanes wait for one that has more to do, so it is each kind of
/// boundary in a row that adds to this, and not each site. The shares were fitted on an H100.
const PLAIN_ROW_COST: usize = 10;
const WALL_COST: usize = 3;
const SCALAR_RULE_COST: usize = 2;
/// That of an irregular site's own thread. It passes unseen beside the bands, unless the thread has rows too.
const IRREGULAR_THREAD_COST: usize = 70;
/// What each band adds to a step, at the barrier and by sharing its core.
const BAND_COST: usize = 2;
/// That of loading and storing a row, once in a pass.
const ROW_TRANSFER_COST: usize = 10;

fn rule_cost(kind: SiteKind) -> usize {
    match kind {
        SiteKind::Pushed => 3,
        SiteKind::Curved => 14,
        SiteKind::Irregular => 14,
    }
}

/// No block costs more.
pub fn greatest_cost(spec: BlockSpec) -> usize {
    let rules: usize = SiteKind::VARIANTS.iter().map(|kind| rule_cost(*kind)).sum();
    spec.band_rows * (PLAIN_ROW_COST + WALL_COST + SCALAR_RULE_COST + rules) + IRREGULAR_THREAD_COST
}

#[derive(Clone, Copy)]
struct RowLoad {
    cost: usize,
    irregular_sites: usize,
}

/// A region that is as wide as one block.
pub struct BlockColumn {
    rows: Range<usize>,
    /// Those that a block may hold: `rows`, and a halo at each end that has no side.
    held: Range<i64>,
    /// One for each of those.
    loads: Vec<RowLoad>,
    spec: BlockSpec,
    depth: usize,
}

impl BlockColumn {
    pub fn new(part: &SlabPart, region: &Region, spec: BlockSpec, depth: usize) -> BlockColumn {
        let held = part.held(1, &region.rows, depth);
        let columns: Vec<usize> = part.held(0, &region.columns, depth).filter_map(|x| part.in_grid(0, x)).collect();
        let load = |y: i64| match part.in_grid(1, y) {
            Some(y) => row_load(part, &part.problem.geometry.rows[y], &columns),
            None => RowLoad { cost: PLAIN_ROW_COST, irregular_sites: 0 },
        };
        BlockColumn { rows: region.rows.clone(), loads: held.clone().map(load).collect(), held, spec, depth }
    }

    /// The fewest parts that blocks can hold. Each costs at most `most_cost`, or as much as a very short one would.
    pub fn cut(&self, most_cost: Option<usize>) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = self.rows.start;
        while start < self.rows.end {
            let ends = start + 1..=self.rows.end;
            let last_held = ends.take_while(|end| self.loads_of(start..*end).len() <= self.spec.rows()).last();
            let least_cost = self.cost(start..start + MIN_BLOCK_ROWS);
            let is_cheap = |end: &usize| most_cost.is_none_or(|most| self.cost(start..*end) <= most.max(least_cost));
            let end = (start + 1..=last_held.unwrap_or(start)).rev().find(is_cheap).unwrap_or(start + 1);
            parts.push(start..end);
            start = end;
        }
        parts
    }

    /// Of the rows that the block for `own` holds.
    fn loads_of(&self, own: Range<usize>) -> &[RowLoad] {
        let index = |y: i64| (y.clamp(self.held.start, self.held.end) - self.held.start) as usize;
        &self.loads[index(own.start as i64 - self.depth as i64)..index((own.end + self.depth) as i64)]
    }

    /// Of a whole pass of the block for `own`.
    pub fn pass_cost(&self, own: Range<usize>) -> usize {
        let transfers = ROW_TRANSFER_COST * self.loads_of(own.clone()).len();
        transfers + self.depth * (self.cost(own) + BAND_COST * self.spec.bands as usize)
    }

    /// Of a step of its slowest band.
    fn cost(&self, own: Range<usize>) -> usize {
        let loads = self.loads_of(own);
        let spread = self.spec.spread(loads.len(), loads.iter().map(|load| load.irregular_sites).sum());
        let bands = loads.chunks(spread.unwrap_or(self.spec.band_rows));
        let slowest = bands.map(|band| band.iter().map(|load| load.cost).sum()).max().unwrap_or(0);
        if spread.is_some() { slowest } else { slowest + IRREGULAR_THREAD_COST }
    }
}

fn row_load(part: &SlabPart, row: &GeometryRow, columns: &[usize]) -> RowLoad {
    let blocked = columns.iter().filter(|x| row.flags_at(**x) != 0 && !row.is_solid(**x));
    let mut kinds: Vec<Option<SiteKind>> = blocked.map(|x| part.lane_rules.kind_at(row, *x)).collect();
    let irregular_sites = kinds.iter().filter(|kind| **kind == Some(SiteKind::Irregular)).count();
    let walls = if kinds.is_empty() { 0 } else { WALL_COST };
    kinds.sort();
    kinds.dedup();
    let rules: usize = kinds.into_iter().flatten().map(rule_cost).sum();
    let has_scalar_rules = |x: &usize| row.scalar.flags_at(*x) != 0 && !row.scalar.links_at(*x).is_empty();
    let of_scalar = if columns.iter().any(has_scalar_rules) { SCALAR_RULE_COST } else { 0 };
    RowLoad { cost: PLAIN_ROW_COST + walls + rules + of_scalar, irregular_sites }
}

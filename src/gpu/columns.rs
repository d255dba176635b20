//! Cuts a slab into columns that are as wide as its strips and its blocks.

use std::ops::Range;

use super::choice::{MIN_STRIP_ROWS, StripShape, strip_width};
use super::regions::{Region, SortedRegions, spans_of};
use super::shader::BlockSpec;
use super::slab_part::SlabPart;

/// For a pass of blocks alone. One at a side has no halo there, and so is wider.
pub fn block_spans(part: &SlabPart, blocks: BlockSpec, depth: usize) -> Vec<Range<usize>> {
    let nx = part.problem.grid().nx;
    let width = strip_width(blocks.lanes, depth);
    let saved = if part.has_sides[0] { depth.next_multiple_of(2) } else { 0 };
    let count = nx.saturating_sub(2 * saved).div_ceil(width).max(1);
    let edge = |column: usize| match column {
        0 => 0,
        _ if column == count => nx,
        _ => saved + column * width,
    };
    (0..count).map(|column| edge(column)..edge(column + 1)).collect()
}

/// What `strips` can take, and what they leave to `blocks` or to tiles.
pub fn sorted_for_strips(
    part: &SlabPart,
    strips: StripShape,
    blocks: Option<BlockSpec>,
    depth: usize,
) -> SortedRegions {
    let sorted = |spans| part.contents(spans, depth).sorted(strips.takes, MIN_STRIP_ROWS);
    let width = (strips.workgroup / strips.lanes) as usize * strip_width(strips.lanes, depth);
    let rims = blocks.and_then(|blocks| rims(part, blocks, depth));
    // Strips that could take the rims would find them too narrow.
    let spans = match rims.filter(|rims| sorted(rims.to_vec()).lean.is_empty()) {
        Some([left, right]) => [vec![left.clone()], spans_of(left.end..right.start, width), vec![right]].concat(),
        None => spans_of(0..part.problem.grid().nx, width),
    };
    sorted(spans)
}

/// The columns at the left and the right side that together fill one block, if they keep the strips clear of both.
fn rims(part: &SlabPart, blocks: BlockSpec, depth: usize) -> Option<[Range<usize>; 2]> {
    let seam = part.seam(0)?;
    let pairs = strip_width(blocks.lanes, depth) / 4;
    let width = 2 * pairs;
    let is_of_use = width > depth && seam.cells > 2 * width;
    is_of_use.then(|| [0..width, seam.period - width..seam.cells])
}

/// What the strips leave, in regions that are at most as wide as a block.
pub fn block_columns(part: &SlabPart, rest: &[Region], blocks: BlockSpec, depth: usize) -> Vec<Region> {
    let width = strip_width(blocks.lanes, depth);
    let mut regions = Vec::new();
    for region in rest {
        let spans = spans_of(region.columns.clone(), width);
        regions.extend(spans.into_iter().map(|columns| Region { columns, rows: region.rows.clone() }));
    }
    for (axis, longest) in [width, blocks.rows() - 2 * depth].into_iter().enumerate() {
        if let Some(seam) = part.seam(axis) {
            regions = seam.joined(regions, longest);
        }
    }
    regions
}

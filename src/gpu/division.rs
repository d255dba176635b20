//! Shares one slab's sites out among the kernels of a pass, and among their workgroups.
//!
//! A GPU runs only so many workgroups at once, and a last round that is partly empty costs as much as a full one. So
//! strips and blocks are made as short as they can be without needing another round.

use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use super::block_cuts::{BlockColumn, MIN_BLOCK_ROWS, greatest_cost};
use super::block_tables::Block;
use super::choice::{Choice, MAX_STRIP_ROWS, MIN_STRIP_ROWS, StripShape};
use super::columns::{block_columns, block_spans, sorted_for_strips};
use super::regions::{Region, even_parts};
use super::shader::{BlockSpec, TileShape};
use super::slab_part::SlabPart;
use super::tables::WorkRectangle;

/// With more rounds of blocks than this, the last one matters less than the halos that filling it would add.
const FILLED_ROUNDS: usize = 3;
/// Those that follow strips differ so much that a second round is mostly of thin ones along the sides.
const FILLED_ROUNDS_AFTER_STRIPS: usize = 1;

#[derive(Clone, Copy)]
struct Rounds {
    /// The workgroups in each.
    at_once: usize,
    /// Up to so many are filled up by making their blocks shorter.
    most_filled: usize,
}

#[derive(Default)]
pub struct Division {
    pub strips: Vec<WorkRectangle>,
    pub blocks: Vec<Block>,
    pub tiles: Vec<WorkRectangle>,
}

/// A region, and the flow that it belongs to.
struct Piece<'a> {
    part: &'a SlabPart<'a>,
    region: Region,
}

impl<'a> Piece<'a> {
    fn with_rows(&self, rows: Range<usize>) -> Piece<'a> {
        // Rows that lie wholly beyond the seam are the grid's first.
        let ny = self.part.problem.grid().ny;
        let rows = if rows.start < ny { rows } else { rows.start - ny..rows.end - ny };
        Piece { part: self.part, region: Region { rows, ..self.region.clone() } }
    }

    /// Its parts within the grid, which are more than one if it joins opposite sides.
    fn parted(&self) -> Vec<Piece<'a>> {
        let mut regions = vec![self.region.clone()];
        for seam in [0, 1].into_iter().filter_map(|axis| self.part.seam(axis)) {
            regions = regions.iter().flat_map(|region| seam.parted(region)).collect();
        }
        pieces(self.part, regions).collect()
    }

    fn rectangle(&self) -> WorkRectangle {
        self.part.rectangle(&self.region)
    }
}

/// A region that is as wide as a strip.
struct StripColumn<'a> {
    piece: &'a Piece<'a>,
    /// Those that it is cut into.
    strips: usize,
}

impl StripColumn<'_> {
    /// That of the tallest.
    fn height(&self) -> usize {
        self.piece.region.rows.len().div_ceil(self.strips)
    }
}

/// The region of one block.
struct BlockPiece<'a> {
    piece: Piece<'a>,
    pass_cost: usize,
}

fn pieces<'a>(part: &'a SlabPart<'a>, regions: Vec<Region>) -> impl Iterator<Item = Piece<'a>> {
    regions.into_iter().map(move |region| Piece { part, region })
}

/// `cores` is the adapter's. The one-step kernels need no division.
pub fn divide(parts: &[SlabPart], choice: Choice, cores: usize) -> Division {
    let depth = choice.depth();
    let mut division = Division::default();
    let mut rest = Vec::new();
    match choice {
        Choice::Site { .. } | Choice::Staged { .. } => {}
        Choice::Tile(tiles) => {
            for part in parts {
                let spans = even_parts(0..part.problem.grid().nx, tiles.inner_side()).collect();
                rest.extend(pieces(part, part.contents(spans, depth).with_work()));
            }
            division.add_tiles(&rest, tiles);
        }
        Choice::Block { blocks, tiles } => {
            division.add_blocks(all_in_blocks(parts, blocks, depth, cores), blocks, tiles);
        }
        Choice::March { strips, blocks, tiles } => {
            let mut lean = Vec::new();
            for part in parts {
                let sorted = sorted_for_strips(part, strips, blocks, depth);
                lean.extend(pieces(part, sorted.lean));
                let Some(blocks) = blocks else {
                    rest.extend(pieces(part, sorted.rest));
                    continue;
                };
                rest.extend(pieces(part, block_columns(part, &sorted.rest, blocks, depth)));
            }
            division.add_strips(&lean, strips, cores);
            match blocks {
                Some(blocks) => {
                    let rounds = Rounds { at_once: cores, most_filled: FILLED_ROUNDS_AFTER_STRIPS };
                    division.add_blocks(cut_into_blocks(&rest, blocks, depth, rounds), blocks, tiles);
                }
                None => division.add_tiles(&rest, tiles),
            }
        }
    }
    division
}

/// What each block would cost in a pass of `blocks` alone, in the units of `block_cuts.rs`.
pub fn block_costs(parts: &[SlabPart], blocks: BlockSpec, depth: usize, cores: usize) -> Vec<usize> {
    all_in_blocks(parts, blocks, depth, cores).iter().map(|block| block.pass_cost).collect()
}

fn all_in_blocks<'a>(parts: &'a [SlabPart<'a>], blocks: BlockSpec, depth: usize, cores: usize) -> Vec<BlockPiece<'a>> {
    let mut columns = Vec::new();
    for part in parts {
        columns.extend(pieces(part, part.contents(block_spans(part, blocks, depth), depth).with_work()));
    }
    cut_into_blocks(&columns, blocks, depth, Rounds { at_once: cores, most_filled: FILLED_ROUNDS })
}

/// The least of `limits` that needs no more rounds of `at_once` workgroups than the greatest does, or than `rounds`.
fn least_limit(limits: RangeInclusive<usize>, at_once: usize, rounds: usize, count: impl Fn(usize) -> usize) -> usize {
    let allowed = count(*limits.end()).div_ceil(at_once).max(rounds) * at_once;
    let limits: Vec<usize> = limits.collect();
    limits[limits.partition_point(|limit| count(*limit) > allowed)]
}

/// `pieces`, which are as wide as a block, cut into the regions of blocks.
fn cut_into_blocks<'a>(pieces: &[Piece<'a>], blocks: BlockSpec, depth: usize, rounds: Rounds) -> Vec<BlockPiece<'a>> {
    let columns: Vec<BlockColumn> =
        pieces.par_iter().map(|piece| BlockColumn::new(piece.part, &piece.region, blocks, depth)).collect();
    let count = |most_cost: Option<usize>| columns.iter().map(|column| column.cut(most_cost).len()).sum();
    let mut most_cost = None;
    if count(None) <= rounds.most_filled * rounds.at_once {
        most_cost = Some(least_limit(0..=greatest_cost(blocks), rounds.at_once, 1, |most| count(Some(most))));
    }
    let mut cut = Vec::new();
    for (piece, column) in pieces.iter().zip(&columns) {
        for rows in column.cut(most_cost) {
            cut.push(BlockPiece { pass_cost: column.pass_cost(rows.clone()), piece: piece.with_rows(rows) });
        }
    }
    cut
}

impl Division {
    fn add_strips(&mut self, pieces: &[Piece], strips: StripShape, cores: usize) {
        let at_once = cores * strips.a_core;
        let count = |height: usize| pieces.iter().map(|piece| piece.region.rows.len().div_ceil(height)).sum();
        let height = least_limit(MIN_STRIP_ROWS..=MAX_STRIP_ROWS, at_once, strips.rounds, count);
        let mut columns: Vec<StripColumn> = pieces
            .iter()
            .map(|piece| StripColumn { piece, strips: piece.region.rows.len().div_ceil(height) })
            .collect();
        // Within one round, nothing is gained unless all get shorter. With more, a short strip can follow a tall one.
        let total: usize = count(height);
        if total > at_once {
            columns.sort_by_key(|column| Reverse(column.height()));
            for column in columns.iter_mut().take(total.next_multiple_of(at_once) - total) {
                column.strips += usize::from(column.height() > MIN_STRIP_ROWS);
            }
        }
        for column in &columns {
            let parts = even_parts(column.piece.region.rows.clone(), column.height());
            self.strips.extend(parts.map(|rows| column.piece.with_rows(rows).rectangle()));
        }
        // The tallest start first. Those side by side then still run together, and share their halos in the cache.
        self.strips.sort_by_key(|strip| (Reverse(strip.height), strip.y, strip.x));
    }

    /// Where rules lie too thickly for even a short block, tiles take over.
    fn add_blocks(&mut self, cut: Vec<BlockPiece>, blocks: BlockSpec, tiles: TileShape) {
        let depth = tiles.depth;
        let mut waiting: Vec<Piece> = cut.into_iter().map(|block| block.piece).collect();
        while !waiting.is_empty() {
            let built: Vec<Option<Block>> =
                waiting.par_iter().map(|piece| Block::new(piece.part, &piece.region, blocks, depth)).collect();
            for (piece, block) in std::mem::take(&mut waiting).into_iter().zip(built) {
                if let Some(block) = block {
                    self.blocks.push(block);
                    continue;
                }
                let rows = piece.region.rows.clone();
                let parts = piece.parted();
                if parts.len() > 1 {
                    waiting.extend(parts);
                } else if rows.len() < 2 * MIN_BLOCK_ROWS {
                    self.add_tiles(&[piece], tiles);
                } else {
                    let halves = even_parts(rows.clone(), rows.len().div_ceil(2));
                    waiting.extend(halves.map(|half| piece.with_rows(half)));
                }
            }
        }
        // Those that take longest start first.
        self.blocks.sort_by_key(|block| (Reverse(block.cost), block.rectangle().y, block.rectangle().x));
    }

    fn add_tiles(&mut self, pieces: &[Piece], tiles: TileShape) {
        for piece in pieces {
            for rows in even_parts(piece.region.rows.clone(), tiles.inner_side()) {
                let parts = even_parts(piece.region.columns.clone(), tiles.inner_side());
                self.tiles.extend(parts.map(|columns| piece.part.rectangle(&Region { columns, rows: rows.clone() })));
            }
        }
        self.tiles.sort_by_key(|tile| (tile.y, tile.x));
    }
}

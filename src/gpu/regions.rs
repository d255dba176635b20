//! Sorts the grid by what it holds, so that most of it runs the leanest kernel that can serve it.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;

use super::tables::WorkRectangle;
use crate::geometry::GeometryRow;
use crate::grid::wrap;
use crate::problem::Problem;

/// What a pass over a block would meet, its halo included. Each asks more of a kernel than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlockContent {
    /// Nothing to compute.
    Solid,
    Fluid,
    Walls,
    Rules,
}

/// Some rows of the grid as a table of blocks.
pub struct Blocks {
    /// The columns and the rows of one block.
    block_size: [usize; 2],
    /// Those of all the blocks together.
    extent: [usize; 2],
    /// The y that rectangles give to the first row.
    pub first_row: usize,
    /// Row after row.
    contents: Vec<Vec<BlockContent>>,
}

impl Blocks {
    /// For passes of `depth` steps.
    pub fn new(problem: &Problem, rows: Range<usize>, block_size: [usize; 2], depth: usize) -> Blocks {
        let nx = problem.grid().nx;
        let [width, height] = block_size;
        let row_of_blocks = |y: usize| {
            let own_rows = y..(y + height).min(rows.end);
            let block = |x: usize| block_content(problem, x..(x + width).min(nx), own_rows.clone(), depth);
            (0..nx).step_by(width).map(block).collect()
        };
        let contents = rows.clone().into_par_iter().step_by(height).map(row_of_blocks).collect();
        Blocks { block_size, extent: [nx, rows.len()], first_row: rows.start, contents }
    }

    /// The share of the blocks with work in them that hold `content`.
    pub fn share(&self, content: BlockContent) -> f64 {
        let all = || self.contents.iter().flatten();
        let holding = all().filter(|own| **own == content).count();
        let with_work = all().filter(|own| **own != BlockContent::Solid).count();
        holding as f64 / with_work.max(1) as f64
    }

    /// Columns of at most `most_rows`, over the blocks that have work and hold no more than `most`.
    pub fn strips(&self, most: BlockContent, most_rows: usize) -> Vec<WorkRectangle> {
        let [width, height] = self.block_size;
        let [nx, ny] = self.extent;
        let mut strips = Vec::new();
        for (column, x) in (0..nx).step_by(width).enumerate() {
            let is_wanted = |row: &Vec<BlockContent>| (BlockContent::Fluid..=most).contains(&row[column]);
            let wanted: Vec<bool> = self.contents.iter().map(is_wanted).collect();
            for run in runs(&wanted, height, ny) {
                strips.extend(even_parts(run, most_rows).map(|rows| self.rectangle(x..(x + width).min(nx), rows)));
            }
        }
        // Strips that run together then share their halos in the cache.
        strips.sort_by_key(|strip| (strip.y, strip.x));
        strips
    }

    /// Tiles as high as a block and at most as wide as that, over the blocks that hold more than `least`.
    pub fn tiles(&self, least: BlockContent) -> Vec<WorkRectangle> {
        let [width, height] = self.block_size;
        let [nx, ny] = self.extent;
        let mut tiles = Vec::new();
        for (row, y) in self.contents.iter().zip((0..).step_by(height)) {
            let wanted: Vec<bool> = row.iter().map(|content| *content > least).collect();
            for run in runs(&wanted, width, nx) {
                tiles.extend(even_parts(run, height).map(|columns| self.rectangle(columns, y..(y + height).min(ny))));
            }
        }
        // Those with rules take longest, so they start first.
        tiles.sort_by_key(|tile| {
            Reverse(self.contents[(tile.y as usize - self.first_row) / height][tile.x as usize / width])
        });
        tiles
    }

    /// `rows` count from the first of the blocks.
    fn rectangle(&self, columns: Range<usize>, rows: Range<usize>) -> WorkRectangle {
        WorkRectangle::new(columns, self.first_row + rows.start..self.first_row + rows.end)
    }
}

fn block_content(problem: &Problem, columns: Range<usize>, rows: Range<usize>, depth: usize) -> BlockContent {
    let grid = problem.grid();
    let all_rows = &problem.geometry.rows;
    if all_rows[rows.clone()].iter().all(|row| columns.clone().all(|x| row.is_solid(x))) {
        return BlockContent::Solid;
    }
    let mut content = BlockContent::Fluid;
    for y in with_halo(&rows, depth) {
        content = content.max(row_content(&all_rows[wrap(y, grid.ny)], with_halo(&columns, depth), grid.nx));
    }
    content
}

/// It may reach beyond either end of the grid.
fn with_halo(range: &Range<usize>, depth: usize) -> Range<i64> {
    range.start as i64 - depth as i64..(range.end + depth) as i64
}

fn row_content(row: &GeometryRow, reach: Range<i64>, nx: usize) -> BlockContent {
    // Across the end of an odd row, the marching kernel's pairs are out of step.
    if nx % 2 == 1 && (reach.start < 0 || reach.end > nx as i64) {
        return BlockContent::Rules;
    }
    let columns = || reach.clone().map(|x| wrap(x, nx));
    if row.flags.is_empty() || columns().all(|x| row.flags[x] == 0) {
        return BlockContent::Fluid;
    }
    let is_ruled = |x: usize| row.flags[x] != 0 && !row.links_at(x).is_empty();
    if !row.ruled.is_empty() && columns().any(is_ruled) { BlockContent::Rules } else { BlockContent::Walls }
}

/// The runs of cells whose blocks are `wanted`, in a line of `extent` cells that is cut into blocks of `size`.
fn runs(wanted: &[bool], size: usize, extent: usize) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = 0;
    for alike in wanted.chunk_by(|a, b| a == b) {
        let end = (start + alike.len() * size).min(extent);
        if alike[0] {
            runs.push(start..end);
        }
        start = end;
    }
    runs
}

/// `range` in the fewest equal parts of at most `most`.
fn even_parts(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    let count = range.len().div_ceil(most);
    let edge = move |part: usize| range.start + range.len() * part / count;
    (0..count).map(move |part| edge(part)..edge(part + 1))
}

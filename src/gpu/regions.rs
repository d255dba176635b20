//! Sorts the grid by what it holds, so that most of it runs the leanest kernel that can serve it.

use std::ops::Range;

use rayon::prelude::*;

use crate::geometry::{Row, SOLID};
use crate::grid::wrap;
use crate::problem::Problem;

/// x, y, width and height.
pub type Rectangle = [usize; 4];

/// What a pass over a block would meet, its halo included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    /// Nothing to compute.
    Solid,
    Fluid,
    Walls,
    Rules,
}

/// Some rows of the grid as a table of blocks.
pub struct Blocks {
    size: [usize; 2],
    extent: [usize; 2],
    /// The y that rectangles give to the first row.
    pub first_row: usize,
    /// Row after row.
    contents: Vec<Vec<Content>>,
}

/// `range` in the fewest equal parts of at most `most`.
fn even_parts(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    let count = range.len().div_ceil(most);
    let edge = move |part: usize| range.start + range.len() * part / count;
    (0..count).map(move |part| edge(part)..edge(part + 1))
}

/// The runs of cells for which `wanted` holds, in a line of blocks of `size`.
fn runs(wanted: Vec<bool>, size: usize, extent: usize) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in wanted.chunk_by(|a, b| a == b) {
        let end = (start + run.len() * size).min(extent);
        runs.extend(run[0].then_some(start..end));
        start = end;
    }
    runs
}

fn content_of(row: &Row, columns: Range<usize>, nx: usize, depth: usize) -> Content {
    let reach = columns.start as i64 - depth as i64..(columns.end + depth) as i64;
    // Across the end of an odd row, the marching kernel's pairs are out of step.
    let at_seam = nx % 2 == 1 && (reach.start < 0 || reach.end > nx as i64);
    let is_ruled = |x: i64| {
        let x = wrap(x, nx);
        row.flags[x] != 0 && !row.links_at(x).is_empty()
    };
    if row.flags.is_empty() || reach.clone().all(|x| row.flags[wrap(x, nx)] == 0) {
        if at_seam { Content::Rules } else { Content::Fluid }
    } else if at_seam || (!row.ruled.is_empty() && reach.into_iter().any(is_ruled)) {
        Content::Rules
    } else {
        Content::Walls
    }
}

impl Blocks {
    pub fn new(problem: &Problem, rows: Range<usize>, size: [usize; 2], depth: usize) -> Blocks {
        let (grid, geometry) = (problem.grid(), &problem.geometry);
        let block = |x: usize, y: usize| {
            let (columns, own) = (x..(x + size[0]).min(grid.nx), y..(y + size[1]).min(rows.end));
            if geometry.rows[own.clone()].iter().all(|row| columns.clone().all(|x| row.flags_at(x) & SOLID != 0)) {
                return Content::Solid;
            }
            let reach =
                (own.start as i64 - depth as i64..(own.end + depth) as i64).map(|y| &geometry.rows[wrap(y, grid.ny)]);
            reach.map(|row| content_of(row, columns.clone(), grid.nx, depth)).fold(Content::Fluid, Content::max)
        };
        let starts = rows.clone().into_par_iter().step_by(size[1]);
        let contents = starts.map(|y| (0..grid.nx).step_by(size[0]).map(|x| block(x, y)).collect()).collect();
        Blocks { size, extent: [grid.nx, rows.len()], first_row: rows.start, contents }
    }

    /// The share of the blocks with work in them that hold `content`.
    pub fn share(&self, content: Content) -> f64 {
        let count = |content: Content| self.contents.iter().flatten().filter(|own| **own == content).count();
        count(content) as f64 / (count(Content::Fluid) + count(Content::Walls) + count(Content::Rules)).max(1) as f64
    }

    /// Columns of at most `rows` rows, over the blocks that hold up to `most`.
    pub fn strips(&self, most: Content, rows: usize) -> Vec<Rectangle> {
        let mut strips = Vec::new();
        for (column, x) in (0..self.extent[0]).step_by(self.size[0]).enumerate() {
            let wanted = self.contents.iter().map(|row| (Content::Fluid..=most).contains(&row[column])).collect();
            let parts = runs(wanted, self.size[1], self.extent[1]).into_iter().flat_map(|run| even_parts(run, rows));
            strips.extend(
                parts.map(|part| [x, self.first_row + part.start, self.size[0].min(self.extent[0] - x), part.len()]),
            );
        }
        // Strips that run together then share their halos in the cache.
        strips.sort_by_key(|[x, y, ..]| (*y, *x));
        strips
    }

    /// Tiles as high as a block and at most as wide as that, over the blocks that hold more than `least`.
    pub fn tiles(&self, least: Content) -> Vec<Rectangle> {
        let side = self.size[1];
        let of_row = |(row, y): (&Vec<Content>, usize)| {
            let runs = runs(row.iter().map(|content| *content > least).collect(), self.size[0], self.extent[0]);
            let parts = runs.into_iter().flat_map(move |run| even_parts(run, side));
            parts.map(move |part| [part.start, self.first_row + y, part.len(), side.min(self.extent[1] - y)])
        };
        let mut tiles: Vec<Rectangle> = self.contents.iter().zip((0..).step_by(side)).flat_map(of_row).collect();
        // Those with rules take longest, so they start first.
        tiles.sort_by_key(|[x, y, ..]| std::cmp::Reverse(self.contents[(y - self.first_row) / side][x / self.size[0]]));
        tiles
    }
}

//! Sorts the grid by what it holds, so that most of it runs the leanest kernel that can serve it.

use std::ops::Range;

use rayon::prelude::*;

use super::coupling::needs_traits;
use super::lane_rules::{LaneRules, SiteKind};
use crate::geometry::GeometryRow;
use crate::problem::Problem;

/// What a pass over some sites would meet, their halo included. Each asks more of a kernel than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Content {
    /// Nothing to compute.
    Solid,
    Fluid,
    Walls,
    /// Curved walls at rest, media, and the scalar's rules.
    Curves,
    /// Those of sides and of moving walls, which strips never take.
    OtherRules,
}

/// A rectangle of one problem's grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// Some rows of the grid, cut into columns.
pub struct ContentMap {
    rows: Range<usize>,
    columns: Vec<MappedColumn>,
}

struct MappedColumn {
    span: Range<usize>,
    /// One for each row of the map.
    contents: Vec<Content>,
}

/// The regions that one kernel can take, and all the others that have work.
#[derive(Default)]
pub struct SortedRegions {
    pub lean: Vec<Region>,
    pub rest: Vec<Region>,
}

impl ContentMap {
    /// For passes of `depth` steps.
    pub fn new(
        problem: &Problem,
        lane_rules: LaneRules,
        rows: Range<usize>,
        spans: Vec<Range<usize>>,
        depth: usize,
    ) -> ContentMap {
        let mapped = |span: Range<usize>| MappedColumn {
            contents: column_contents(problem, lane_rules, &span, &rows, depth),
            span,
        };
        let columns = spans.into_par_iter().map(mapped).collect();
        ContentMap { rows, columns }
    }

    /// The share of the sites with work whose region holds `content`.
    pub fn share(&self, content: Content) -> f64 {
        let sites = |counts: &dyn Fn(Content) -> bool| -> usize {
            let of_column = |column: &MappedColumn| {
                column.span.len() * column.contents.iter().filter(|content| counts(**content)).count()
            };
            self.columns.iter().map(of_column).sum()
        };
        sites(&|own| own == content) as f64 / sites(&|own| own != Content::Solid).max(1) as f64
    }

    /// All that is not solid.
    pub fn with_work(&self) -> Vec<Region> {
        self.sorted(Content::Solid, 0).rest
    }

    /// A lean region holds no more than `most`. One of under `least_rows` is left with any of the rest that it touches.
    pub fn sorted(&self, most: Content, least_rows: usize) -> SortedRegions {
        let mut sorted = SortedRegions::default();
        for column in &self.columns {
            let region = |rows: Range<usize>| Region {
                columns: column.span.clone(),
                rows: self.rows.start + rows.start..self.rows.start + rows.end,
            };
            let mut is_rest: Vec<bool> = column.contents.iter().map(|content| *content > most).collect();
            let is_lean = column.contents.iter().map(|content| (Content::Fluid..=most).contains(content));
            for run in runs(is_lean) {
                let ends = [run.start.wrapping_sub(1), run.end];
                let touches_rest = ends.iter().any(|row| is_rest.get(*row) == Some(&true));
                if run.len() < least_rows && touches_rest {
                    is_rest[run].fill(true);
                } else {
                    sorted.lean.push(region(run));
                }
            }
            sorted.rest.extend(runs(is_rest).into_iter().map(region));
        }
        sorted
    }
}

fn column_contents(
    problem: &Problem,
    lane_rules: LaneRules,
    span: &Range<usize>,
    rows: &Range<usize>,
    depth: usize,
) -> Vec<Content> {
    let grid = problem.grid();
    let all_rows = &problem.geometry.rows;
    let reach: Vec<usize> = with_halo(span, depth).filter_map(|x| grid.resolve(0, x)).collect();
    // Across the seam of an odd row, the marching kernel's pairs are out of step.
    let splits_pairs = grid.periodic[0] && grid.nx % 2 == 1 && (span.start < depth || span.end + depth > grid.nx);
    let of_row = |y: i64| match grid.resolve(1, y) {
        _ if splits_pairs => Content::OtherRules,
        Some(y) => row_content(&all_rows[y], lane_rules, &reach).max(trait_content(problem, &all_rows[y], &reach)),
        None => Content::Fluid,
    };
    let alone: Vec<Content> = with_halo(rows, depth).map(of_row).collect();
    let most = |within_reach: &[Content]| within_reach.iter().copied().fold(Content::Fluid, Content::max);
    let mut contents: Vec<Content> = alone.windows(2 * depth + 1).map(most).collect();

    let is_solid = all_rows[rows.clone()].iter().map(|row| span.clone().all(|x| !row.holds_scalar(x)));
    // Skipping fewer rows would add more in halos than it saves.
    for run in runs(is_solid).into_iter().filter(|run| run.len() >= rows.len().min(2 * depth)) {
        contents[run].fill(Content::Solid);
    }
    contents
}

/// It may reach beyond either end of the grid.
fn with_halo(range: &Range<usize>, depth: usize) -> Range<i64> {
    range.start as i64 - depth as i64..(range.end + depth) as i64
}

fn row_content(row: &GeometryRow, lane_rules: LaneRules, columns: &[usize]) -> Content {
    if row.flags.is_empty() || columns.iter().all(|x| row.flags[*x] == 0) {
        return Content::Fluid;
    }
    match columns.iter().filter_map(|x| lane_rules.kind_at(row, *x)).min() {
        None => Content::Walls,
        Some(SiteKind::Irregular | SiteKind::Pushed) => Content::OtherRules,
        Some(SiteKind::Curved) => Content::Curves,
    }
}

fn trait_content(problem: &Problem, row: &GeometryRow, columns: &[usize]) -> Content {
    let has_scalar = problem.physics.scalar().is_some();
    let may_have_any = !row.scalar.media.is_empty() || (has_scalar && !row.flags.is_empty());
    let needs = |x: &usize| if has_scalar { needs_traits(row, *x) } else { row.scalar.medium_at(*x) != 0 };
    if may_have_any && columns.iter().any(needs) { Content::Curves } else { Content::Fluid }
}

/// The runs of places that are `wanted`.
fn runs(wanted: impl IntoIterator<Item = bool>) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (place, _) in wanted.into_iter().enumerate().filter(|(_, is_wanted)| *is_wanted) {
        match runs.last_mut() {
            Some(last) if last.end == place => last.end += 1,
            _ => runs.push(place..place + 1),
        }
    }
    runs
}

/// `range` in parts of `width`, and what is left.
pub fn spans_of(range: Range<usize>, width: usize) -> Vec<Range<usize>> {
    range.clone().step_by(width).map(|first| first..(first + width).min(range.end)).collect()
}

/// `range` in the fewest equal parts of at most `most`.
pub fn even_parts(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    let count = range.len().div_ceil(most);
    let edge = move |part: usize| range.start + range.len() * part / count;
    (0..count).map(move |part| edge(part)..edge(part + 1))
}

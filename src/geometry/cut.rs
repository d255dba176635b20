//! Where a shape covers sites and crosses links.
//!
//! Coordinates here have the sites at whole numbers. The links lie on four families of parallel
//! lines, and each edge or circle is met with the lines that pass it, so the work grows with the
//! perimeter and a plate of any thinness is found.

use std::ops::RangeInclusive;

use super::shape::{Mask, cross, dot, minus};
use crate::grid::Point;
use crate::lattice::{C, OPPOSITE};

/// Nearer than this, in cells, two places are the same.
pub const TOLERANCE: f64 = 1e-9;

/// One direction of each family of lines.
const FAMILIES: [usize; 4] = [1, 3, 5, 7];

pub type SignedSite = [i64; 2];

/// A rectangle of sites, both ends included. It may reach past the grid.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub min: SignedSite,
    pub max: SignedSite,
}

impl Window {
    pub fn contains(self, site: SignedSite) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&site[axis]))
    }

    /// The whole numbers from `low` to `high` that lie in the window along `axis`.
    fn between(self, axis: usize, low: f64, high: f64) -> RangeInclusive<i64> {
        (low.ceil() as i64).max(self.min[axis])..=(high.floor() as i64).min(self.max[axis])
    }
}

/// An edge of a ring, and the corner before it, which tells whether a line through `from` only grazes.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub before: Point,
    pub from: Point,
    pub to: Point,
}

impl Edge {
    /// How many times `way` leads from `start` to this edge, if that line meets it. Its far end belongs to the next edge.
    pub fn meet(&self, start: Point, way: Point) -> Option<f64> {
        let [from, to] = [self.from, self.to].map(|end| minus(end, start));
        let straddles = (cross(way, from) > 0.0) != (cross(way, to) > 0.0);
        straddles.then(|| cross(from, to) / cross(way, minus(to, from)))
    }
}

/// How many times `way` leads from `start` to where that line enters and leaves a circle about the origin.
pub fn meet_circle(start: Point, way: Point, radius: f64) -> Option<[f64; 2]> {
    let nearest = -dot(start, way) / dot(way, way);
    let square = nearest * nearest - (dot(start, start) - radius * radius) / dot(way, way);
    (square > 0.0).then(|| [nearest - square.sqrt(), nearest + square.sqrt()])
}

/// The surface lies a fraction `q` along the link that leaves `site` in `direction`.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub site: SignedSite,
    pub direction: usize,
    pub q: f64,
}

/// What one shape does to a window.
#[derive(Debug, Default)]
pub struct Trace {
    /// Runs of sites inside the shape, each with its row.
    pub inside: Vec<(i64, RangeInclusive<i64>)>,
    pub on_surface: Vec<SignedSite>,
    pub crossings: Vec<Crossing>,
}

/// The line of `family` through `point`, which is a whole number for the lines that hold links.
fn line_through(family: usize, point: Point) -> f64 {
    cross(C[family].map(f64::from), point)
}

/// The axis whose coordinate measures the way along the lines of `family`.
fn running_axis(family: usize) -> usize {
    usize::from(C[family][0] == 0)
}

fn site_on(family: usize, line: i64, along: i64) -> SignedSite {
    match C[family] {
        [0, _] => [-line, along],
        [_, slope] => [along, line + i64::from(slope) * along],
    }
}

impl Trace {
    fn meet(&mut self, window: Window, family: usize, line: i64, along: f64, grazes: bool) {
        let axis = running_axis(family);
        if !(window.min[axis] as f64 - 1.0..=window.max[axis] as f64 + 1.0).contains(&along) {
            return;
        }
        let hits_site = (along - along.round()).abs() < TOLERANCE;
        let along = if hits_site { along.round() } else { along };
        if hits_site {
            self.on_surface.push(site_on(family, line, along as i64));
        } else if grazes {
            return;
        }
        for start in (along - 1.0).ceil() as i64..=along.floor() as i64 {
            let q = along - start as f64;
            self.crossings.extend([
                Crossing { site: site_on(family, line, start), direction: family, q },
                Crossing { site: site_on(family, line, start + 1), direction: OPPOSITE[family], q: 1.0 - q },
            ]);
        }
    }

    pub fn of_circle(window: Window, centre: Point, radius: f64) -> Trace {
        let mut trace = Trace::default();
        let corners = [window.min, window.max, [window.min[0], window.max[1]], [window.max[0], window.min[1]]];
        for family in FAMILIES {
            let c = C[family].map(f64::from);
            let square = c[0] * c[0] + c[1] * c[1];
            let (middle, reach) = (line_through(family, centre), radius * square.sqrt());
            let seen = corners.map(|corner| line_through(family, corner.map(|index| index as f64)) as i64);
            let first = ((middle - reach).ceil() as i64).max(seen.into_iter().fold(i64::MAX, i64::min));
            let last = ((middle + reach).floor() as i64).min(seen.into_iter().fold(i64::MIN, i64::max));
            for line in first..=last {
                let offset = line as f64 - middle;
                let half = (radius * radius * square - offset * offset).max(0.0).sqrt() / square;
                let axis = running_axis(family);
                let nearest = centre[axis] + [-c[1], c[0]][axis] * offset / square;
                trace.meet(window, family, line, nearest - half, half < TOLERANCE);
                trace.meet(window, family, line, nearest + half, half < TOLERANCE);
                if family == FAMILIES[0] {
                    trace.inside.push((line, window.between(0, nearest - half, nearest + half)));
                }
            }
        }
        trace
    }

    /// `edges` are all those of an outline that reach the window's rows.
    pub fn of_outline(window: Window, edges: &[Edge], even_odd: bool) -> Trace {
        let mut trace = Trace { inside: fill(window, edges, even_odd), ..Trace::default() };
        for edge in edges {
            let Some(visible) = clip(window, edge) else { continue };
            for family in FAMILIES {
                let [before, from, to] = [edge.before, edge.from, edge.to].map(|point| line_through(family, point));
                let [a, b] = visible.map(|part| from + part * (to - from));
                let axis = running_axis(family);
                if from == from.round() {
                    trace.meet(window, family, from as i64, edge.from[axis], (before - from) * (to - from) > 0.0);
                }
                for line in a.min(b).floor() as i64..=a.max(b).ceil() as i64 {
                    let part = (line as f64 - from) / (to - from);
                    if part > 0.0 && part < 1.0 {
                        let along = edge.from[axis] + part * (edge.to[axis] - edge.from[axis]);
                        trace.meet(window, family, line, along, false);
                    }
                }
            }
        }
        trace
    }

    /// `origin` is the place in the mask's coordinates of site (0, 0).
    pub fn of_mask(window: Window, mask: &Mask, origin: Point) -> Trace {
        let span = |axis: usize| {
            window.between(axis, mask.bounds.min[axis] - origin[axis], mask.bounds.max[axis] - origin[axis])
        };
        let columns: Vec<(i64, usize)> =
            span(0).filter_map(|x| Some((x, mask.pixel(0, x as f64 + origin[0])?))).collect();
        let mut trace = Trace::default();
        for y in span(1) {
            let Some(row) = mask.pixel(1, y as f64 + origin[1]) else { continue };
            let solid = |(_, column): &(i64, usize)| mask.solid[[row, *column]];
            for run in columns.chunk_by(|a, b| solid(a) == solid(b)).filter(|run| solid(&run[0])) {
                trace.inside.push((y, run[0].0..=run[run.len() - 1].0));
            }
        }
        trace
    }
}

/// The fractions of an edge between which it is within a cell of the window.
fn clip(window: Window, edge: &Edge) -> Option<[f64; 2]> {
    let (mut first, mut last) = (0f64, 1f64);
    for (axis, step) in minus(edge.to, edge.from).into_iter().enumerate() {
        let [low, high] = [window.min[axis] - 1, window.max[axis] + 1].map(|limit| limit as f64 - edge.from[axis]);
        if step != 0.0 {
            let [a, b] = [low / step, high / step];
            (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (first <= last).then_some([first, last])
}

/// The runs of sites inside an outline, by the winding number along each row.
fn fill(window: Window, edges: &[Edge], even_odd: bool) -> Vec<(i64, RangeInclusive<i64>)> {
    let mut passes: Vec<(i64, f64, i32)> = Vec::new();
    for &Edge { from, to, .. } in edges {
        let (low, high, turn) = if from[1] < to[1] { (from, to, 1) } else { (to, from, -1) };
        for y in window.between(1, low[1], high[1]).filter(|y| (*y as f64) < high[1]) {
            passes.push((y, low[0] + (y as f64 - low[1]) / (high[1] - low[1]) * (high[0] - low[0]), turn));
        }
    }
    passes.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut winding = 0;
    let inside_after = |pair: &&[(i64, f64, i32)]| {
        winding += pair[0].2;
        if even_odd { winding % 2 != 0 } else { winding != 0 }
    };
    passes.windows(2).filter(inside_after).map(|pair| (pair[0].0, window.between(0, pair[0].1, pair[1].1))).collect()
}

//! Where one shape covers sites and crosses links.
//!
//! Coordinates here have the sites at whole numbers. Each edge or circle is met with the lines of links that pass it,
//! so the work grows with the perimeter, and a plate of any thinness is found.

use std::ops::RangeInclusive;

use super::intersection::Edge;
use super::link_lines::LineFamily;
use super::shape::{Mask, Outline, dot, minus};
use super::window::{SignedSite, Window};
use crate::grid::Point;
use crate::lattice::OPPOSITE;

/// Nearer than this, in cells, two places are the same. It is far above the rounding error of a coordinate on the
/// largest grid, and far below anything that changes a flow.
pub const TOLERANCE: f64 = 1e-9;

/// The surface lies a fraction `q` along the link that leaves `site` in `direction`.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub site: SignedSite,
    pub direction: usize,
    pub q: f64,
}

/// Neighbouring sites of one row. There may be none.
#[derive(Clone, Debug)]
pub struct SiteRun {
    pub y: i64,
    pub columns: RangeInclusive<i64>,
}

/// What one shape does to a window.
#[derive(Debug)]
pub struct Trace {
    window: Window,
    pub inside: Vec<SiteRun>,
    /// These and the crossings may lie a little outside the window.
    pub on_surface: Vec<SignedSite>,
    pub crossings: Vec<Crossing>,
}

/// How a line meets a surface.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contact {
    Crosses,
    /// It touches the surface and stays on the same side, which blocks a link only if that happens at a site.
    Grazes,
}

impl Trace {
    fn empty(window: Window) -> Trace {
        Trace { window, inside: Vec::new(), on_surface: Vec::new(), crossings: Vec::new() }
    }

    pub fn of_circle(window: Window, centre: Point, radius: f64) -> Trace {
        let mut trace = Trace::empty(window);
        for family in LineFamily::ALL {
            trace.add_chords(family, centre, radius);
        }
        trace
    }

    /// `edges` are all those of the `outline` that reach the window's rows, in this module's coordinates.
    pub fn of_outline(window: Window, outline: &Outline, edges: &[Edge]) -> Trace {
        let mut trace = Trace::empty(window);
        trace.inside = runs_inside(window, outline, edges);
        for edge in edges {
            let Some(visible) = visible_part(window, edge) else { continue };
            for family in LineFamily::ALL {
                trace.add_edge(family, edge, visible);
            }
        }
        trace
    }

    /// `origin` is the place of site (0, 0) in the mask's coordinates. A mask has no crossings, which leaves its walls
    /// halfway along the links.
    pub fn of_mask(window: Window, mask: &Mask, origin: Point) -> Trace {
        let columns = sites_on_pixels(window, mask, origin, 0);
        let mut trace = Trace::empty(window);
        for row in sites_on_pixels(window, mask, origin, 1) {
            let is_solid = |column: &SiteOnPixel| mask.solid[[row.pixel, column.pixel]];
            for run in columns.chunk_by(|left, right| is_solid(left) == is_solid(right)) {
                if is_solid(&run[0]) {
                    trace.inside.push(SiteRun { y: row.site, columns: run[0].site..=run[run.len() - 1].site });
                }
            }
        }
        trace
    }

    /// Meets a circle with each line of `family` that passes it.
    fn add_chords(&mut self, family: LineFamily, centre: Point, radius: f64) {
        let step = family.step();
        let step_squared = dot(step, step);
        let leftwards = [-step[1], step[0]];
        let axis = family.running_axis();

        let line_of_centre = family.line_through(centre);
        let radius_in_lines = radius * step_squared.sqrt();
        let in_window = family.lines_in(self.window);
        let first = ((line_of_centre - radius_in_lines).ceil() as i64).max(*in_window.start());
        let last = ((line_of_centre + radius_in_lines).floor() as i64).min(*in_window.end());

        for line in first..=last {
            let offset = line as f64 - line_of_centre;
            // The middle of the chord and half of its length, both along the running axis.
            let middle = centre[axis] + leftwards[axis] * offset / step_squared;
            let half = (radius * radius * step_squared - offset * offset).max(0.0).sqrt() / step_squared;
            let contact = if half < TOLERANCE { Contact::Grazes } else { Contact::Crosses };
            self.add_contact(family, line, middle - half, contact);
            self.add_contact(family, line, middle + half, contact);
            if family == LineFamily::ROWS {
                self.inside.push(SiteRun { y: line, columns: self.window.between(0, middle - half, middle + half) });
            }
        }
    }

    /// Meets an edge with each line of `family` that passes its `visible` part. Its far end is left to the next edge.
    fn add_edge(&mut self, family: LineFamily, edge: &Edge, visible: [f64; 2]) {
        let axis = family.running_axis();
        let before = family.line_through(edge.before);
        let from = family.line_through(edge.from);
        let to = family.line_through(edge.to);

        if from == from.round() {
            let turns_back = (before - from) * (to - from) > 0.0;
            let contact = if turns_back { Contact::Grazes } else { Contact::Crosses };
            self.add_contact(family, from as i64, edge.from[axis], contact);
        }

        let [entry, exit] = visible.map(|fraction| from + fraction * (to - from));
        for line in entry.min(exit).floor() as i64..=entry.max(exit).ceil() as i64 {
            let fraction = (line as f64 - from) / (to - from);
            if fraction > 0.0 && fraction < 1.0 {
                let along = edge.from[axis] + fraction * (edge.to[axis] - edge.from[axis]);
                self.add_contact(family, line, along, Contact::Crosses);
            }
        }
    }

    /// Records that the surface meets `line` where the coordinate on the running axis is `along`.
    fn add_contact(&mut self, family: LineFamily, line: i64, along: f64, contact: Contact) {
        if !self.window.reach(family.running_axis()).contains(&along) {
            return;
        }
        let nearest_site = along.round();
        if (along - nearest_site).abs() < TOLERANCE {
            self.on_surface.push(family.site(line, nearest_site as i64));
            self.cut_links(family, line, nearest_site);
        } else if contact == Contact::Crosses {
            self.cut_links(family, line, along);
        }
    }

    /// Cuts the link that holds the place `along`, from both of its ends. At a site, two links hold it.
    fn cut_links(&mut self, family: LineFamily, line: i64, along: f64) {
        for start in (along - 1.0).ceil() as i64..=along.floor() as i64 {
            let q = along - start as f64;
            self.crossings.extend([
                Crossing { site: family.site(line, start), direction: family.direction, q },
                Crossing { site: family.site(line, start + 1), direction: OPPOSITE[family.direction], q: 1.0 - q },
            ]);
        }
    }
}

/// The fractions of an edge between which it is within a cell of the window.
fn visible_part(window: Window, edge: &Edge) -> Option<[f64; 2]> {
    let mut first: f64 = 0.0;
    let mut last: f64 = 1.0;
    for (axis, step) in minus(edge.to, edge.from).into_iter().enumerate() {
        let reach = window.reach(axis);
        let to_low = reach.start() - edge.from[axis];
        let to_high = reach.end() - edge.from[axis];
        if step != 0.0 {
            let at_low = to_low / step;
            let at_high = to_high / step;
            first = first.max(at_low.min(at_high));
            last = last.min(at_low.max(at_high));
        } else if to_low > 0.0 || to_high < 0.0 {
            return None;
        }
    }
    (first <= last).then_some([first, last])
}

/// The place where an edge passes a row of sites.
struct RowPassing {
    y: i64,
    x: f64,
    /// What it adds to the winding number: 1 on the way up, and -1 on the way down.
    turn: i32,
}

/// The sites inside an outline, by the winding number along each row.
fn runs_inside(window: Window, outline: &Outline, edges: &[Edge]) -> Vec<SiteRun> {
    let mut passings = Vec::new();
    for edge in edges {
        let rises = edge.from[1] < edge.to[1];
        let turn = if rises { 1 } else { -1 };
        let [low, high] = if rises { [edge.from, edge.to] } else { [edge.to, edge.from] };
        // Without its upper end, so that a row through a corner passes the ring once, or not at all.
        for y in window.between(1, low[1], high[1]).filter(|y| (*y as f64) < high[1]) {
            let x = low[0] + (y as f64 - low[1]) / (high[1] - low[1]) * (high[0] - low[0]);
            passings.push(RowPassing { y, x, turn });
        }
    }
    passings.sort_unstable_by(|a, b| a.y.cmp(&b.y).then(a.x.total_cmp(&b.x)));

    // Rings are closed, so the winding number is back at zero at the end of each row.
    let mut winding = 0;
    let mut runs = Vec::new();
    for (passing, next) in passings.iter().zip(passings.iter().skip(1)) {
        winding += passing.turn;
        let is_inside = if outline.even_odd { winding % 2 != 0 } else { winding != 0 };
        if is_inside {
            runs.push(SiteRun { y: passing.y, columns: window.between(0, passing.x, next.x) });
        }
    }
    runs
}

/// A row or a column of sites, and that of the pixels on which it lies.
struct SiteOnPixel {
    site: i64,
    pixel: usize,
}

fn sites_on_pixels(window: Window, mask: &Mask, origin: Point, axis: usize) -> Vec<SiteOnPixel> {
    let sites = window.between(axis, mask.bounds.min[axis] - origin[axis], mask.bounds.max[axis] - origin[axis]);
    let on_pixel = |site: i64| Some(SiteOnPixel { site, pixel: mask.pixel(axis, site as f64 + origin[axis])? });
    sites.filter_map(on_pixel).collect()
}

//! Turns sides and shapes into flags and links, once, for every back end.

mod band;
mod centroid;
mod cut;
mod hydrostatics;
mod links;
mod openings;
pub mod shape;
mod side_links;
mod sides;
mod signal;
mod view;

use std::ops::Range;

use rayon::prelude::*;

use crate::grid::{Grid, Point};
pub use band::periodic_shifts;
use band::{BAND_ROWS, Band, Pieces};
pub use hydrostatics::Exposure;
use links::Linker;
pub use openings::Opening;
use shape::Shape;
use side_links::SideLinks;
pub use sides::{Pull, SideKind, Sides, Span, span_at};
pub use signal::{Signals, Source, Value};
pub use view::View;

/// The flag of a solid site. All of its links are blocked too, so the step kernels need not test it.
pub const SOLID: u16 = 1 << 8;

/// The flag that says that population `i` cannot stream in. It bounces back unless a link has a rule for it.
pub fn link_bit(i: usize) -> u16 {
    (1 << i) >> 1
}

/// One shape of a body.
#[derive(Clone, Debug)]
pub struct Part {
    /// An index into the names of the bodies.
    pub body: usize,
    /// The `[[body]]` table that it came from. A drawing gives several parts, which invert together.
    pub entry: usize,
    pub shape: Shape,
    pub invert: bool,
    pub angular_velocity: f64,
}

/// Everything that bounds the fluid, in lattice units.
#[derive(Clone, Debug)]
pub struct Boundaries {
    pub grid: Grid,
    pub sides: Sides,
    pub bodies: Vec<String>,
    pub parts: Vec<Part>,
    pub interpolation: Interpolation,
}

/// What the flow is taken to do between a curved wall and the sites beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// It needs no resolved boundary layer.
    #[default]
    Linear,
    Parabolic,
}

impl Boundaries {
    /// The number of sides that are reported.
    pub fn gauges(&self) -> usize {
        self.sides.iter().flatten().filter_map(|span| span.gauge).max().map_or(0, |last| last + 1)
    }
}

/// How a link finds its population. `docs/method.md` has the formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// (1 - weight) bounced + weight tap + value: straight walls, inlets and symmetry planes.
    Blend,
    /// Bounced + value, moved towards the tap, the tap's opposite and the site's own population by the
    /// link's three weights. The rest population gives the mass for that move.
    Wall,
    /// The same towards the tap alone, for an inlet that draws fluid out, once that is faster than `weight`.
    Drain,
    /// Anti-bounce-back to the excess density `value`, with the velocity shared with the tap's site.
    Pressure,
    /// The tap, corrected so that waves leave. `weight` is the pull towards the excess density `value`.
    /// A straight link taps its own site, and its `tap_offset` points to where the opening is closed, if it is.
    Outlet,
}

impl Rule {
    /// Whether it reads the momentum of sites, and not single populations.
    pub fn is_open(self) -> bool {
        !matches!(self, Rule::Blend | Rule::Wall)
    }
}

/// A blocked link that does more than bounce back.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The population that the link supplies.
    pub direction: usize,
    pub rule: Rule,
    pub weight: f64,
    /// Of a wall, like `opposite_weight`.
    pub own_weight: f64,
    pub opposite_weight: f64,
    /// Of an outlet's pull.
    pub reach: f64,
    /// The rule reads population `tap` of the previous step, at this offset from the site.
    pub tap_offset: [i32; 2],
    pub tap: usize,
    pub value: Value,
}

/// A site that has links, as a range of its row's. Those with open rules come last.
#[derive(Clone, Debug)]
pub struct Ruled {
    pub x: u32,
    pub links: Range<u32>,
}

/// The links of one site that end on one body.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub x: u32,
    pub frame: u32,
    pub links: u16,
}

/// The links of one site that cross one reported side.
#[derive(Clone, Copy, Debug)]
pub struct Gauged {
    pub x: u32,
    pub gauge: usize,
    pub links: u16,
    /// How much of their flow is this side's.
    pub share: f64,
    /// Whether the rest population carries a part of their flow.
    pub drains: bool,
}

/// A body and the point that its torque is about. Each periodic copy has its own.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub body: usize,
    pub centre: Point,
}

/// Its lists are in the order of x.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Empty where they would all be zero.
    pub flags: Vec<u16>,
    pub ruled: Vec<Ruled>,
    pub links: Vec<Link>,
    pub surface: Vec<Surface>,
    pub gauged: Vec<Gauged>,
}

impl Row {
    pub fn flags_at(&self, x: usize) -> u16 {
        self.flags.get(x).copied().unwrap_or(0)
    }

    pub fn is_solid(&self, x: usize) -> bool {
        self.flags_at(x) & SOLID != 0
    }

    pub fn links_of(&self, ruled: &Ruled) -> &[Link] {
        &self.links[ruled.links.start as usize..ruled.links.end as usize]
    }

    pub fn links_at(&self, x: usize) -> &[Link] {
        let found = self.ruled.binary_search_by_key(&(x as u32), |ruled| ruled.x);
        found.map_or(&[], |index| self.links_of(&self.ruled[index]))
    }
}

#[derive(Clone, Debug)]
pub struct Geometry {
    pub rows: Vec<Row>,
    pub frames: Vec<Frame>,
    pub signals: Signals,
}

/// Resolves any of the rows, so that no one need hold all of a huge grid's.
pub struct Resolver<'a> {
    boundaries: &'a Boundaries,
    pieces: Pieces,
    side_links: SideLinks,
    signals: Signals,
}

impl<'a> Resolver<'a> {
    pub fn new(boundaries: &'a Boundaries) -> Resolver<'a> {
        let mut signals = Signals::default();
        let side_links = SideLinks::new(boundaries, &mut signals);
        Resolver { boundaries, pieces: Pieces::new(boundaries), side_links, signals }
    }

    /// How many surfaces lie between two points that are at most two cells apart. Pictures do not count.
    pub fn crossings(&self, from: Point, to: Point) -> usize {
        self.pieces.crossings(self.boundaries, from, to)
    }

    /// Rows that are not `wanted` may be left empty.
    pub fn rows(&self, wanted: impl Fn(usize) -> bool + Sync) -> Geometry {
        Geometry { frames: self.pieces.frames(self.boundaries), ..self.rows_without_frames(wanted) }
    }

    /// For those who ask for no force, and so need not wait for the bodies' centres.
    pub fn rows_without_frames(&self, wanted: impl Fn(usize) -> bool + Sync) -> Geometry {
        let (boundaries, ny) = (self.boundaries, self.boundaries.grid.ny);
        let linker = Linker { boundaries, pieces: &self.pieces, side_links: &self.side_links };
        let band_rows = |index: usize| {
            let rows = index * BAND_ROWS..((index + 1) * BAND_ROWS).min(ny);
            let band = rows.clone().any(&wanted).then(|| Band::new(boundaries, &self.pieces, rows.clone()));
            rows.map(|y| band.as_ref().map(|band| linker.row(band, y)).unwrap_or_default()).collect::<Vec<Row>>()
        };
        let rows = (0..ny.div_ceil(BAND_ROWS)).into_par_iter().flat_map_iter(band_rows).collect();
        Geometry { rows, frames: Vec::new(), signals: self.signals.clone() }
    }
}

impl Geometry {
    pub fn resolve(boundaries: &Boundaries) -> Geometry {
        Resolver::new(boundaries).rows(|_| true)
    }

    pub fn solid_sites(&self, rows: Range<usize>) -> usize {
        self.rows[rows].par_iter().map(|row| row.flags.iter().filter(|flags| **flags & SOLID != 0).count()).sum()
    }

    pub fn has_flags(&self) -> bool {
        self.rows.iter().any(|row| !row.flags.is_empty())
    }

    pub fn is_solid(&self, [x, y]: [usize; 2]) -> bool {
        self.rows[y].is_solid(x)
    }

    /// Whether nothing lies on the link that leaves `site` in `direction`.
    pub fn is_open(&self, [x, y]: [usize; 2], direction: usize) -> bool {
        self.rows[y].flags_at(x) & link_bit(crate::lattice::OPPOSITE[direction]) == 0
    }
}

#[cfg(test)]
mod tests;

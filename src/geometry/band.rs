//! The bodies' footprint on a band of rows: which sites are solid, and where links are cut.

use std::cmp::Ordering;
use std::ops::Range;

use super::intersection::Edge;
use super::pieces::{Piece, Pieces};
use super::shape::{Shape, minus};
use super::trace::{Crossing, SiteRun, Trace};
use super::window::{SignedSite, Window, far_end};
use crate::grid::centre;
use crate::lattice::Q;

/// In cells. A surface that is this near to a side lies on it: the body goes on beyond, and does not seal it.
pub const ON_THE_SIDE: f64 = 1.0 / 64.0;

/// In cells. A body cuts the links of sites up to one cell from it, and a second cell allows for rounding down.
const COLUMN_MARGIN: f64 = 2.0;

/// A piece's surface, a fraction `q` along a link.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub q: f64,
    pub piece: usize,
}

impl Cut {
    /// Whether a link that heads for a side, which lies halfway along it, meets the body first.
    pub fn is_before_side(&self) -> bool {
        self.q < 0.5 - ON_THE_SIDE
    }
}

/// The cut on each link that leaves a site, by direction.
pub type SiteCuts = [Option<Cut>; Q];

/// A crossing, and the piece whose surface it is.
struct PieceCrossing {
    crossing: Crossing,
    piece: usize,
}

/// A trace, and the piece that left it.
struct PieceTrace {
    trace: Trace,
    piece: usize,
}

pub struct Band {
    /// The band's rows, and a rim of one site around them.
    window: Window,
    /// For each site of the window, one more than the piece that covers it, or zero. Empty without bodies.
    owners: Vec<u32>,
    /// For each site of the window. Empty without bodies.
    near_body: Vec<bool>,
    /// The nearest crossing of each link, in `link_order`.
    crossings: Vec<PieceCrossing>,
    /// The columns that bodies can affect.
    pub columns: Range<usize>,
}

impl Band {
    /// `rows` are those of one of the [`bands`](super::pieces::bands) of a grid that is `nx` sites wide.
    pub fn new(pieces: &Pieces, nx: usize, rows: Range<usize>) -> Band {
        let window = Window { min: [-1, rows.start as i64 - 1], max: [nx as i64, rows.end as i64] };
        let mut band = Band { window, owners: Vec::new(), near_body: Vec::new(), crossings: Vec::new(), columns: 0..0 };
        let edges_of = pieces.in_band_of(rows.start);
        if edges_of.is_empty() {
            return band;
        }
        let present: Vec<usize> = edges_of.keys().copied().collect();
        band.owners = vec![0; window.site_count()];
        band.columns = affected_columns(pieces, &present, nx);

        let part_of = |piece: usize| pieces.all[piece].part;
        let trace_of =
            |&piece: &usize| PieceTrace { trace: trace(window, pieces.all[piece], &edges_of[&piece]), piece };
        for of_one_entry in present.chunk_by(|a, b| part_of(*a).entry == part_of(*b).entry) {
            if part_of(of_one_entry[0]).invert {
                band.add_inverted(of_one_entry.iter().map(trace_of).collect());
            } else {
                for piece in of_one_entry {
                    band.add_plain(trace_of(piece));
                }
            }
        }
        band.keep_nearest_crossings();
        band.mark_sites_near_bodies();
        band
    }

    /// The piece that covers `site`.
    pub fn owner(&self, site: SignedSite) -> Option<usize> {
        let owner = *self.owners.get(self.window.index(site))?;
        (owner != 0 && self.window.contains(site)).then(|| owner as usize - 1)
    }

    /// Whether any link of `site` may be cut. It is much quicker than `cuts`.
    pub fn is_near_body(&self, site: SignedSite) -> bool {
        self.near_body.get(self.window.index(site)).is_some_and(|is_near| *is_near)
    }

    /// The cuts of a fluid `site`. A link that crosses no outline, yet ends on a solid site, is cut halfway.
    pub fn cuts(&self, site: SignedSite) -> SiteCuts {
        let halfway = |direction: usize| self.owner(far_end(site, direction)).map(|piece| Cut { q: 0.5, piece });
        let mut cuts: SiteCuts = std::array::from_fn(halfway);
        let first = self.crossings.partition_point(|other| site_order(other.crossing.site, site).is_lt());
        for own in self.crossings[first..].iter().take_while(|other| other.crossing.site == site) {
            cuts[own.crossing.direction] = Some(Cut { q: own.crossing.q, piece: own.piece });
        }
        cuts
    }

    fn add_plain(&mut self, traced: PieceTrace) {
        for run in &traced.trace.inside {
            self.owners[indices(self.window, run)].fill(owner_mark(traced.piece));
        }
        self.add_surface(traced);
    }

    /// An inverted shape is solid outside all of its pieces. The first of them owns all that is solid.
    fn add_inverted(&mut self, mut traces: Vec<PieceTrace>) {
        let piece = traces[0].piece;
        let mut is_inside = vec![false; self.owners.len()];
        for run in traces.iter().flat_map(|traced| &traced.trace.inside) {
            is_inside[indices(self.window, run)].fill(true);
        }
        for (owner, is_inside) in self.owners.iter_mut().zip(&is_inside) {
            if !is_inside {
                *owner = owner_mark(piece);
            }
        }
        if traces.len() == 1 {
            self.add_surface(traces.remove(0));
        } else {
            let leaving = crossings_out_of_union(self.window, traces, &is_inside);
            self.crossings.extend(leaving.into_iter().map(|crossing| PieceCrossing { crossing, piece }));
        }
    }

    fn add_surface(&mut self, PieceTrace { trace, piece }: PieceTrace) {
        let window = self.window;
        // A site on the surface is solid on every side of a body, which keeps symmetric bodies symmetric.
        for site in trace.on_surface.into_iter().filter(|site| window.contains(*site)) {
            self.owners[window.index(site)] = owner_mark(piece);
        }
        let in_window = trace.crossings.into_iter().filter(|crossing| window.contains(crossing.site));
        self.crossings.extend(in_window.map(|crossing| PieceCrossing { crossing, piece }));
    }

    fn keep_nearest_crossings(&mut self) {
        self.crossings.sort_by(|a, b| link_order(&a.crossing, &b.crossing).then(a.crossing.q.total_cmp(&b.crossing.q)));
        self.crossings.dedup_by(|a, b| link_order(&a.crossing, &b.crossing).is_eq());
    }

    /// Marks the sites that have a solid one among their neighbours, or a crossing on a link.
    fn mark_sites_near_bodies(&mut self) {
        let width = self.window.width();
        self.near_body = vec![false; self.owners.len()];
        // `|` has no branch, unlike `||`, and this runs for every site.
        let is_solid_in_column = |at: usize| (self.owners[at - width] | self.owners[at] | self.owners[at + width]) != 0;
        for y in self.window.min[1] + 1..self.window.max[1] {
            let row = self.window.index([0, y]);
            let sites = row + self.columns.start..row + self.columns.end;
            let solid_columns: Vec<bool> = (sites.start - 1..sites.end + 1).map(is_solid_in_column).collect();
            for (is_near, around) in self.near_body[sites.start..].iter_mut().zip(solid_columns.windows(3)) {
                *is_near = around[0] | around[1] | around[2];
            }
        }
        for PieceCrossing { crossing, .. } in &self.crossings {
            self.near_body[self.window.index(crossing.site)] = true;
        }
    }
}

/// What `owners` holds for a site that `piece` covers. Zero is kept for fluid, as zeroed memory is the quickest to get.
fn owner_mark(piece: usize) -> u32 {
    piece as u32 + 1
}

/// The places of a run's sites in `window`.
fn indices(window: Window, run: &SiteRun) -> Range<usize> {
    if run.columns.is_empty() {
        return 0..0;
    }
    window.index([*run.columns.start(), run.y])..window.index([*run.columns.end(), run.y]) + 1
}

fn affected_columns(pieces: &Pieces, present: &[usize], nx: usize) -> Range<usize> {
    let mut left = f64::INFINITY;
    let mut right: f64 = 0.0;
    for piece in present.iter().map(|index| pieces.all[*index]) {
        if piece.part.invert {
            return 0..nx;
        }
        let bounds = piece.part.shape.bounds().shifted(piece.shift);
        left = left.min(bounds.min[0] - COLUMN_MARGIN);
        right = right.max(bounds.max[0] + COLUMN_MARGIN);
    }
    (left as usize).min(nx)..(right as usize).min(nx)
}

fn trace(window: Window, piece: Piece, edges: &[Edge]) -> Trace {
    let first_site = minus(centre([0, 0]), piece.shift);
    match &piece.part.shape {
        Shape::Circle { centre, radius } => Trace::of_circle(window, minus(*centre, first_site), *radius),
        Shape::Outline(outline) => Trace::of_outline(window, outline, edges),
        Shape::Mask(mask) => Trace::of_mask(window, mask, first_site),
    }
}

/// Where the pieces of an inverted shape meet, their edges run through the fluid. A link leaves their union only if it
/// ends outside, and then at its farthest crossing.
fn crossings_out_of_union(window: Window, traces: Vec<PieceTrace>, is_inside: &[bool]) -> Vec<Crossing> {
    let ends_outside = |crossing: &Crossing| {
        let end = far_end(crossing.site, crossing.direction);
        window.contains(crossing.site) && window.contains(end) && !is_inside[window.index(end)]
    };
    let all = traces.into_iter().flat_map(|traced| traced.trace.crossings);
    let mut leaving: Vec<Crossing> = all.filter(ends_outside).collect();
    leaving.sort_by(|a, b| link_order(a, b).then(b.q.total_cmp(&a.q)));
    leaving.dedup_by(|a, b| link_order(a, b).is_eq());
    leaving
}

/// By row, and then by column.
fn site_order(a: SignedSite, b: SignedSite) -> Ordering {
    a[1].cmp(&b[1]).then(a[0].cmp(&b[0]))
}

/// By site, and then by direction.
fn link_order(a: &Crossing, b: &Crossing) -> Ordering {
    site_order(a.site, b.site).then(a.direction.cmp(&b.direction))
}

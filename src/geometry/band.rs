//! The bodies' footprint on a band of rows: which sites are solid, and where links are cut.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cut::{Crossing, Edge, SignedSite, Trace, Window, meet_circle};
use super::shape::{Bounds, Shape, minus, plus};
use super::{Boundaries, Frame, Part};
use crate::grid::{Grid, Point};
use crate::lattice::C;

pub const BAND_ROWS: usize = 32;
/// Of a short way: more than a point that was put on a surface can be off it.
const HAIR: f64 = 1e-5;

/// A part, or its copy on the far side of a periodic one.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub part: usize,
    pub shift: Point,
    /// An index into the geometry's frames.
    pub frame: u32,
}

/// Every piece that can touch the grid, sorted into bands so that set-up grows linearly.
pub struct Pieces {
    pub all: Vec<Piece>,
    /// The body and the shift of each frame.
    copies: Vec<(usize, Point)>,
    /// For each band, the pieces in it, with the edges of an outline that reach it.
    bands: Vec<BTreeMap<usize, Vec<Edge>>>,
}

impl Pieces {
    pub fn new(boundaries: &Boundaries) -> Pieces {
        let grid = boundaries.grid;
        let bands = vec![BTreeMap::new(); grid.ny.div_ceil(BAND_ROWS)];
        let mut pieces = Pieces { all: Vec::new(), copies: Vec::new(), bands };
        let mut known_frames: BTreeMap<(usize, [i64; 2]), u32> = BTreeMap::new();
        for (index, part) in boundaries.parts.iter().enumerate() {
            for shift in periodic_shifts(grid, part.shape.bounds()) {
                let frame = *known_frames.entry((part.body, shift.map(|cells| cells as i64))).or_insert_with(|| {
                    pieces.copies.push((part.body, shift));
                    pieces.copies.len() as u32 - 1
                });
                pieces.add(Piece { part: index, shift, frame }, part);
            }
        }
        pieces
    }

    pub fn frames(&self, boundaries: &Boundaries) -> Vec<Frame> {
        let centres = boundaries.centres();
        self.copies.iter().map(|&(body, shift)| Frame { body, centre: plus(centres[body], shift) }).collect()
    }

    /// How many outlines and circles the straight way between two points crosses. The points are at
    /// most two cells apart, and what is nearer to `from` than a hair does not count.
    pub fn crossings(&self, boundaries: &Boundaries, from: Point, to: Point) -> usize {
        let band = (from[1].max(0.0) as usize / BAND_ROWS).min(self.bands.len() - 1);
        let way = minus(to, from);
        let is_on_the_way = |part: &f64| (HAIR..=1.0).contains(part);
        let of_piece = |(index, edges): (&usize, &Vec<Edge>)| {
            let piece = self.all[*index];
            if let Shape::Circle { centre, radius } = boundaries.parts[piece.part].shape {
                let parts = meet_circle(minus(from, plus(centre, piece.shift)), way, radius);
                return parts.into_iter().flatten().filter(is_on_the_way).count();
            }
            edges.iter().filter_map(|edge| edge.meet(minus(from, [0.5; 2]), way)).filter(is_on_the_way).count()
        };
        self.bands[band].iter().map(of_piece).sum()
    }

    fn add(&mut self, piece: Piece, part: &Part) {
        let index = self.all.len();
        self.all.push(piece);
        let count = self.bands.len();
        let reached = |low: f64, high: f64| {
            let band = |y: f64| y / BAND_ROWS as f64;
            (band(low - 3.0) as usize).min(count)..(band(high + 3.0).ceil() as usize).min(count)
        };
        let bounds = part.shape.bounds().shifted(piece.shift);
        for band in if part.invert { 0..count } else { reached(bounds.min[1], bounds.max[1]) } {
            self.bands[band].insert(index, Vec::new());
        }
        let Shape::Outline(outline) = &part.shape else { return };
        for ring in &outline.rings {
            let corner = |k: usize| plus(ring[k % ring.len()], minus(piece.shift, [0.5; 2]));
            for k in 0..ring.len() {
                let edge = Edge { before: corner(k), from: corner(k + 1), to: corner(k + 2) };
                for band in reached(edge.from[1].min(edge.to[1]), edge.from[1].max(edge.to[1])) {
                    self.bands[band].entry(index).or_default().push(edge);
                }
            }
        }
    }
}

/// The whole periods that bring a copy of `bounds` nearest to the grid, then each other that brings one within reach.
pub fn periodic_shifts(grid: Grid, bounds: Bounds) -> Vec<Point> {
    let size = grid.size();
    let shifts_along = |axis: usize| {
        if !grid.periodic[axis] {
            return vec![0.0];
        }
        let nearest = -(bounds.middle()[axis] / size[axis]).floor();
        // A shape that is longer still covers what it can with these.
        [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0].map(|periods| (nearest + periods) * size[axis]).to_vec()
    };
    let reach = Bounds { min: [-0.5; 2], max: plus(size, [0.5; 2]) };
    let (in_x, in_y) = (shifts_along(0), shifts_along(1));
    let shifts = in_y.iter().flat_map(|y| in_x.iter().map(|x| [*x, *y])).enumerate();
    shifts
        .filter(|(index, shift)| *index == 0 || bounds.shifted(*shift).overlaps(reach))
        .map(|(_, shift)| shift)
        .collect()
}

/// A piece's surface, a fraction `q` along a link.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub q: f64,
    pub piece: usize,
}

pub struct Band {
    /// The band's rows and a rim of one site around them.
    window: Window,
    /// For each site of the window, one more than the piece that covers it. Empty without bodies.
    owners: Vec<u32>,
    near_body: Vec<bool>,
    /// Sorted by row, column and direction, with the nearest cut of each link.
    cuts: Vec<(Crossing, usize)>,
    /// The columns that bodies can affect.
    pub columns: Range<usize>,
}

impl Band {
    pub fn new(boundaries: &Boundaries, pieces: &Pieces, rows: Range<usize>) -> Band {
        let nx = boundaries.grid.nx;
        let window = Window { min: [-1, rows.start as i64 - 1], max: [nx as i64, rows.end as i64] };
        let mut band = Band { window, owners: Vec::new(), near_body: Vec::new(), cuts: Vec::new(), columns: 0..0 };
        let present: Vec<(&usize, &Vec<Edge>)> = pieces.bands[rows.start / BAND_ROWS].iter().collect();
        if present.is_empty() {
            return band;
        }
        band.owners = vec![0; (nx + 2) * (rows.len() + 2)];
        let (mut left, mut right) = (f64::INFINITY, 0f64);
        let part_of = |piece: &usize| &boundaries.parts[pieces.all[*piece].part];
        for together in present.chunk_by(|a, b| part_of(a.0).entry == part_of(b.0).entry) {
            let mut traces = Vec::new();
            for &(&index, edges) in together {
                let (part, shift) = (part_of(&index), pieces.all[index].shift);
                let bounds = part.shape.bounds().shifted(shift);
                let [low, high] = if part.invert { [0.0, nx as f64] } else { [bounds.min[0], bounds.max[0]] };
                (left, right) = (left.min(low - 2.0), right.max(high + 2.0));
                traces.push((index, trace(window, &part.shape, shift, edges)));
            }
            if part_of(together[0].0).invert { band.add_outside(traces) } else { band.add_inside(traces) }
        }
        band.columns = (left as usize).min(nx)..(right as usize).min(nx);
        band.cuts.sort_by(|a, b| link_order(&a.0).cmp(&link_order(&b.0)).then(a.0.q.total_cmp(&b.0.q)));
        band.cuts.dedup_by_key(|(crossing, _)| link_order(crossing));
        band.mark_near_bodies();
        band
    }

    fn index(&self, [x, y]: SignedSite) -> usize {
        ((y - self.window.min[1]) * (self.window.max[0] + 2) + x + 1) as usize
    }

    fn add_inside(&mut self, traces: Vec<(usize, Trace)>) {
        for (piece, trace) in traces {
            for (y, run) in &trace.inside {
                for x in run.clone() {
                    let index = self.index([x, *y]);
                    self.owners[index] = piece as u32 + 1;
                }
            }
            self.add_surface(piece, trace);
        }
    }

    fn add_surface(&mut self, piece: usize, trace: Trace) {
        let window = self.window;
        // A site on the surface is solid on every side of a body, which keeps symmetric bodies symmetric.
        for site in trace.on_surface.into_iter().filter(|site| window.contains(*site)) {
            let index = self.index(site);
            self.owners[index] = piece as u32 + 1;
        }
        self.cuts.extend(trace.crossings.into_iter().filter(|cut| window.contains(cut.site)).map(|cut| (cut, piece)));
    }

    /// An inverted shape is solid outside all of its pieces.
    fn add_outside(&mut self, mut traces: Vec<(usize, Trace)>) {
        let piece = traces[0].0;
        let mut inside = vec![false; self.owners.len()];
        for (y, run) in traces.iter().flat_map(|(_, trace)| &trace.inside) {
            run.clone().for_each(|x| inside[self.index([x, *y])] = true);
        }
        for (owner, _) in self.owners.iter_mut().zip(&inside).filter(|(_, inside)| !**inside) {
            *owner = piece as u32 + 1;
        }
        if traces.len() == 1 {
            return self.add_surface(piece, traces.remove(0).1);
        }
        // Where pieces meet, their edges run through the fluid. A link leaves their union only if
        // it ends outside, and then at its farthest crossing.
        let leaves = |cut: &Crossing| {
            let end = far_end(cut.site, cut.direction);
            self.window.contains(cut.site) && self.window.contains(end) && !inside[self.index(end)]
        };
        let mut cuts: Vec<Crossing> =
            traces.into_iter().flat_map(|(_, trace)| trace.crossings).filter(leaves).collect();
        cuts.sort_by(|a, b| link_order(a).cmp(&link_order(b)).then(b.q.total_cmp(&a.q)));
        cuts.dedup_by_key(|cut| link_order(cut));
        self.cuts.extend(cuts.into_iter().map(|cut| (cut, piece)));
    }

    /// The piece that covers `site`.
    pub fn owner(&self, site: SignedSite) -> Option<usize> {
        self.owners
            .get(self.index(site))
            .filter(|_| self.window.contains(site))
            .and_then(|owner| (*owner as usize).checked_sub(1))
    }

    /// Whether any link of `site` may be cut. It is much quicker than `cuts`.
    pub fn is_near_body(&self, site: SignedSite) -> bool {
        self.near_body.get(self.index(site)).is_some_and(|is_near| *is_near)
    }

    fn mark_near_bodies(&mut self) {
        let width = (self.window.max[0] + 2) as usize;
        self.near_body = vec![false; self.owners.len()];
        for first in (width..self.owners.len() - width).step_by(width) {
            let is_covered = |at: usize| (self.owners[at - width] | self.owners[at] | self.owners[at + width]) != 0;
            for at in self.columns.clone().map(|x| first + x + 1) {
                self.near_body[at] = is_covered(at - 1) | is_covered(at) | is_covered(at + 1);
            }
        }
        for (crossing, _) in &self.cuts {
            let index = self.index(crossing.site);
            self.near_body[index] = true;
        }
    }

    /// The cut on each link that leaves a fluid `site`, by direction.
    pub fn cuts(&self, site: SignedSite) -> [Option<Cut>; 9] {
        let mut cuts = std::array::from_fn(|i| self.owner(far_end(site, i)).map(|piece| Cut { q: 0.5, piece }));
        let first = self.cuts.partition_point(|(crossing, _)| link_order(crossing) < (site[1], site[0], 0));
        for (crossing, piece) in self.cuts[first..].iter().take_while(|(crossing, _)| crossing.site == site) {
            cuts[crossing.direction] = Some(Cut { q: crossing.q, piece: *piece });
        }
        cuts
    }
}

fn trace(window: Window, shape: &Shape, shift: Point, edges: &[Edge]) -> Trace {
    let origin = minus([0.5; 2], shift);
    match shape {
        Shape::Circle { centre, radius } => Trace::of_circle(window, minus(*centre, origin), *radius),
        Shape::Outline(outline) => Trace::of_outline(window, edges, outline.even_odd),
        Shape::Mask(mask) => Trace::of_mask(window, mask, origin),
    }
}

fn link_order(crossing: &Crossing) -> (i64, i64, usize) {
    (crossing.site[1], crossing.site[0], crossing.direction)
}

fn far_end(site: SignedSite, direction: usize) -> SignedSite {
    [0, 1].map(|axis| site[axis] + i64::from(C[direction][axis]))
}

//! The bodies' footprint on a band of rows: which sites are solid, and where links are cut.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cut::{Crossing, Edge, Site, Trace, Window};
use super::shape::{Bounds, Shape, minus, plus};
use super::{Boundaries, Frame, Part};
use crate::grid::{Grid, Point};
use crate::lattice::C;

pub const BAND_ROWS: usize = 32;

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
    pub frames: Vec<Frame>,
    /// For each band, the pieces in it, with the edges of an outline that reach it.
    bands: Vec<BTreeMap<usize, Vec<Edge>>>,
}

impl Pieces {
    pub fn new(boundaries: &Boundaries) -> Pieces {
        let grid = boundaries.grid;
        let bands = vec![BTreeMap::new(); grid.ny.div_ceil(BAND_ROWS)];
        let mut pieces = Pieces { all: Vec::new(), frames: Vec::new(), bands };
        let centres = boundaries.centres();
        let mut known_frames: BTreeMap<(usize, [i64; 2]), u32> = BTreeMap::new();
        for (index, part) in boundaries.parts.iter().enumerate() {
            for shift in periodic_shifts(grid, part.shape.bounds()) {
                let frame = *known_frames.entry((part.body, shift.map(|cells| cells as i64))).or_insert_with(|| {
                    pieces.frames.push(Frame { body: part.body, centre: plus(centres[part.body], shift) });
                    pieces.frames.len() as u32 - 1
                });
                pieces.add(Piece { part: index, shift, frame }, part);
            }
        }
        pieces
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

/// No shift, then each whole period that brings a copy of `bounds` within reach of the grid.
pub fn periodic_shifts(grid: Grid, bounds: Bounds) -> Vec<Point> {
    let periods = |axis: usize| if grid.periodic[axis] { vec![0.0, -1.0, 1.0] } else { vec![0.0] };
    let reach = Bounds { min: [-0.5; 2], max: plus(grid.size(), [0.5; 2]) };
    let [width, height] = grid.size();
    let shifts = periods(1).into_iter().flat_map(|y| periods(0).into_iter().map(move |x| [x * width, y * height]));
    shifts.filter(|shift| *shift == [0.0; 2] || bounds.shifted(*shift).overlaps(reach)).collect()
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
    /// Sorted by row, column and direction, with the nearest cut of each link.
    cuts: Vec<(Crossing, usize)>,
    /// The columns that bodies can affect.
    pub columns: Range<usize>,
}

impl Band {
    pub fn new(boundaries: &Boundaries, pieces: &Pieces, rows: Range<usize>) -> Band {
        let nx = boundaries.grid.nx;
        let window = Window { min: [-1, rows.start as i64 - 1], max: [nx as i64, rows.end as i64] };
        let mut band = Band { window, owners: Vec::new(), cuts: Vec::new(), columns: 0..0 };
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
        band
    }

    fn index(&self, [x, y]: Site) -> usize {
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
    pub fn owner(&self, site: Site) -> Option<usize> {
        self.owners
            .get(self.index(site))
            .filter(|_| self.window.contains(site))
            .and_then(|owner| (*owner as usize).checked_sub(1))
    }

    /// The cut on each link that leaves a fluid `site`, by direction.
    pub fn cuts(&self, site: Site) -> [Option<Cut>; 9] {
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

fn far_end(site: Site, direction: usize) -> Site {
    [0, 1].map(|axis| site[axis] + i64::from(C[direction][axis]))
}

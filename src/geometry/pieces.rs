//! Every shape that can touch the grid, sorted into bands of rows so that set-up grows linearly.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::boundaries::{Boundaries, Part};
use super::intersection::{Edge, meet_circle};
use super::periodic::periodic_shifts;
use super::rows::Frame;
use super::shape::{Shape, minus, plus, scaled};
use crate::grid::{Point, centre};

/// A taller band repeats less work on its rim. A lower one needs less memory, and shares the work among more threads.
const BAND_ROWS: usize = 32;

/// In cells. A piece is listed in the bands that it comes this near to. That covers a band's rim and the links beyond
/// it, and the two cells that a way in [`Pieces::crossings`] may be long.
const BAND_MARGIN: f64 = 3.0;

/// The part of a way on which a surface counts. It leaves out more of the start than a point that was put on a surface
/// can be off it.
const ON_THE_WAY: RangeInclusive<f64> = 1e-5..=1.0;

/// In lengths of a link. With the link itself and the width of its strip, it stays within the margin.
const FURTHEST_HIT: f64 = 1.5;

/// The rows of each band of a grid with `ny` rows.
pub fn bands(ny: usize) -> impl Iterator<Item = Range<usize>> {
    (0..ny).step_by(BAND_ROWS).map(move |first| first..(first + BAND_ROWS).min(ny))
}

/// A part, or its copy on the far side of a periodic one.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub part: &'a Part,
    pub shift: Point,
    /// An index into the geometry's frames.
    pub frame: u32,
}

/// A body, or its periodic copy. Each has a frame.
struct BodyCopy {
    body: usize,
    shift: Point,
}

/// The pieces in a band, by their index. An outline comes with its edges that reach the band, in coordinates that
/// have the sites at whole numbers.
pub type PiecesInBand = BTreeMap<usize, Vec<Edge>>;

pub struct Pieces<'a> {
    /// In the order of their parts.
    pub all: Vec<Piece<'a>>,
    copies: Vec<BodyCopy>,
    bands: Vec<PiecesInBand>,
}

impl<'a> Pieces<'a> {
    /// Of the solid bodies.
    pub fn new(boundaries: &'a Boundaries) -> Pieces<'a> {
        Pieces::of(boundaries, &boundaries.parts)
    }

    pub fn of(boundaries: &'a Boundaries, parts: impl IntoIterator<Item = &'a Part>) -> Pieces<'a> {
        let bands = vec![PiecesInBand::new(); boundaries.grid.ny.div_ceil(BAND_ROWS)];
        let mut pieces = Pieces { all: Vec::new(), copies: Vec::new(), bands };
        let mut frames = BTreeMap::new();
        for part in parts {
            for shift in periodic_shifts(boundaries.grid, part.shape.bounds()) {
                let body_and_shift = (part.body, shift.map(|cells| cells as i64));
                let new_frame = || pieces.add_frame(BodyCopy { body: part.body, shift });
                let frame = *frames.entry(body_and_shift).or_insert_with(new_frame);
                pieces.add(Piece { part, shift, frame });
            }
        }
        pieces
    }

    fn add_frame(&mut self, copy: BodyCopy) -> u32 {
        self.copies.push(copy);
        self.copies.len() as u32 - 1
    }

    fn add(&mut self, piece: Piece<'a>) {
        let index = self.all.len();
        self.all.push(piece);

        let bounds = piece.part.shape.bounds().shifted(piece.shift);
        let bands = if piece.part.invert { 0..self.bands.len() } else { self.bands_near(bounds.min[1], bounds.max[1]) };
        for band in bands {
            self.bands[band].insert(index, Vec::new());
        }

        if let Shape::Outline(outline) = &piece.part.shape {
            for ring in &outline.rings {
                self.add_edges(index, ring, minus(piece.shift, centre([0, 0])));
            }
        }
    }

    fn add_edges(&mut self, piece: usize, ring: &[Point], shift: Point) {
        let corner = |k: usize| plus(ring[k % ring.len()], shift);
        for k in 0..ring.len() {
            let edge = Edge { before: corner(k), from: corner(k + 1), to: corner(k + 2) };
            for band in self.bands_near(edge.from[1].min(edge.to[1]), edge.from[1].max(edge.to[1])) {
                self.bands[band].entry(piece).or_default().push(edge);
            }
        }
    }

    /// The bands within the margin of the heights from `low` to `high`.
    fn bands_near(&self, low: f64, high: f64) -> Range<usize> {
        let first = ((low - BAND_MARGIN) / BAND_ROWS as f64) as usize;
        let end = ((high + BAND_MARGIN) / BAND_ROWS as f64).ceil() as usize;
        first.min(self.bands.len())..end.min(self.bands.len())
    }

    /// Those of the band that holds row `y`, or of the top one if `y` is above the grid.
    pub fn in_band_of(&self, y: usize) -> &PiecesInBand {
        &self.bands[(y / BAND_ROWS).min(self.bands.len() - 1)]
    }

    pub fn frame_count(&self) -> usize {
        self.copies.len()
    }

    /// `centres` are those of the bodies.
    pub fn frames(&self, centres: &[Point]) -> Vec<Frame> {
        let frame = |copy: &BodyCopy| Frame { body: copy.body, centre: plus(centres[copy.body], copy.shift) };
        self.copies.iter().map(frame).collect()
    }

    /// How many outlines and circles the straight way between two points crosses. The points are at most two cells
    /// apart, and a surface on which `from` lies does not count.
    pub fn crossings(&self, from: Point, to: Point) -> usize {
        let way = minus(to, from);
        let is_on_the_way = |fraction: &f64| ON_THE_WAY.contains(fraction);
        let mut count = 0;
        for (index, edges) in self.in_band_of(from[1].max(0.0) as usize) {
            count += self.all[*index].meetings(edges, from, way).filter(is_on_the_way).count();
        }
        count
    }

    /// Where the line through `from` meets a piece that cuts a link of `row`, if it does so near `from`.
    pub fn nearest_hit(&self, piece: usize, row: usize, from: Point, way: Point) -> Option<Point> {
        let meetings = self.all[piece].meetings(self.in_band_of(row).get(&piece)?, from, way);
        let nearest = meetings.min_by(|one, other| one.abs().total_cmp(&other.abs()))?;
        (nearest.abs() <= FURTHEST_HIT).then(|| plus(from, scaled(way, nearest)))
    }
}

impl Piece<'_> {
    /// Each t at which `from + t way` lies on its circle, or on one of its `edges`.
    fn meetings<'a>(self, edges: &'a [Edge], from: Point, way: Point) -> impl Iterator<Item = f64> + use<'a> {
        let on_circle = match self.part.shape {
            Shape::Circle { centre, radius } => meet_circle(minus(from, plus(centre, self.shift)), way, radius),
            _ => None,
        };
        let among_sites = minus(from, centre([0, 0]));
        on_circle.into_iter().flatten().chain(edges.iter().filter_map(move |edge| edge.meet(among_sites, way)))
    }
}

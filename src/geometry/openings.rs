//! The stretches of the sides that no body covers, through which fluid can come and go.

use std::ops::Range;

use super::band::{BAND_ROWS, Band, Cut, Pieces};
use super::view::View;
use super::{Boundaries, SideKind, Span};
use crate::grid::{Grid, Side};
use crate::lattice::{C, Q};

/// In cells. A surface that is this near to a side lies on it: the body goes on beyond, and does not seal it.
pub const ON_THE_SIDE: f64 = 1.0 / 64.0;

/// In cells. A wall that strays by no more than the second over the first leads straight to a side.
const STRAIGHT_DEPTH: f64 = 2.5;
const STRAIGHT_SLANT: f64 = 0.2;

/// A grid with a longer side hardly fits any memory. That side is taken to be open, so that the grid is
/// refused without delay.
const MAX_SIDE_SITES: usize = 1 << 21;

/// Whether a link that heads for a side meets the body first.
pub fn is_before_side(cut: &Cut) -> bool {
    cut.q < 0.5 - ON_THE_SIDE
}

/// A stretch of an inlet, a pressure side or an outlet that fluid touches.
#[derive(Clone, Debug)]
pub struct SideOpening {
    pub side: Side,
    /// Its place among the spans of the side.
    pub span: usize,
    /// In cells along the side, wherever they fall.
    pub ends: [f64; 2],
    /// The sites along the side that carry its flow.
    pub sites: Range<usize>,
    /// Whether walls lead straight to both of its ends, so that a flow crosses it at a right angle.
    pub is_straight: bool,
}

impl SideOpening {
    pub fn width(&self) -> f64 {
        self.ends[1] - self.ends[0]
    }
}

/// What the bodies leave of one side.
pub struct Frontage {
    side: Side,
    /// For each site, whether each of its links to the side gets there, by their component along it.
    /// Empty where no body is near.
    reaches: Vec<[bool; 3]>,
    /// On the line of the side itself, where a slanting wall is not where the sites see it.
    wet: Vec<[f64; 2]>,
    /// The ends of the wet stretches a few cells inside the side, in rising order.
    inner_ends: Vec<f64>,
}

/// The cuts of each site of a line along `side`, `depth` cells inside it. A solid site has `None`.
fn cuts_along(boundaries: &Boundaries, side: Side, depth: f64) -> Option<Vec<Option<[Option<Cut>; Q]>>> {
    let axis = side.axis();
    let mut corner = [0.0; 2];
    corner[axis] = if side.is_high() { boundaries.grid.size()[axis] - depth } else { depth } - 0.5;
    let mut cells = boundaries.grid.cells();
    cells[axis] = 1;
    let grid = Grid { nx: cells[0], ny: cells[1], periodic: [false; 2] };
    let strip = boundaries.seen_through(View { corner, scale: 1.0, grid });
    if strip.parts.is_empty() || grid.sites() > MAX_SIDE_SITES {
        return None;
    }
    let pieces = Pieces::new(&strip);
    let mut sites = Vec::with_capacity(grid.sites());
    for first in (0..grid.ny).step_by(BAND_ROWS) {
        let rows = first..(first + BAND_ROWS).min(grid.ny);
        let band = Band::new(&strip, &pieces, rows.clone());
        for site in rows.flat_map(|y| (0..grid.nx).map(move |x| [x as i64, y as i64])) {
            sites.push(band.owner(site).is_none().then(|| band.cuts(site)));
        }
    }
    Some(sites)
}

/// The direction that leaves through `side`, with the component `along` it.
fn outward(side: Side, along: i32) -> usize {
    let mut vector = [along; 2];
    vector[side.axis()] = if side.is_high() { 1 } else { -1 };
    C.iter().position(|c| *c == vector).unwrap_or(0)
}

fn wet_stretches(sites: &[Option<[Option<Cut>; Q]>], side: Side) -> Vec<[f64; 2]> {
    let [forward, backward] = [[3, 4], [1, 2]][side.axis()];
    let length = sites.len() as f64;
    let mut stretches: Vec<[f64; 2]> = Vec::new();
    for (index, cuts) in sites.iter().enumerate() {
        let Some(cuts) = cuts else { continue };
        let centre = index as f64 + 0.5;
        let end = (centre + cuts[forward].map_or(0.5, |cut| cut.q)).min(length);
        match (cuts[backward], stretches.last_mut()) {
            (None, Some(stretch)) => stretch[1] = end,
            (cut, _) => stretches.push([(centre - cut.map_or(0.5, |cut| cut.q)).max(0.0), end]),
        }
    }
    stretches
}

/// The stretches on a side, from those at some depth and at twice that.
fn extrapolated(mut near: Vec<[f64; 2]>, far: &[[f64; 2]]) -> Vec<[f64; 2]> {
    if near.len() == far.len() {
        for (near, far) in near.as_flattened_mut().iter_mut().zip(far.as_flattened()) {
            // A larger step is a corner between the two, and no slope.
            *near += Some(*near - far).filter(|step| step.abs() < 8.0 * ON_THE_SIDE).unwrap_or(0.0);
        }
    }
    near
}

impl Frontage {
    pub fn new(boundaries: &Boundaries, side: Side) -> Frontage {
        let reach = |cuts: Option<[Option<Cut>; Q]>| {
            [-1, 0, 1].map(|along| cuts.is_some_and(|cuts| cuts[outward(side, along)].filter(is_before_side).is_none()))
        };
        let sites = cuts_along(boundaries, side, 0.5).unwrap_or_default();
        let wet_at = |depth: f64| {
            let whole = || vec![[0.0, side.length(boundaries.grid)]];
            cuts_along(boundaries, side, depth).map_or_else(whole, |sites| wet_stretches(&sites, side))
        };
        Frontage {
            side,
            reaches: sites.into_iter().map(reach).collect(),
            wet: extrapolated(wet_at(ON_THE_SIDE), &wet_at(2.0 * ON_THE_SIDE)),
            inner_ends: wet_at(STRAIGHT_DEPTH).concat(),
        }
    }

    /// Whether the link of `site` that leaves through the side, with the component `along` it, gets there.
    pub fn reaches(&self, site: usize, along: i32) -> bool {
        self.reaches.get(site).is_none_or(|links| links[(along + 1) as usize])
    }

    pub fn openings(&self, index: usize, span: &Span) -> Vec<SideOpening> {
        let own = span.sites();
        let opening = |&[low, high]: &[f64; 2]| {
            let ends = [low.max(span.start), high.min(span.end)];
            // Those whose centres lie in it, or failing that the one whose cell holds its middle.
            let mut inside = (low.round() as usize).max(own.start)..(high.round() as usize).min(own.end);
            if inside.is_empty() {
                let middle = (((ends[0] + ends[1]) / 2.0) as usize).clamp(own.start, own.end.max(own.start + 1) - 1);
                inside = middle..middle + 1;
            }
            let first = inside.clone().find(|site| self.reaches(*site, 0))?;
            let last = inside.rfind(|site| self.reaches(*site, 0))?;
            let goes_on = |end: &f64| {
                let nearest = self.inner_ends.partition_point(|inner| *inner < end - STRAIGHT_SLANT);
                self.inner_ends.get(nearest).is_some_and(|inner| *inner <= end + STRAIGHT_SLANT)
            };
            Some(SideOpening {
                side: self.side,
                span: index,
                ends,
                sites: first..last + 1,
                is_straight: ends.iter().all(goes_on),
            })
        };
        let overlaps = |[low, high]: &&[f64; 2]| high.min(span.end) - low.max(span.start) > ON_THE_SIDE;
        self.wet.iter().filter(overlaps).filter_map(opening).collect()
    }
}

impl Boundaries {
    /// Those of all inlets, pressure sides and outlets, in the order of the sides and along each.
    pub fn openings(&self) -> Vec<SideOpening> {
        let mut openings = Vec::new();
        for side in Side::ALL {
            let spans = self.spans(side);
            if spans.iter().any(|span| SideKind::is_open(span.kind)) {
                let frontage = Frontage::new(self, side);
                let open = spans.iter().enumerate().filter(|(_, span)| span.kind.is_open());
                openings.extend(open.flat_map(|(index, span)| frontage.openings(index, span)));
            }
        }
        openings
    }
}

//! The sites that a patch holds: its own, and a halo round them.

use std::ops::Range;

use crate::grid::wrap;

/// A patch along one axis. A *place* counts the sites that it holds, from the start of its lower halo.
#[derive(Clone, Debug)]
pub struct Span {
    /// As the grid numbers them.
    pub own: Range<usize>,
    /// The sites in the halo at each end. It stops at a side of the domain.
    pub low: usize,
    pub high: usize,
    /// The grid's sites along this axis.
    period: usize,
}

impl Span {
    pub fn new(own: Range<usize>, halo: usize, period: usize, is_periodic: bool) -> Span {
        let room_below = if is_periodic { halo } else { own.start };
        let room_above = if is_periodic { halo } else { period - own.end };
        Span { low: halo.min(room_below), high: halo.min(room_above), own, period }
    }

    pub fn places(&self) -> usize {
        self.low + self.own.len() + self.high
    }

    pub fn own_places(&self) -> Range<usize> {
        self.low..self.low + self.own.len()
    }

    /// Those within `reach` of its own.
    pub fn places_within(&self, reach: usize) -> Range<usize> {
        self.low.saturating_sub(reach)..(self.own_places().end + reach).min(self.places())
    }

    /// The grid's number for the site at `place`.
    pub fn in_grid(&self, place: usize) -> usize {
        wrap((self.own.start + place) as i64 - self.low as i64, self.period)
    }

    /// The place of one of its own sites.
    pub fn place_of(&self, in_grid: usize) -> usize {
        in_grid - self.own.start + self.low
    }
}

#[derive(Clone, Debug)]
pub struct Extent {
    pub columns: Span,
    pub rows: Span,
    /// Whether it has whole rows of a grid that is periodic in x. It then needs no halo there.
    pub wraps: bool,
}

/// A column and a row among the places of a patch. Either may lie one beyond those.
pub type Place = [isize; 2];

pub fn offset_place([column, row]: Place, [right, up]: [i32; 2]) -> Place {
    [column + right as isize, row + up as isize]
}

impl Extent {
    /// The place of one of its own sites.
    pub fn place_of(&self, [x, y]: [usize; 2]) -> Place {
        [self.columns.place_of(x) as isize, self.rows.place_of(y) as isize]
    }

    /// Where the site at an offset from `place` is held.
    pub fn neighbour(&self, place: Place, offset: [i32; 2]) -> Place {
        let [column, row] = offset_place(place, offset);
        [if self.wraps { column.rem_euclid(self.columns.places() as isize) } else { column }, row]
    }
}

//! Rectangles of sites that may reach past the grid.

use std::ops::RangeInclusive;

use crate::lattice::C;

/// The x and y of a site that may lie beyond a side.
pub type SignedSite = [i64; 2];

pub fn signed(site: [usize; 2]) -> SignedSite {
    site.map(|index| index as i64)
}

/// The site at the other end of the link that leaves `site` in `direction`.
pub fn far_end(site: SignedSite, direction: usize) -> SignedSite {
    [0, 1].map(|axis| site[axis] + i64::from(C[direction][axis]))
}

/// A rectangle of sites, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub min: SignedSite,
    pub max: SignedSite,
}

impl Window {
    pub fn contains(self, [x, y]: SignedSite) -> bool {
        self.min[0] <= x && x <= self.max[0] && self.min[1] <= y && y <= self.max[1]
    }

    /// The whole numbers from `low` to `high` that lie in the window along `axis`.
    pub fn between(self, axis: usize, low: f64, high: f64) -> RangeInclusive<i64> {
        let first = (low.ceil() as i64).max(self.min[axis]);
        let last = (high.floor() as i64).min(self.max[axis]);
        first..=last
    }

    /// The least and the greatest coordinate along `axis` that is within a cell of the window. A surface beyond those
    /// cuts none of its links.
    pub fn reach(self, axis: usize) -> RangeInclusive<f64> {
        (self.min[axis] - 1) as f64..=(self.max[axis] + 1) as f64
    }

    pub fn corners(self) -> [SignedSite; 4] {
        [self.min, self.max, [self.min[0], self.max[1]], [self.max[0], self.min[1]]]
    }

    /// How many sites a row has.
    pub fn width(self) -> usize {
        (self.max[0] - self.min[0] + 1) as usize
    }

    pub fn site_count(self) -> usize {
        self.width() * (self.max[1] - self.min[1] + 1) as usize
    }

    /// The place of a site of the window, counted row after row.
    pub fn index(self, [x, y]: SignedSite) -> usize {
        ((y - self.min[1]) * self.width() as i64 + (x - self.min[0])) as usize
    }
}

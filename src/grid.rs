//! The rectangle of sites. In lattice units, site (x, y) has its centre at (x + 1/2, y + 1/2).

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// A point or a vector in the plane, as x and y.
pub type Point = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    pub nx: usize,
    pub ny: usize,
    /// Whether each axis wraps around.
    pub periodic: [bool; 2],
}

impl Grid {
    /// How many sites there are in all.
    pub fn sites(self) -> usize {
        self.nx * self.ny
    }

    /// How many sites there are along each axis.
    pub fn cells(self) -> [usize; 2] {
        [self.nx, self.ny]
    }

    /// The width and the height, in cells.
    pub fn size(self) -> Point {
        [self.nx as f64, self.ny as f64]
    }

    /// `index` on `axis`, wrapped if that axis is periodic. `None` beyond a side.
    pub fn resolve(self, axis: usize, index: i64) -> Option<usize> {
        let count = self.cells()[axis];
        if (0..count as i64).contains(&index) {
            Some(index as usize)
        } else {
            self.periodic[axis].then(|| wrap(index, count))
        }
    }

    /// The site at `offset` from `site`, unless a side lies between them.
    pub fn neighbour(self, site: [usize; 2], offset: [i32; 2]) -> Option<[usize; 2]> {
        let x = self.resolve(0, site[0] as i64 + i64::from(offset[0]))?;
        let y = self.resolve(1, site[1] as i64 + i64::from(offset[1]))?;
        Some([x, y])
    }

    /// The site at `offset` from `site` as the kernels index it: on a torus, whatever the sides are.
    pub fn wrapped(self, site: [usize; 2], offset: [i32; 2]) -> [usize; 2] {
        [0, 1].map(|axis| wrap(site[axis] as i64 + i64::from(offset[axis]), self.cells()[axis]))
    }
}

/// `index` modulo `count`. The usual case, an index that is in range already, skips the division.
#[inline]
pub fn wrap(index: i64, count: usize) -> usize {
    if (0..count as i64).contains(&index) { index as usize } else { index.rem_euclid(count as i64) as usize }
}

pub fn centre(site: [usize; 2]) -> Point {
    site.map(|index| index as f64 + 0.5)
}

/// The centres of the first `count` sites along an axis.
pub fn centres(count: usize) -> Vec<f64> {
    (0..count).map(|index| index as f64 + 0.5).collect()
}

/// A side of the domain. Tables with an entry for each side are indexed by `side as usize`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    Left,
    Right,
    Bottom,
    Top,
}

impl Side {
    pub const ALL: [Side; 4] = [Side::Left, Side::Right, Side::Bottom, Side::Top];

    /// The side where `axis` begins: the left or the bottom.
    pub fn low(axis: usize) -> Side {
        Side::ALL[2 * axis]
    }

    /// The side where `axis` ends: the right or the top.
    pub fn high(axis: usize) -> Side {
        Side::ALL[2 * axis + 1]
    }

    /// The axis that the side is normal to.
    pub fn axis(self) -> usize {
        self as usize / 2
    }

    /// The axis that runs along the side.
    pub fn tangent(self) -> usize {
        1 - self.axis()
    }

    /// Whether it is the right or the top.
    pub fn is_high(self) -> bool {
        self as usize % 2 == 1
    }

    /// The sign, along its axis, of the way into the domain.
    pub fn inward(self) -> f64 {
        if self.is_high() { -1.0 } else { 1.0 }
    }

    pub fn opposite(self) -> Side {
        if self.is_high() { Side::low(self.axis()) } else { Side::high(self.axis()) }
    }

    /// The point of this side that lies `along` cells from its low end.
    pub fn point(self, grid: Grid, along: f64) -> Point {
        let mut point = [along; 2];
        point[self.axis()] = if self.is_high() { grid.size()[self.axis()] } else { 0.0 };
        point
    }

    /// The site beside this side that is `along` sites from its low end.
    pub fn site(self, grid: Grid, along: usize) -> [usize; 2] {
        let mut site = [along; 2];
        site[self.axis()] = if self.is_high() { grid.cells()[self.axis()] - 1 } else { 0 };
        site
    }

    /// The site that is `step` sites further along this side than site `along`, unless a corner comes first.
    pub fn next_site(self, grid: Grid, along: usize, step: i32) -> Option<usize> {
        grid.resolve(self.tangent(), along as i64 + i64::from(step))
    }

    /// How many sites lie along this side.
    pub fn site_count(self, grid: Grid) -> usize {
        grid.cells()[self.tangent()]
    }

    /// In cells.
    pub fn length(self, grid: Grid) -> f64 {
        grid.size()[self.tangent()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRID: Grid = Grid { nx: 5, ny: 3, periodic: [true, false] };

    #[test]
    fn only_a_periodic_axis_wraps_but_the_kernels_index_a_torus() {
        assert_eq!([-6, -1, 4, 5].map(|x| GRID.resolve(0, x)), [Some(4), Some(4), Some(4), Some(0)]);
        assert_eq!([-1, 0, 2, 3].map(|y| GRID.resolve(1, y)), [None, Some(0), Some(2), None]);
        assert_eq!([GRID.neighbour([0, 1], [-1, 1]), GRID.neighbour([0, 2], [-1, 1])], [Some([4, 2]), None]);
        assert_eq!(GRID.wrapped([0, 2], [-1, 1]), [4, 0]);
    }

    #[test]
    fn sites_lie_in_the_middles_of_their_cells() {
        assert_eq!(centre([0, 2]), [0.5, 2.5]);
        assert_eq!(centres(3), [0.5, 1.5, 2.5]);
        assert_eq!(GRID.sites(), 15);
    }

    #[test]
    fn each_side_knows_where_it_lies() {
        assert_eq!([Side::low(0), Side::high(0), Side::low(1), Side::high(1)], Side::ALL);
        assert_eq!(Side::ALL.map(Side::opposite), [Side::Right, Side::Left, Side::Top, Side::Bottom]);
        assert_eq!(Side::ALL.map(Side::inward), [1.0, -1.0, 1.0, -1.0]);
        assert_eq!(Side::ALL.map(|side| side.length(GRID)), [3.0, 3.0, 5.0, 5.0]);
        assert_eq!(Side::ALL.map(|side| side.site(GRID, 1)), [[0, 1], [4, 1], [1, 0], [1, 2]]);
        assert_eq!(Side::ALL.map(|side| side.point(GRID, 1.5)), [[0.0, 1.5], [5.0, 1.5], [1.5, 0.0], [1.5, 3.0]]);
        assert_eq!(Side::ALL.map(|side| side.next_site(GRID, 0, -1)), [None, None, Some(4), Some(4)]);
    }
}

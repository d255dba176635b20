//! The share of a flow's resistance that lies in passages too narrow for the lattice to resolve.

use ndarray::Array2;

use crate::fields::Fields;
use crate::geometry::shape::distance;
use crate::grid::Grid;

const STRAIGHT: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
const DIAGONAL: [[i32; 2]; 4] = [[1, 1], [1, -1], [-1, 1], [-1, -1]];

/// Passages that are at most two pixels wide.
pub struct Throats {
    /// Their share of the power that the flow loses to friction, which is their share of its resistance.
    pub share: f64,
    /// The pixel of theirs, as x and y, that loses most.
    pub worst: [usize; 2],
}

/// `None` if nothing flows through any throat.
pub fn throats(flow: &Fields, grid: Grid) -> Option<Throats> {
    let mut total = 0.0;
    let mut in_throats = 0.0;
    let mut greatest = 0.0;
    let mut worst = None;
    for ((y, x), _) in flow.solid.indexed_iter().filter(|(_, solid)| !**solid) {
        let loss = friction(flow, grid, [x, y]);
        total += loss;
        let pore = PorePixel { solid: &flow.solid, grid, site: [x, y] };
        if pore.is_in_throat() {
            in_throats += loss;
            if loss > greatest {
                greatest = loss;
                worst = Some([x, y]);
            }
        }
    }
    worst.map(|worst| Throats { share: in_throats / total, worst })
}

/// The square of the velocity's gradient, over the halves of the links that belong to `site`.
fn friction(flow: &Fields, grid: Grid, site: [usize; 2]) -> f64 {
    let velocity = |[x, y]: [usize; 2]| [flow.ux[[y, x]], flow.uy[[y, x]]];
    let on_link_to = |[x, y]: [usize; 2]| {
        let change = distance(velocity(site), velocity([x, y]));
        // A wall lies halfway along its link.
        let slope = if flow.solid[[y, x]] { 2.0 * change } else { change };
        slope * slope / 2.0
    };
    STRAIGHT.into_iter().filter_map(|offset| grid.neighbour(site, offset)).map(on_link_to).sum()
}

/// A pixel of fluid in its picture. The methods take offsets from it.
pub(super) struct PorePixel<'a> {
    pub solid: &'a Array2<bool>,
    pub grid: Grid,
    pub site: [usize; 2],
}

impl PorePixel<'_> {
    pub fn is_in_throat(&self) -> bool {
        // A gap between two corners has no length, so its loss lies in the pixels beside it too.
        self.is_between_corners([0, 0])
            || STRAIGHT.into_iter().any(|way| self.is_narrow(way) || self.is_between_corners(way))
            || DIAGONAL.into_iter().any(|way| self.leaks_at_corner(way))
    }

    fn is_solid(&self, offset: [i32; 2]) -> bool {
        self.grid.neighbour(self.site, offset).is_some_and(|[x, y]| self.solid[[y, x]])
    }

    /// Whether there is a wall right beside it this way, and another within two pixels the other way.
    fn is_narrow(&self, [x, y]: [i32; 2]) -> bool {
        self.is_solid([x, y]) && (self.is_solid([-x, -y]) || self.is_solid([-2 * x, -2 * y]))
    }

    /// Whether the diagonal link this way passes between two solid pixels that meet at a corner.
    fn leaks_at_corner(&self, [x, y]: [i32; 2]) -> bool {
        self.is_solid([x, 0]) && self.is_solid([0, y]) && !self.is_solid([x, y])
    }

    /// Whether the pixel there is fluid, with solid ones at two of its opposite corners.
    fn is_between_corners(&self, [x, y]: [i32; 2]) -> bool {
        let is_pinched = |slope: i32| self.is_solid([x + 1, y + slope]) && self.is_solid([x - 1, y - slope]);
        !self.is_solid([x, y]) && (is_pinched(1) || is_pinched(-1))
    }
}

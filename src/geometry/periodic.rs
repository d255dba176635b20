//! The copies of a shape across periodic sides.

use super::shape::{Bounds, plus};
use crate::grid::{Grid, Point};

/// The copies that are tried along an axis, in periods from the nearest one. A shape that is longer still covers what
/// it can with these.
const PERIODS: [f64; 7] = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0];

/// The whole periods that bring a copy of `bounds` nearest to the grid, then each other that brings one within reach.
pub fn periodic_shifts(grid: Grid, bounds: Bounds) -> Vec<Point> {
    // The links of the outermost sites end half a cell beyond the sides.
    let reach = Bounds { min: [-0.5; 2], max: plus(grid.size(), [0.5; 2]) };
    let along_x = shifts_along(grid, bounds, 0);
    let mut shifts = Vec::new();
    for y in shifts_along(grid, bounds, 1) {
        for &x in &along_x {
            let is_nearest = shifts.is_empty();
            if is_nearest || bounds.shifted([x, y]).overlaps(reach) {
                shifts.push([x, y]);
            }
        }
    }
    shifts
}

/// The first is the one that brings the middle of `bounds` into the grid.
fn shifts_along(grid: Grid, bounds: Bounds, axis: usize) -> Vec<f64> {
    if !grid.periodic[axis] {
        return vec![0.0];
    }
    let period = grid.size()[axis];
    let nearest = -(bounds.middle()[axis] / period).floor();
    PERIODS.map(|periods| (nearest + periods) * period).to_vec()
}

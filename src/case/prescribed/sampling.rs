//! Points at which a value that varies over the domain is looked at before the run.
//!
//! Each caller chooses how many. More catch a narrower peak, and take longer, above all where the value is also
//! followed through time.

use crate::grid::{Grid, Point};
use crate::units::Units;

/// The centres of at most `across` by `across` cells, spread all over the domain, in the case's units.
pub fn domain_points(grid: Grid, units: Units, across: usize) -> Vec<Point> {
    let centres = |cells: usize| {
        let count = across.min(cells);
        (0..count).map(move |index| (index * cells / count) as f64 + 0.5)
    };
    let mut points = Vec::new();
    for y in centres(grid.ny) {
        points.extend(centres(grid.nx).map(|x| units.to_case([x, y])));
    }
    points
}

/// The same points with equal weights, for the mean of an expression.
pub fn even_samples(grid: Grid, units: Units, across: usize) -> Vec<(Point, f64)> {
    domain_points(grid, units, across).into_iter().map(|point| (point, 1.0)).collect()
}

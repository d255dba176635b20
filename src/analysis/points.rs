//! The fields at any points, by interpolation between sites.

use std::ops::Range;

use crate::error::Result;
use crate::geometry::Boundaries;
use crate::grid::{Grid, Point};
use crate::physics::quantities::{FieldQuantity, SCALAR, UX, UY};
use crate::problem::PointStencils;
use crate::solver::{Solver, transfer_bands};

/// Some field quantities at some points, in the case's units. A point goes by its index.
pub struct PointValues {
    quantities: Vec<FieldQuantity>,
    /// For each of the quantities, its value at each point.
    values: Vec<Vec<f64>>,
    in_solid: Vec<bool>,
}

impl PointValues {
    pub fn value(&self, quantity: FieldQuantity, point: usize) -> f64 {
        let position = self.quantities.iter().position(|sampled| *sampled == quantity);
        self.values[position.expect("only quantities that were sampled are asked for")][point]
    }

    pub fn velocity(&self, point: usize) -> [f64; 2] {
        [self.value(UX, point), self.value(UY, point)]
    }

    /// Whether the cell that holds the point is solid.
    pub fn is_in_solid(&self, point: usize) -> bool {
        self.in_solid[point]
    }
}

/// `points` are in lattice units. The fields pass through a band at a time, so any grid will do.
pub fn values_at(
    solver: &mut dyn Solver,
    boundaries: &Boundaries,
    quantities: &[FieldQuantity],
    points: &[Point],
) -> Result<PointValues> {
    let stencils = PointStencils::for_points(boundaries, points);
    values_by_stencils(solver, boundaries.grid, quantities, points, &stencils)
}

/// The cell that holds `point`, or the nearest one if it is outside the grid.
fn cell_of(point: Point, grid: Grid) -> [usize; 2] {
    [0, 1].map(|axis| {
        let nearest = point[axis].clamp(0.0, grid.size()[axis] - 1.0) as usize;
        grid.resolve(axis, point[axis].floor() as i64).unwrap_or(nearest)
    })
}

/// As `values_at`, with a stencil of the caller's for each point.
pub fn values_by_stencils(
    solver: &mut dyn Solver,
    grid: Grid,
    quantities: &[FieldQuantity],
    points: &[Point],
    stencils: &[PointStencils],
) -> Result<PointValues> {
    let cells: Vec<[usize; 2]> = points.iter().map(|point| cell_of(*point, grid)).collect();
    let is_needed = |rows: &Range<usize>| {
        let stencil_sites = stencils.iter().flat_map(|stencil| stencil.terms().map(|term| term.site));
        cells.iter().copied().chain(stencil_sites).any(|[_, y]| rows.contains(&y))
    };
    let mut values = vec![vec![0.0; points.len()]; quantities.len()];
    let mut in_solid = vec![false; points.len()];
    for rows in transfer_bands(grid.nx, 0..grid.ny).filter(is_needed) {
        let band = solver.fields(rows.clone())?;
        let index_in_band = |[x, y]: [usize; 2]| rows.contains(&y).then(|| [y - rows.start, x]);
        // A stencil may straddle two bands, so each adds the part that it holds.
        for (quantity, sums) in quantities.iter().zip(&mut values) {
            let plane = &band[*quantity];
            for (sum, of_point) in sums.iter_mut().zip(stencils) {
                let stencil = if *quantity == SCALAR { of_point.of_scalar() } else { &of_point.fluid };
                let [part] = stencil.apply(|site| [index_in_band(site).map_or(0.0, |index| plane[index])]);
                *sum += part;
            }
        }
        for (is_in_solid, cell) in in_solid.iter_mut().zip(&cells) {
            if let Some(index) = index_in_band(*cell) {
                *is_in_solid = band.solid[index];
            }
        }
    }
    Ok(PointValues { quantities: quantities.to_vec(), values, in_solid })
}

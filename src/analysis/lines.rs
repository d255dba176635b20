//! The flow along straight lines, at the nodes of a quadrature.

use super::points::values_by_stencils;
use crate::error::Result;
use crate::geometry::Boundaries;
use crate::geometry::shape::{distance, minus, plus};
use crate::grid::Point;
use crate::physics::quantities::{FieldQuantity, LineFlow, SCALAR, UX, UY};
use crate::problem::{Locator, PointStencils, Stencil};
use crate::solver::Solver;

/// Gauss's two points on an interval from 0 to 1. They have equal weights.
const GAUSS_POINTS: [f64; 2] = [0.211_324_865_405_187_1, 0.788_675_134_594_812_9];

/// Gauss's points in each piece of a line, with a piece for each half of a cell.
fn nodes([from, to]: [Point; 2]) -> Vec<Point> {
    let pieces = (2.0 * distance(from, to)).ceil().max(1.0) as usize;
    let span = minus(to, from);
    let mut nodes = Vec::new();
    for piece in 0..pieces {
        for gauss_point in GAUSS_POINTS {
            let fraction = (piece as f64 + gauss_point) / pieces as f64;
            nodes.push(plus(from, span.map(|length| length * fraction)));
        }
    }
    nodes
}

/// A point inside a body gets an empty stencil, and so no velocity.
fn wet_stencil(locator: &Locator, at: Point) -> PointStencils {
    let fluid = if locator.is_wet(at) { locator.stencil(at) } else { Stencil::default() };
    PointStencils { fluid, in_conductor: None }
}

/// `lines` have their ends in cells, each of which has the side `dx`.
pub fn flows_along(
    solver: &mut dyn Solver,
    boundaries: &Boundaries,
    lines: &[[Point; 2]],
    dx: f64,
) -> Result<Vec<LineFlow>> {
    let nodes_of_lines: Vec<Vec<Point>> = lines.iter().copied().map(nodes).collect();
    let points = nodes_of_lines.concat();
    let stencils = Locator::each(boundaries, &points, wet_stencil);
    let has_scalar = boundaries.scalar.is_some();
    let quantities: &[FieldQuantity] = if has_scalar { &[UX, UY, SCALAR] } else { &[UX, UY] };
    let samples = values_by_stencils(solver, boundaries.grid, quantities, &points, &stencils)?;

    let mut flows = Vec::new();
    let mut own = 0..0;
    for ([from, to], nodes) in lines.iter().zip(&nodes_of_lines) {
        own = own.end..own.end + nodes.len();
        let velocities = own.clone().map(|point| samples.velocity(point)).collect();
        let scalars = own.clone().filter(|_| has_scalar).map(|point| samples.value(SCALAR, point)).collect();
        flows.push(LineFlow { velocities, span: minus(*to, *from), dx, scalars, entering_deviation: None });
    }
    Ok(flows)
}

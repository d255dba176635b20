//! How steep the scalar's fronts are.

use ndarray::{Array2, Axis, Slice, Zip};

use crate::case::Plan;
use crate::error::Result;
use crate::physics::quantities::SCALAR;
use crate::solver::{Solver, transfer_bands};

/// The cells along the reference length that a front needs, which has spread while it was carried that far.
pub fn needed_cells(plan: &Plan) -> f64 {
    plan.scalar.as_ref().map_or(0.0, |scalar| scalar.peclet().sqrt())
}

/// The largest difference between neighbouring cells, if the grid is so coarse that it may matter. Otherwise 0.
pub fn steepest_step(solver: &mut dyn Solver, plan: &Plan) -> Result<f64> {
    let mut steepest = 0f64;
    if needed_cells(plan) <= plan.scales.length / plan.units.dx {
        return Ok(steepest);
    }
    for rows in transfer_bands(plan.grid().nx, 0..plan.grid().ny) {
        let band = solver.fields(rows)?;
        let in_fluid: Array2<f64> = Zip::from(&band[SCALAR])
            .and(&band.solid)
            .map_collect(|value, is_solid| if *is_solid { f64::NAN } else { *value });
        for axis in [Axis(0), Axis(1)] {
            let [lower, upper] = [Slice::from(..-1), Slice::from(1..)].map(|part| in_fluid.slice_axis(axis, part));
            steepest = Zip::from(lower).and(upper).fold(steepest, |so_far, a, b| so_far.max((a - b).abs()));
        }
    }
    Ok(steepest)
}

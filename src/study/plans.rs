//! How studies turn cases into the plans of their runs.

use std::sync::Arc;

use ndarray::Array2;

use crate::case::{Case, Plan};
use crate::error::Result;
use crate::geometry::Part;
use crate::geometry::shape::{Bounds, Mask, Shape};
use crate::physics::quantities::Makeup;

/// Keys, with their values as TOML, that the command line sets in every case of a study.
pub type Overrides = Vec<(&'static str, String)>;

/// The plan of a run whose only results are numbers.
pub fn quiet_plan(case: &Case) -> Result<Plan> {
    case.adapted(&[("output.image", "[]"), ("output.mean", "false")])?.plan()
}

/// Gives a plan that has no bodies one, made of the cells that are true in `solid`.
///
/// A case can take such a body only from a file, so it goes into the plan.
pub fn add_solid_cells(plan: &mut Plan, solid: Array2<bool>) {
    let whole_grid = Bounds { min: [0.0; 2], max: plan.grid().size() };
    let shape = Shape::Mask(Mask { solid: Arc::new(solid), bounds: whole_grid });
    plan.boundaries.bodies.push("solid".to_owned());
    plan.body_makeups.push(Makeup { moves: false, has_opening: false, has_wall: true });
    plan.boundaries.parts.push(Part::new(0, 0, shape));
}

//! Takes a running flow to other values of its case without building it again, where that gives the same flow.

use crate::case::{Case, SteerablePlan};
use crate::error::Result;
use crate::simulation::Simulation;
use crate::warning::Warning;

/// In reference times. A jump of an inlet would ring, and one of a body's path is refused.
const RAMP: f64 = 0.25;

/// `case` differs from that of `flow` only in its values. Gives its warnings, or `None` if it needs a new flow.
pub fn steer(flow: &mut Simulation, case: &Case) -> Result<Option<Vec<Warning>>> {
    let SteerablePlan { plan, steering } = case.steerable_plan()?;
    if !flow.plan().has_choices_of(&plan) {
        return Ok(None);
    }
    let duration = if flow.step() == 0 { 0.0 } else { RAMP * plan.scales.time() };
    for (name, value) in steering.first_values() {
        let is_there = flow.targets().any(|target| target == (name, value));
        // What it refuses is a value that is built into the solver, or a path that is too abrupt.
        if !is_there && flow.ramp(name, value, duration).is_err() {
            return Ok(None);
        }
    }
    Ok(Some(plan.warnings))
}

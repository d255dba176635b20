//! Takes a running flow to other values of its case without building it again, where that gives the same flow.

use crate::case::{Case, SteerablePlan};
use crate::error::Result;
use crate::expr::{Course, Moment};
use crate::motion::MovingBody;
use crate::simulation::Simulation;
use crate::warning::Warning;

/// In reference times. A jump of an inlet would ring, and one of a body's path is refused.
const RAMP: f64 = 0.25;
/// Of the reference velocity. A ramp that would move a body faster whips it about, and a jump does less harm.
const MOST_ADDED_SPEED: f64 = 0.5;
/// The values along a ramp at which a path is looked at.
const PATH_SAMPLES: usize = 61;

/// In cells: how far a ramp to these `targets` would itself take a body's surface. The frequency of a swing that has
/// gone on for long sweeps it through many periods.
fn longest_added_travel(flow: &Simulation, targets: &[f64]) -> f64 {
    let coordinates = |body: &MovingBody, sample: usize| {
        let share = sample as f64 / PATH_SAMPLES as f64;
        let between = |((_, now), target): ((&str, f64), &f64)| Course::level(now + share * (target - now));
        let courses = Vec::from_iter(flow.targets().zip(targets).map(between));
        body.prescribed_coordinates(Moment { t: flow.step() as f64, courses: &courses })
    };
    let travel = |body: &MovingBody| {
        let places = Vec::from_iter((0..=PATH_SAMPLES).map(|sample| coordinates(body, sample)));
        places.windows(2).map(|pair| body.top_speed(std::array::from_fn(|axis| pair[1][axis] - pair[0][axis]))).sum()
    };
    flow.plan().motion.iter().flat_map(|motion| &motion.bodies).map(travel).fold(0.0, f64::max)
}

/// `case` differs from that of `flow` only in its values. Gives its warnings, or `None` if it needs a new flow.
pub fn steer(flow: &mut Simulation, case: &Case) -> Result<Option<Vec<Warning>>> {
    let SteerablePlan { plan, steering } = case.steerable_plan()?;
    if !flow.plan().has_choices_of(&plan) {
        return Ok(None);
    }
    let duration = if flow.step() == 0 { 0.0 } else { RAMP * plan.scales.time() };
    let targets = Vec::from_iter(steering.first_values().map(|(_, value)| value));
    if longest_added_travel(flow, &targets) * plan.units.dx > MOST_ADDED_SPEED * plan.scales.velocity * duration {
        return Ok(None);
    }
    for (name, value) in steering.first_values() {
        let is_there = flow.targets().any(|target| target == (name, value));
        // What it refuses is a value that is built into the solver, or a path that is too abrupt.
        if !is_there && flow.ramp(name, value, duration).is_err() {
            return Ok(None);
        }
    }
    Ok(Some(plan.warnings))
}

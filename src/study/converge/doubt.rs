//! What one grid's values may be off by, besides the error that refinement shows.

use std::collections::BTreeMap;

use crate::analysis::extrapolation::{Doubt, remaining_change};
use crate::geometry::shape::Bounds;
use crate::results::Summary;
use crate::run::Run;
use crate::solver::Precision;

/// Over the square of the cells across the flow, and of a value's scale: how much it moves with where
/// walls and points fall among the cells. A circle's drag does so by about this.
const SCATTER: f64 = 1.0;
/// Without `run.steady`, a value that has more than this share of its scale still to go is one of a
/// transient, and is wanted at the time of the run's end.
const TRANSIENT: f64 = 0.05;
/// Of the rows: statistics are taken again from this many, to see how far they have settled.
const SHORTER: f64 = 0.85;

/// The size of things of the kind that the dotted `name` is. A value that is near zero errs as they do.
fn scale(name: &str, value: f64, course: &Run, summary: &Summary) -> f64 {
    let (plan, (owner, kind)) = (&course.plan, name.rsplit_once('.').unwrap_or_default());
    let speed = course.series.peak_speed().last().copied().unwrap_or(0.0);
    let level = plan.start_level();
    let force = summary.bodies.get(owner).map_or(0.0, |body| body.fx.hypot(body.fy));
    match kind {
        "ux" | "uy" if owner == "mean_velocity" => {
            summary.mean_velocity[0].hypot(summary.mean_velocity[1]).max(0.01 * speed)
        }
        "ux" | "uy" => speed,
        "pressure" => {
            let stress = plan.units.density * speed * speed.max(plan.scales.viscosity / plan.scales.length);
            let sides = summary.sides.values().filter_map(|side| side.pressure);
            sides.chain([value]).map(|pressure| (pressure - level).abs()).fold(stress, f64::max)
        }
        "flow_rate" => value.abs().max(0.01 * speed * plan.scales.length),
        "fx" | "fy" => force,
        "torque" => value.abs().max(0.25 * force * plan.scales.length),
        "strouhal" => value.abs(),
        _ => value.abs().max(force / plan.unit_force()),
    }
}

/// The cells across the smallest thing that shapes the flow.
fn resolution(course: &Run) -> f64 {
    let plan = &course.plan;
    let parts = plan.boundaries.parts.chunk_by(|a, b| a.entry == b.entry);
    let breadths = parts.map(|parts| {
        let [width, height] = Bounds::around(parts.iter().map(|part| &part.shape)).size();
        // A thin plate is as well resolved as its length is, but a thin channel is not.
        if parts[0].invert { width.min(height) } else { width.max(height) }
    });
    breadths.fold(plan.scales.length / plan.units.dx, f64::min).max(2.0)
}

/// A flow stops changing once a step's change rounds away, which a slow one's does sooner.
fn rounding(course: &Run) -> f64 {
    let settling_steps = (course.plan.scales.time() / course.plan.units.dt).min(course.step as f64);
    match course.solver.execution().precision {
        Precision::F16 => 0.02,
        Precision::F32 => f64::from(f32::EPSILON) * (16.0 + settling_steps / 20.0),
        Precision::F64 => f64::EPSILON * (16.0 + course.step as f64),
    }
}

/// The statistics of a shorter run, by their dotted names.
fn earlier_statistics(course: &Run) -> BTreeMap<String, f64> {
    let rows = (SHORTER * course.scheduled_rows as f64) as usize;
    let of_body = |(body, name): (usize, &String)| {
        let numbers = course.statistics(body, rows).numbers();
        numbers.into_iter().map(|(kind, value)| (format!("{name}.{kind}"), value)).collect::<Vec<_>>()
    };
    course.plan.boundaries.bodies.iter().enumerate().flat_map(of_body).collect()
}

/// For each of the summary's quantities.
pub fn doubts(course: &Run, summary: &Summary) -> BTreeMap<String, Doubt> {
    let (time, energy) = (course.series.time(), course.series.energy());
    // For what has no column of its own. Energy goes with the square of the velocity, so this is generous.
    let unsettled_share =
        remaining_change(time, energy) / energy.last().map_or(1.0, |last| last.max(f64::MIN_POSITIVE));
    let is_swinging = summary.bodies.values().any(|body| body.strouhal.is_some());
    let earlier = if is_swinging { earlier_statistics(course) } else { BTreeMap::new() };
    let (rounding, scatter) = (rounding(course), SCATTER / resolution(course).powi(2));
    let doubt = |(name, value): (String, f64)| {
        let scale = scale(&name, value, course, summary);
        let stopping = match (course.series.column(&name), earlier.get(&name)) {
            (Some(values), _) => remaining_change(time, values),
            (None, Some(earlier)) => 2.0 * (value - earlier).abs(),
            (None, None) => unsettled_share.min(1.0) * scale,
        };
        let is_transient =
            course.plan.steady.is_none() && !is_swinging && stopping.max(unsettled_share * scale) > TRANSIENT * scale;
        let stopping = if is_transient { 0.0 } else { stopping };
        (name, Doubt { stopping, round_off: rounding * scale, scatter: scatter * scale })
    };
    summary.quantities().into_iter().map(doubt).collect()
}

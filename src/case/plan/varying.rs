//! The values that a case changes with time, so that a run does not call a flow steady before they have.

use crate::case::choices::{ScalarScales, Scales};
use crate::case::prescribed::{Drivers, domain_points};
use crate::expr::Expr;
use crate::geometry::ScalarCondition;
use crate::grid::Point;

/// The moments that are looked at are the steps of the run, up to this many.
const MOST_MOMENTS: usize = 1 << 18;
/// With many points there are fewer, so that the search takes about this many values,
const MOST_VALUES: usize = 1 << 22;
/// but never so few that a pulse would easily fall between them.
const FEWEST_MOMENTS: usize = 1024;
/// The points along each axis at which the force is followed through time.
const FORCE_POINTS: usize = 7;
/// The reference scales may be generous, so a value matters from this share of its scale on.
const SMALLEST_SHARE: f64 = 1e-2;

#[derive(Clone, Debug)]
struct VaryingValue {
    value: Expr,
    points: Vec<Point>,
    /// A size at which it would matter to the flow.
    scale: f64,
}

impl VaryingValue {
    /// The first of `times` at which it differs at `point` from its value at `end`, by more than a share of its size.
    fn first_difference(
        &self,
        point: Point,
        mut times: impl Iterator<Item = f64>,
        end: f64,
        share: f64,
    ) -> Option<f64> {
        let last = self.value.eval(point, end);
        times.find(|t| {
            let earlier = self.value.eval(point, *t);
            let size = earlier.abs().max(last.abs()).max(SMALLEST_SHARE * self.scale);
            (earlier - last).abs() > share * size
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct VaryingValues(Vec<VaryingValue>);

impl VaryingValues {
    pub fn new(drivers: &Drivers, scales: Scales, scalar: Option<&ScalarScales>) -> VaryingValues {
        let Drivers { grid, units, .. } = *drivers;
        let mut values = Vec::new();
        let mut add = |value: &Expr, points: &dyn Fn() -> Vec<Point>, scale: f64| {
            if value.varies_in_time() {
                let points = if value.varies_in_space() { points() } else { vec![units.origin] };
                values.push(VaryingValue { value: value.clone(), points, scale });
            }
        };
        let acceleration = scales.velocity / scales.time();
        for span in drivers.spans.iter().filter(|span| !span.is_buried()) {
            let points = || span.few_points(grid, units);
            for component in &span.velocity {
                add(component, &points, scales.velocity);
            }
            add(&span.pressure, &points, units.density * acceleration * scales.length);
        }
        for surface in drivers.surfaces {
            for component in &surface.velocity {
                add(component, &|| surface.points(), scales.velocity);
            }
        }
        for mover in &drivers.motion.movers {
            let [x, y, angle] = mover.offsets();
            let arm = mover.figure.radius * units.dx;
            for path in [x, y, angle.scaled(arm)] {
                add(&path.rate(), &Vec::new, scales.velocity);
            }
        }
        for component in drivers.acceleration {
            add(component, &|| domain_points(grid, units, FORCE_POINTS), acceleration);
        }
        if let Some((given, scalar)) = drivers.scalar.zip(scalar) {
            add(&given.source, &|| domain_points(grid, units, FORCE_POINTS), scalar.size / scalar.time());
            for placed in &given.conditions {
                let points =
                    || placed.points.iter().copied().step_by(placed.points.len().div_ceil(FORCE_POINTS)).collect();
                match &placed.condition {
                    ScalarCondition::Flux(flux) => add(flux, &points, scalar.size * scalar.diffusivity / scales.length),
                    // A change counts against the distance from the other values, and not against a level.
                    ScalarCondition::Held(value) => {
                        add(&(value.clone() - Expr::Number(given.zero)), &points, scalar.size)
                    }
                    _ => {}
                }
            }
        }
        VaryingValues(values)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The last time up to `end` at which a value differs from its final one by more than a share of its size.
    /// `step` is the time step.
    pub fn last_change(&self, end: f64, step: f64, share: f64) -> Option<f64> {
        let point_count: usize = self.0.iter().map(|varying| varying.points.len()).sum();
        let affordable = (MOST_VALUES / point_count.max(1)).clamp(FEWEST_MOMENTS, MOST_MOMENTS);
        let moments = ((end / step) as usize).clamp(1, affordable);
        let backwards = || (0..moments).rev().map(|moment| end * moment as f64 / moments as f64);
        let mut changes = Vec::new();
        for varying in &self.0 {
            for point in &varying.points {
                changes.extend(varying.first_difference(*point, backwards(), end, share));
            }
        }
        changes.into_iter().reduce(f64::max)
    }
}

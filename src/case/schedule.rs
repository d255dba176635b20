//! The values that a case changes with time, so that a run does not call a flow steady before they have.

use super::scales::{Drivers, Scales, domain_points};
use crate::expr::Expr;
use crate::grid::Point;

/// The most moments that are looked at, and the most values over all of them.
const MOMENTS: usize = 1 << 18;
const VALUES: usize = 1 << 22;

#[derive(Clone, Debug)]
struct Varying {
    value: Expr,
    points: Vec<Point>,
    /// A size at which it would matter to the flow.
    scale: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Schedule(Vec<Varying>);

impl Schedule {
    pub fn new(drivers: &Drivers, scales: Scales) -> Schedule {
        let Drivers { grid, units, .. } = *drivers;
        let mut all_varying = Vec::new();
        let mut add = |value: &Expr, points: &dyn Fn() -> Vec<Point>, scale: f64| {
            if value.varies_in_time() {
                let points = if value.varies_in_space() { points() } else { vec![units.origin] };
                all_varying.push(Varying { value: value.clone(), points, scale });
            }
        };
        let acceleration = scales.velocity / scales.time();
        for span in drivers.spans.iter().filter(|span| !span.is_buried()) {
            let points = || span.few_points(grid, units);
            span.velocity.iter().for_each(|velocity| add(velocity, &points, scales.velocity));
            add(&span.pressure, &points, units.density * acceleration * scales.length);
        }
        drivers.acceleration.iter().for_each(|force| add(force, &|| domain_points(grid, units, 7), acceleration));
        Schedule(all_varying)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The last time up to `end` at which a value differs from its final one by more than a share of its size.
    /// `step` is the time step.
    pub fn last_change(&self, end: f64, step: f64, share: f64) -> Option<f64> {
        let points: usize = self.0.iter().map(|one| one.points.len()).sum();
        let moments = ((end / step) as usize).clamp(1, MOMENTS.min(VALUES / points.max(1)).max(1024));
        let last_at = |Varying { value, scale, .. }: &Varying, point: Point| {
            let last = value.eval(point, end);
            let differs = |t: &f64| {
                let earlier = value.eval(point, *t);
                // The reference scales may be generous, so a value that is large beside itself counts too.
                (earlier - last).abs() > share * earlier.abs().max(last.abs()).max(1e-2 * scale)
            };
            (0..moments).rev().map(|moment| end * moment as f64 / moments as f64).find(differs)
        };
        let times = self.0.iter().flat_map(|one| one.points.iter().filter_map(|point| last_at(one, *point)));
        times.reduce(f64::max)
    }
}

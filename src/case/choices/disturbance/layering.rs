//! Whether buoyancy may find a layer of fluid top-heavy, and yet leave it at rest.

use crate::case::choices::scalar::ScalarScales;
use crate::case::prescribed::{CaseScalar, Drivers, domain_points};
use crate::geometry::ScalarCondition;
use crate::geometry::shape::{cross, dot};
use crate::grid::Point;

/// The Rayleigh number up to which every layer is stable: one between slip sides with a given flux turns at 120.
const STABLE_RAYLEIGH: f64 = 100.0;

/// The points along each axis at which the initial value is looked at.
const START_POINTS: usize = 32;

/// Of the scalar's size: values that lean to one side by more than this start a flow by themselves.
const LEANING: f64 = 1e-6;

/// A value that the case prescribes at some point.
struct Sample {
    /// Along the buoyancy, and across it.
    height: f64,
    aside: f64,
    value: f64,
}

/// Gives the Rayleigh number on the domain's height, if so.
pub fn may_overturn(drivers: &Drivers, scales: &ScalarScales) -> Option<f64> {
    let scalar = drivers.scalar.filter(|scalar| scalar.lift() > 0.0)?;
    let up = scalar.buoyancy.map(|component| component / scalar.lift());
    let height = dot(drivers.size(), up.map(f64::abs));
    let rayleigh = scales.rayleigh_on(scales.size, height);
    let samples = samples(drivers, scalar, up);
    let is_added_to = scalar.own.flux.size() + scalar.own.source.size() > 0.0;
    let is_stable = !is_added_to && rises_with_height(&samples, drivers.units.dx / 2.0);
    let leans = leaning(&samples).abs() > LEANING * scales.size * height;
    let is_moving = scalar.known_start.is_some();
    (rayleigh > STABLE_RAYLEIGH && !is_stable && !leans && !is_moving).then_some(rayleigh)
}

/// In the order of their heights.
fn samples(drivers: &Drivers, scalar: &CaseScalar, up: Point) -> Vec<Sample> {
    let sample = |point: Point, value: f64| Sample { height: dot(point, up), aside: cross(point, up), value };
    let inside = domain_points(drivers.grid, drivers.units, START_POINTS);
    let mut samples = Vec::from_iter(inside.into_iter().map(|point| sample(point, scalar.initial.eval(point, 0.0))));
    // A value that is ramped up shows its part only later.
    let late = 1e9;
    for placed in &scalar.conditions {
        if let ScalarCondition::Held(value) = &placed.condition {
            samples.extend(placed.points.iter().map(|point| sample(*point, value.eval(*point, late))));
        }
    }
    samples.sort_by(|one, other| one.height.total_cmp(&other.height));
    samples
}

/// Whether no value is above one that lies higher by more than `tolerance`.
fn rises_with_height(samples: &[Sample], tolerance: f64) -> bool {
    let mut highest_below = f64::NEG_INFINITY;
    let mut below = samples.iter().peekable();
    samples.iter().all(|sample| {
        while let Some(lower) = below.next_if(|lower| lower.height < sample.height - tolerance) {
            highest_below = highest_below.max(lower.value);
        }
        sample.value >= highest_below
    })
}

/// The covariance of the value with the place across the buoyancy, among samples of one height.
fn leaning(samples: &[Sample]) -> f64 {
    let mut sum = 0.0;
    for level in samples.chunk_by(|one, other| one.height == other.height) {
        let mean = level.iter().map(|sample| sample.value).sum::<f64>() / level.len() as f64;
        sum += level.iter().map(|sample| (sample.value - mean) * sample.aside).sum::<f64>();
    }
    sum / samples.len() as f64
}

//! Channels with a drag or a rheology, against their exact profiles.
//!
//! The walls are at y = -1/2 and 1/2, and both the force and `fluid.viscosity` are 1.

use super::checks::Expected;
use super::trial::{ByRigour, Trial};
use crate::error::Result;
use crate::render::chart::{Chart, Mark};

const CHANNEL: &str = include_str!("../../../validation/driven_channel.toml");

/// The steps of the sum that gives the profile of a Carreau fluid, and the halvings that give each shear rate in it.
const CARREAU_STEPS: usize = 400;
const HALVINGS: usize = 50;

struct Channel<'a> {
    name: String,
    changes: &'a [(&'a str, &'a str)],
    /// Of the distance from the middle.
    exact: &'a dyn Fn(f64) -> f64,
}

impl Channel<'_> {
    /// Checks the largest error, over the peak speed, and adds both profiles to `chart`.
    fn check(&self, trial: &mut Trial, chart: Chart) -> Result<Chart> {
        let spacing = trial.pick(ByRigour { quick: "1/32", full: "1/64" });
        let mut ended = trial.run(CHANNEL, &[&[("domain.spacing", spacing)], self.changes].concat())?;
        let ux = ended.run.fields()?.ux;
        let ys = Vec::from_iter((0..ux.nrows()).map(|row| (row as f64 + 0.5) / ux.nrows() as f64 - 0.5));
        let exact = Vec::from_iter(ys.iter().map(|y| (self.exact)(y.abs())));
        let peak = exact.iter().copied().fold(0.0, f64::max);
        let computed = ux.column(0);

        let errors = computed.iter().zip(&exact).map(|(computed, exact)| (computed - exact).abs() / peak);
        let largest = errors.max_by(f64::total_cmp).unwrap_or(f64::NAN);
        let limit = trial.pick(ByRigour { quick: 0.02, full: 0.01 });
        trial.check(&ended, &format!("error at {}", self.name), largest, Expected::error_up_to(limit));

        let points = |speeds: &[f64]| Vec::from_iter(ys.iter().zip(speeds).map(|(y, speed)| [*y, speed / peak]));
        let chart = chart.curve(&self.name, Mark::Dots, points(&computed.to_vec()));
        Ok(chart.curve(&format!("exact at {}", self.name), Mark::Line, points(&exact)))
    }
}

fn profile_chart(title: &str) -> Chart {
    Chart::new(title, "y", "ux over its exact peak")
}

/// Where a medium with this `permeability` fills the channel.
fn braked_profile(permeability: f64, y: f64) -> f64 {
    let layer = permeability.sqrt();
    // This is cosh(y / layer) / cosh(0.5 / layer), in a form that a thin layer does not overflow.
    let deficit = (((y - 0.5) / layer).exp() + ((-y - 0.5) / layer).exp()) / (1.0 + (-1.0 / layer).exp());
    permeability * (1.0 - deficit)
}

/// Where such a medium lines each wall up to a quarter from the middle. The speed and the shear are continuous there.
fn lined_profile(permeability: f64, y: f64) -> f64 {
    let layer = permeability.sqrt();
    let in_lining = |y: f64| {
        // What the shear at the edge and the wall each add falls off with the distance from them, and from their
        // images.
        let falling_from = |place: f64| (-(place - y).abs() / layer).exp();
        let of_edge = 0.25 * layer * (falling_from(0.25) - falling_from(0.75));
        let of_wall = permeability * (falling_from(0.5) + falling_from(0.0));
        permeability + (of_edge - of_wall) / (1.0 + (-0.5 / layer).exp())
    };
    if y < 0.25 { in_lining(0.25) + (0.25f64.powi(2) - y * y) / 2.0 } else { in_lining(y) }
}

pub fn brinkman(trial: &mut Trial) -> Result<()> {
    let porous = |extent: &str, permeability: f64| {
        format!(r#"[{{ shape = "rectangle", {extent}, permeability = {permeability:e} }}]"#)
    };
    let mut chart = profile_chart("A channel with a porous medium");
    for permeability in [1e-2, 1e-4, 1e-8] {
        let changes = [("body", &*porous("min = [-1, -1], max = [1, 1]", permeability))];
        let exact = |y: f64| braked_profile(permeability, y);
        let name = format!("permeability {permeability:e}");
        chart = Channel { name, changes: &changes, exact: &exact }.check(trial, chart)?;
    }
    for permeability in [4e-3, 1e-5, 1e-9] {
        let changes = [("body", &*porous("min = [-1, -0.25], max = [1, 0.25], invert = true", permeability))];
        let exact = |y: f64| lined_profile(permeability, y);
        let name = format!("a lining of {permeability:e}");
        chart = Channel { name, changes: &changes, exact: &exact }.check(trial, chart)?;
    }
    trial.plot(chart);
    Ok(())
}

pub fn hele_shaw(trial: &mut Trial) -> Result<()> {
    let mut chart = profile_chart("A channel between a floor and a ceiling");
    for depth in [0.5f64, 0.1, 0.001] {
        let changes = [("fluid.depth", &*depth.to_string())];
        let exact = |y: f64| braked_profile(depth.powi(2) / 12.0, y);
        chart = Channel { name: format!("depth {depth}"), changes: &changes, exact: &exact }.check(trial, chart)?;
    }
    trial.plot(chart);
    Ok(())
}

pub fn power_law(trial: &mut Trial) -> Result<()> {
    let mut chart = profile_chart("A power-law fluid in a channel");
    for index in [0.5f64, 1.5] {
        let changes = [("fluid.rheology", &*format!(r#"{{ model = "power_law", index = {index} }}"#))];
        let power = 1.0 + 1.0 / index;
        let exact = |y: f64| (0.5f64.powf(power) - y.powf(power)) / power;
        chart = Channel { name: format!("index {index}"), changes: &changes, exact: &exact }.check(trial, chart)?;
    }
    trial.plot(chart);
    Ok(())
}

pub fn carreau(trial: &mut Trial) -> Result<()> {
    let changes = [("fluid.rheology", r#"{ model = "carreau", index = 0.4, time = 10, infinite_viscosity = 0.1 }"#)];
    let viscosity = |rate: f64| 0.1 + 0.9 * (1.0 + (10.0 * rate).powi(2)).powf(-0.3);
    // The stress is the distance from the middle.
    let shear_rate = |stress: f64| {
        let mut range = 0.0..stress / 0.1;
        for _ in 0..HALVINGS {
            let rate = f64::midpoint(range.start, range.end);
            range = if rate * viscosity(rate) < stress { rate..range.end } else { range.start..rate };
        }
        range.start
    };
    let exact = |y: f64| {
        let step = (0.5 - y) / CARREAU_STEPS as f64;
        (0..CARREAU_STEPS).map(|index| step * shear_rate(y + (index as f64 + 0.5) * step)).sum()
    };
    let channel = Channel { name: "index 0.4".to_owned(), changes: &changes, exact: &exact };
    let chart = channel.check(trial, profile_chart("A Carreau fluid in a channel"))?;
    trial.plot(chart);
    Ok(())
}

//! Heat that a stream carries off: from a cylinder, and from the walls of a channel.

use super::bodies::{CYLINDER, SHEDDING, cylinder_domain};
use super::checks::Expected;
use super::nusselt::NusseltCurve;
use super::trial::{ByRigour, EndedRun, Trial};
use crate::error::Result;
use crate::render::chart::{Chart, Mark};

const CHANNEL: &str = include_str!("../../../validation/developed_channel.toml");

// Of that case.
const CHANNEL_DIFFUSIVITY: f64 = 0.02;
const HYDRAULIC_DIAMETER: f64 = 2.0;
const STATION_X: f64 = 12.0;
const STATION_LENGTH: f64 = 0.25;

pub fn heated_cylinder(trial: &mut Trial) -> Result<()> {
    let mut curve = NusseltCurve::new("heated_cylinder", "Re");
    let share = trial.pick(ByRigour { quick: 0.05, full: 0.03 });
    let mut heated = cylinder_domain(trial);
    heated.extend([("scalar.prandtl", "0.7"), ("body.0.scalar", "1")]);
    for reynolds in ["20", "40"] {
        let changes = [("fluid.reynolds", reynolds), ("run.time", trial.pick(ByRigour { quick: "40", full: "100" }))];
        let ended = trial.run(CYLINDER, &[&heated[..], &changes].concat())?;
        curve.check(trial, &ended, reynolds, ended.summary.bodies["cylinder"].nusselt, share);
    }
    let ended = trial.run(CYLINDER, &[&heated[..], &SHEDDING].concat())?;
    curve.check(trial, &ended, "100", ended.summary.bodies["cylinder"].nusselt_mean, share);
    curve.plot(trial, "A heated cylinder");
    Ok(())
}

/// One of the two classical ways to heat a channel.
struct Heating {
    name: &'static str,
    /// The key and the value of each wall.
    condition: &'static str,
    /// Exact, as Shah and London (1978) list it.
    nusselt: f64,
}

const HEATINGS: [Heating; 2] = [
    Heating { name: "held walls", condition: "scalar = 1", nusselt: 7.5407 },
    Heating { name: "heated walls", condition: "scalar_flux = 0.05", nusselt: 140.0 / 17.0 },
];

pub fn developed_channel(trial: &mut Trial) -> Result<()> {
    let spacing = trial.pick(ByRigour { quick: "1/24", full: "1/64" });
    let share = trial.pick(ByRigour { quick: 0.01, full: 0.005 });
    let mut chart = Chart::new("Profiles across a heated channel", "y", "scalar");
    for Heating { name, condition, nusselt } in HEATINGS {
        let wall = |keys: &str| format!(r#"{{ type = "wall", {condition}{keys} }}"#);
        let before = wall(&format!(", to = {}", STATION_X - STATION_LENGTH / 2.0));
        let station = wall(&format!(r#", to = {}, name = "station""#, STATION_X + STATION_LENGTH / 2.0));
        let bottom = format!("[{before}, {station}, {}]", wall(""));
        let changes = [("domain.spacing", spacing), ("boundary.bottom", &bottom), ("boundary.top", &wall(""))];
        let mut ended = trial.run(CHANNEL, &changes)?;
        let found = local_nusselt(&ended).unwrap_or(f64::NAN);
        trial.check(&ended, &format!("nusselt, {name}"), found, Expected::near(&[nusselt], share));
        chart = chart.curve(name, Mark::Line, profile(&mut ended)?);
    }
    trial.plot(chart);
    Ok(())
}

/// On the difference between the wall's value and the bulk value, at the station.
fn local_nusselt(ended: &EndedRun) -> Option<f64> {
    let wall = ended.summary.sides.get("station")?;
    let difference = wall.scalar_mean? - ended.summary.lines.get("station")?.scalar_bulk?;
    Some(wall.scalar_flow? / STATION_LENGTH * HYDRAULIC_DIAMETER / (CHANNEL_DIFFUSIVITY * difference))
}

fn profile(ended: &mut EndedRun) -> Result<Vec<[f64; 2]>> {
    let dx = ended.run.plan.units.dx;
    let mut points = Vec::new();
    if let Some(scalar) = ended.run.fields()?.scalar {
        let column = scalar.column((STATION_X / dx) as usize);
        points.extend(column.iter().enumerate().map(|(y, value)| [(y as f64 + 0.5) * dx, *value]));
    }
    Ok(points)
}

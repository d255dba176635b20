//! The benchmarks of bodies that move along a prescribed path.

use std::f64::consts::{PI, TAU};

use super::checks::Expected;
use super::published::published;
use super::trial::{ByRigour, Trial, largest};
use crate::error::Result;
use crate::physics::quantities::SCALAR_TOTAL;
use crate::render::chart::{Chart, Mark};

const TOWED: &str = include_str!("../../../validation/towed_cylinder.toml");
const CARRIED: &str = include_str!("../../../validation/carried_body.toml");
const OSCILLATING: &str = include_str!("../../../validation/oscillating_cylinder.toml");
const STIRRED: &str = include_str!("../../../validation/stirred_box.toml");

/// Within a `share` of the range that `validation/published/moving.csv` has for `quantity`.
pub fn near_published(quantity: &str, share: f64) -> Expected {
    let row = published!("moving").rows_where("quantity", quantity);
    Expected::near(&[row.first_in("low"), row.first_in("high")], share)
}

fn after(start: f64, mut history: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    history.retain(|[time, _]| *time > start);
    history
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// The two flows are the same but for the observer's speed, so all that differs between their drags is an error.
pub fn towed_cylinder(trial: &mut Trial) -> Result<()> {
    /// The cylinder is at full speed by half this time.
    const SETTLED: f64 = 8.0;
    const AS_THE_CYLINDER_SEES_IT: &[(&str, &str)] = &[
        ("body.0", r#"{ name = "cylinder", shape = "circle", center = [0, 0], radius = 0.5 }"#),
        ("fluid.acceleration", r#"["if(t < 4, pi/8 * sin(pi*t/4), 0)", 0]"#),
    ];
    let ended = trial.run(TOWED, &[])?;
    let towed = after(SETTLED, ended.history_of("cd"));
    let fixed = after(SETTLED, trial.run(TOWED, AS_THE_CYLINDER_SEES_IT)?.history_of("cd"));

    let drag = mean(towed.iter().map(|[_, cd]| *cd));
    let fixed_drag = mean(fixed.iter().map(|[_, cd]| *cd));
    let scatter = towed.iter().zip(&fixed).map(|([_, own], [_, other])| ((own - drag) - (other - fixed_drag)).powi(2));
    trial.check(&ended, "mean cd", drag, Expected::near(&[fixed_drag], 0.015));
    trial.check(&ended, "rms noise over cd", mean(scatter).sqrt() / drag, Expected::error_up_to(0.01));
    let chart = Chart::new("A towed cylinder", "time", "cd");
    trial.plot(chart.curve("towed", Mark::Line, towed).curve("fixed", Mark::Dashed, fixed));
    Ok(())
}

pub fn carried_body(trial: &mut Trial) -> Result<()> {
    const STREAM: [f64; 2] = [0.8, 0.6];
    const LIMIT: f64 = 1e-3;
    let mut ended = trial.run(CARRIED, &[("run.time", trial.pick(ByRigour { quick: "4", full: "20" }))])?;
    let mut chart = Chart::new("A body that the stream carries", "time", "coefficient");
    for coefficient in ["cd", "cl", "cm"] {
        let history = ended.history_of(coefficient);
        let size = largest(history.iter().map(|[_, value]| *value));
        trial.check(&ended, &format!("largest {coefficient}"), size, Expected::error_up_to(LIMIT));
        chart = chart.curve(coefficient, Mark::Line, history);
    }
    let fields = ended.run.fields()?;
    let cells = fields.ux.iter().zip(&fields.uy).zip(&fields.solid).filter(|(_, is_solid)| !**is_solid);
    let disturbance = largest(cells.map(|((ux, uy), _)| (ux - STREAM[0]).hypot(uy - STREAM[1])));
    trial.check(&ended, "change of velocity", disturbance, Expected::error_up_to(LIMIT));
    trial.plot(chart);
    Ok(())
}

/// Morison's force is `-cd U|U| / 2 - ci (π/4) dU/dt`, with `U = -cos ωt`. The fundamental of the force gives both.
pub fn oscillating_cylinder(trial: &mut Trial) -> Result<()> {
    const PERIOD: f64 = 5.0;
    const OMEGA: f64 = TAU / PERIOD;
    const QUICK: &[(&str, &str)] = &[
        ("domain", "{ size = [16, 16], origin = [-8, -8], spacing = 0.05 }"),
        ("run.time", "20"),
        ("run.average_from", "10"),
    ];
    let ended = trial.run(OSCILLATING, trial.pick(ByRigour { quick: QUICK, full: &[] }))?;
    let force = after(ended.run.time() / 2.0, ended.history_of("fx"));
    let component = |wave: fn(f64) -> f64| 2.0 * mean(force.iter().map(|[time, fx]| fx * wave(OMEGA * time)));
    let cd = component(f64::cos) * 3.0 * PI / 4.0;
    let ci = -component(f64::sin) * 4.0 / (PI * OMEGA);

    let share = trial.pick(ByRigour { quick: 0.06, full: 0.02 });
    let [drag, inertia] = ["cd", "ci"].map(|name| near_published(&format!("oscillating_cylinder_{name}"), share));
    let morison = |[time, _]: &[f64; 2]| {
        let (sin, cos) = (OMEGA * time).sin_cos();
        [*time, drag.reference * cos * cos.abs() / 2.0 - inertia.reference * PI / 4.0 * OMEGA * sin]
    };
    let published = Vec::from_iter(force.iter().map(morison));
    trial.check(&ended, "cd", cd, drag);
    trial.check(&ended, "ci", ci, inertia);
    let chart = Chart::new("An oscillating cylinder", "time", "fx").curve("Ninefold", Mark::Line, force);
    trial.plot(chart.curve("Morison's, as published", Mark::Dashed, published));
    Ok(())
}

pub fn stirred_box(trial: &mut Trial) -> Result<()> {
    let turns = trial.pick(ByRigour { quick: "20", full: "100" });
    let ended = trial.run(STIRRED, &[("run.time", turns)])?;
    let series = &ended.run.series;
    let mut chart = Chart::new("A stirred box", "turns", "drift of the total");
    for (name, totals, limit) in [("mass", series.mass(), 1e-4), ("dye", series.domain.of(SCALAR_TOTAL), 5e-3)] {
        let drifts = Vec::from_iter(totals.iter().map(|total| total / totals[0] - 1.0));
        let quantity = format!("drift of the {name}");
        trial.check(&ended, &quantity, largest(drifts.iter().copied()), Expected::error_up_to(limit));
        chart = chart.curve(name, Mark::Line, series.time().iter().zip(drifts).map(|(time, drift)| [*time, drift]));
    }
    trial.plot(chart);
    Ok(())
}

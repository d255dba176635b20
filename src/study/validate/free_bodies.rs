//! The benchmarks of bodies that the fluid moves.

use std::f64::consts::{PI, TAU};

use super::checks::Expected;
use super::guided_bodies::near_published;
use super::trial::{ByRigour, EndedRun, Rigour, Trial, largest};
use crate::error::Result;
use crate::render::chart::{Chart, Mark};

const SETTLING: &str = include_str!("../../../validation/settling_disc.toml");
const SPRING: &str = include_str!("../../../validation/spring_cylinder.toml");
const ELLIPSE: &str = include_str!("../../../validation/ellipse_in_shear.toml");

pub fn settling_disc(trial: &mut Trial) -> Result<()> {
    let ended = trial.run(SETTLING, &[("domain.spacing", trial.pick(ByRigour { quick: "1/64", full: "1/200" }))])?;
    let history = ended.history_of("vy");
    let expected = near_published("settling_disc_peak_speed", 0.02);
    let published = [0.0, ended.run.time()].map(|time| [time, -expected.reference]);
    trial.check(&ended, "peak speed", largest(history.iter().map(|[_, vy]| *vy)), expected);
    let chart = Chart::new("A settling disc", "time", "vy").curve("Ninefold", Mark::Line, history);
    trial.plot(chart.curve("published peak", Mark::Dashed, published));
    Ok(())
}

pub fn spring_cylinder(trial: &mut Trial) -> Result<()> {
    const QUICK: &[(&str, &str)] = &[("domain.spacing", "1/16"), ("run.time", "100"), ("run.average_from", "70")];
    let locked_in = trial.run(SPRING, trial.pick(ByRigour { quick: QUICK, full: &[] }))?;

    let amplitude = |ended: &EndedRun| ended.summary.bodies["cylinder"].y_amplitude.unwrap_or(f64::NAN);
    let expected = near_published("spring_cylinder_amplitude", 0.05);
    trial.check(&locked_in, "amplitude at 4", amplitude(&locked_in), expected);
    let mut chart = Chart::new("A cylinder on a spring", "time", "y");
    chart = chart.curve("reduced velocity 4", Mark::Line, locked_in.history_of("y"));
    // It is at the edge of lock-in, where its first swings die away slowly, and on a coarse grid not at all.
    if trial.rigour == Rigour::Full {
        let beyond = trial.run(SPRING, &[("parameters.reduced_velocity", "8")])?;
        trial.check(&beyond, "amplitude at 8", amplitude(&beyond), Expected::error_up_to(0.12));
        chart = chart.curve("reduced velocity 8", Mark::Line, beyond.history_of("y"));
    }
    trial.plot(chart);
    Ok(())
}

/// Of the long axis to the short one, which is 1.
const ASPECT: f64 = 2.0;

/// As TOML.
fn ellipse_points() -> String {
    const CORNERS: u32 = 96;
    let corner = |index: u32| {
        let (sin, cos) = (TAU * f64::from(index) / f64::from(CORNERS)).sin_cos();
        [ASPECT * cos / 2.0, sin / 2.0]
    };
    format!("{:?}", Vec::from_iter((0..CORNERS).map(corner)))
}

/// When the `angles`, which fall, pass so many `degrees`.
fn time_of(degrees: f64, angles: &[[f64; 2]]) -> f64 {
    let passing = angles.windows(2).find(|pair| pair[1][1] <= degrees);
    let Some(&[[start, before], [end, after]]) = passing else { return f64::NAN };
    start + (end - start) * (degrees - before) / (after - before)
}

/// It turns fastest across the stream, so the time between two such passages is the sharpest half of a period.
pub fn ellipse_in_shear(trial: &mut Trial) -> Result<()> {
    const PERIOD: f64 = TAU * (ASPECT + 1.0 / ASPECT);
    let spacing = trial.pick(ByRigour { quick: "1/10", full: "1/20" });
    let ended = trial.run(ELLIPSE, &[("body.0.points", &ellipse_points()), ("domain.spacing", spacing)])?;
    let angles = ended.history_of("angle");
    let period = 2.0 * (time_of(-270.0, &angles) - time_of(-90.0, &angles));
    trial.check(&ended, "period", period, Expected::near(&[PERIOD], 0.03));

    let jeffery = |[time, _]: &[f64; 2]| {
        let phase = TAU * time / PERIOD;
        let half_turns = (phase / PI).round();
        [*time, -((phase.tan() / ASPECT).atan() + PI * half_turns).to_degrees()]
    };
    let exact = Vec::from_iter(angles.iter().map(jeffery));
    let chart = Chart::new("An ellipse in shear", "time", "angle").curve("Ninefold", Mark::Line, angles);
    trial.plot(chart.curve("Jeffery", Mark::Dashed, exact));
    Ok(())
}

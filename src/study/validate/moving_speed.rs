//! What it costs that a body moves.

use super::checks::Expected;
use super::trial::{ByRigour, Trial};
use crate::error::Result;
use crate::render::chart::{Chart, Mark};

const FOIL: &str = include_str!("../../../validation/flapping_speed.toml");

/// Of each run. The best of the rounds counts, and the kinds take turns, so that a busy moment favours none.
const SECONDS: ByRigour<f64> = ByRigour { quick: 1.0, full: 3.0 };
const ROUNDS: ByRigour<u32> = ByRigour { quick: 2, full: 3 };

struct Kind {
    name: &'static str,
    changes: &'static [(&'static str, &'static str)],
    /// Of the speed at rest.
    least_share: f64,
}

const MOVING: [Kind; 2] = [
    Kind {
        name: "flapping",
        changes: &[
            ("body.0.displacement", r#"[0, "0.25 * (1 - cos(2*t))"]"#),
            ("body.0.rotation", r#""20 * sin(2*t)""#),
        ],
        least_share: 0.6,
    },
    Kind {
        name: "free",
        changes: &[("body.0.free", r#"["y", "angle"]"#), ("body.0.density", "10"), ("body.0.stiffness", "[0, 20, 2]")],
        least_share: 0.4,
    },
];

pub fn flapping_foil(trial: &mut Trial) -> Result<()> {
    let first = trial.run(FOIL, &[])?;
    let steps_a_second = 1e6 * first.summary.mlups / first.run.plan.grid().sites() as f64;
    let steps = (trial.pick(SECONDS) * steps_a_second).ceil().max(first.run.step as f64).to_string();
    drop(first);

    let length = [("run.steps", steps.as_str())];
    let rounds = trial.pick(ROUNDS);
    let mut at_rest = Vec::new();
    let mut moving = MOVING.map(|_| Vec::new());
    let best = |speeds: &[[f64; 2]]| speeds.iter().map(|[_, mlups]| *mlups).fold(0.0, f64::max);
    for round in 1..=rounds {
        at_rest.push([f64::from(round), trial.run(FOIL, &length)?.summary.mlups]);
        for (kind, speeds) in MOVING.iter().zip(&mut moving) {
            let ended = trial.run(FOIL, &[&length, kind.changes].concat())?;
            speeds.push([f64::from(round), ended.summary.mlups]);
            if round == rounds {
                let quantity = format!("share of the speed, {}", kind.name);
                trial.check(&ended, &quantity, best(speeds) / best(&at_rest), Expected::share_from(kind.least_share));
            }
        }
    }
    let mut chart = Chart::new("The speed of a foil", "round", "MLUPS").curve("at rest", Mark::Dots, at_rest);
    for (kind, speeds) in MOVING.iter().zip(moving) {
        chart = chart.curve(kind.name, Mark::Dots, speeds);
    }
    trial.plot(chart);
    Ok(())
}

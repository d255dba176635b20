//! Flows that buoyancy drives: a heated cavity, with and without a block, and a layer that is heated from below.

use super::checks::Expected;
use super::nusselt::NusseltCurve;
use super::trial::{ByRigour, EndedRun, Trial};
use crate::error::Result;

const CAVITY: &str = include_str!("../../../validation/heated_cavity.toml");
const LAYER: &str = include_str!("../../../validation/rayleigh_benard.toml");

struct HeatedCavity {
    rayleigh: &'static str,
    cells: ByRigour<usize>,
    share: ByRigour<f64>,
}

const HALF_A_PERCENT: ByRigour<f64> = ByRigour { quick: 0.015, full: 0.005 };
const ONE_PERCENT: ByRigour<f64> = ByRigour { quick: 0.025, full: 0.01 };

const CAVITIES: [HeatedCavity; 5] = [
    HeatedCavity { rayleigh: "1e3", cells: ByRigour { quick: 32, full: 96 }, share: HALF_A_PERCENT },
    HeatedCavity { rayleigh: "1e4", cells: ByRigour { quick: 40, full: 128 }, share: HALF_A_PERCENT },
    HeatedCavity { rayleigh: "1e5", cells: ByRigour { quick: 64, full: 192 }, share: HALF_A_PERCENT },
    HeatedCavity { rayleigh: "1e6", cells: ByRigour { quick: 96, full: 320 }, share: HALF_A_PERCENT },
    HeatedCavity { rayleigh: "1e7", cells: ByRigour { quick: 144, full: 512 }, share: ONE_PERCENT },
];

/// The period of the first rolls to grow is 2.016 heights. One that is 1% longer raises the onset by 0.01%.
const LAYER_CELLS: ByRigour<&str> = ByRigour { quick: "[63, 31]", full: "[125, 62]" };

fn square(cells: usize) -> String {
    format!("[{cells}, {cells}]")
}

pub fn heated_cavity(trial: &mut Trial) -> Result<()> {
    let mut curve = NusseltCurve::new("heated_cavity", "Ra");
    for HeatedCavity { rayleigh, cells, share } in CAVITIES {
        let cells = square(trial.pick(cells));
        let ended = trial.run(CAVITY, &[("parameters.rayleigh", rayleigh), ("domain.cells", &cells)])?;
        curve.check(trial, &ended, rayleigh, ended.summary.sides["left"].nusselt, trial.pick(share));
    }
    curve.plot(trial, "A cavity that is heated from the side");
    Ok(())
}

pub fn conducting_block(trial: &mut Trial) -> Result<()> {
    let mut curve = NusseltCurve::new("conducting_block", "conductivity");
    let cells = square(trial.pick(ByRigour { quick: 64, full: 192 }));
    for conductivity in ["0.2", "5"] {
        let block = format!(
            r#"[{{ shape = "rectangle", min = [0.25, 0.25], max = [0.75, 0.75], conductivity = {conductivity} }}]"#
        );
        let ended = trial.run(CAVITY, &[("domain.cells", &cells), ("body", &block)])?;
        curve.check(trial, &ended, conductivity, ended.summary.sides["left"].nusselt, trial.pick(ONE_PERCENT));
    }
    curve.plot(trial, "A heated cavity round a conducting block");
    Ok(())
}

pub fn rayleigh_benard(trial: &mut Trial) -> Result<()> {
    let mut curve = NusseltCurve::new("rayleigh_benard", "Ra");
    check_onset(trial, curve.published_at("onset"))?;
    for rayleigh in ["5e3", "1e4"] {
        let ended = run_layer(trial, &[("parameters.rayleigh", rayleigh)])?;
        let share = trial.pick(ByRigour { quick: 0.025, full: 0.015 });
        curve.check(trial, &ended, rayleigh, ended.summary.sides["bottom"].nusselt, share);
    }
    curve.plot(trial, "A layer that is heated from below");
    Ok(())
}

fn run_layer(trial: &mut Trial, changes: &[(&str, &str)]) -> Result<EndedRun> {
    let period = trial.pick(ByRigour { quick: "63/31", full: "125/62" });
    let grid = [("domain.cells", trial.pick(LAYER_CELLS)), ("parameters.period", period)];
    trial.run(LAYER, &[&grid, changes].concat())
}

/// Weak rolls die away in one run and grow in another. The onset is where their rate of growth is zero.
fn check_onset(trial: &mut Trial, published: f64) -> Result<()> {
    let rayleighs = [1680.0, 1740.0];
    let mut run_at = |rayleigh: f64| {
        let changes =
            [("parameters.rayleigh", &*rayleigh.to_string()), ("parameters.seed", "0.002"), ("run", "{ time = 60 }")];
        run_layer(trial, &changes)
    };
    let below = run_at(rayleighs[0])?;
    let above = run_at(rayleighs[1])?;
    // Time is in units of free fall, which differ with Ra. In those of diffusion, the rate is linear in it.
    let decay = -growth_rate(&below) * rayleighs[0].sqrt();
    let growth = growth_rate(&above) * rayleighs[1].sqrt();
    let onset = rayleighs[0] + (rayleighs[1] - rayleighs[0]) * decay / (decay + growth);
    trial.check(&above, "Ra at the onset", onset, Expected::near(&[published], trial.pick(HALF_A_PERCENT)));
    Ok(())
}

/// Over the second half of the run, when all other modes have died. Sound moves both probes alike.
fn growth_rate(ended: &EndedRun) -> f64 {
    let series = &ended.run.series;
    let uy = |probe: usize, row: usize| series.probes[probe].column("uy").map_or(f64::NAN, |values| values[row]);
    let amplitude = |row: usize| uy(0, row) - uy(1, row);
    let last = series.rows() - 1;
    (amplitude(last) / amplitude(last / 2)).ln() / (series.time()[last] - series.time()[last / 2])
}

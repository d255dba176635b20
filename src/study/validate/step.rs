//! The backward-facing step: where the flow leaves each wall, and where it comes back.

use ndarray::ArrayView1;

use super::checks::Expected;
use super::published::published;
use super::trial::{ByRigour, Trial};
use crate::error::Result;
use crate::render::chart::{Chart, Mark};

const CASE: &str = include_str!("../../../validation/step.toml");
/// The chart shows these shear rates, so that the zeros can be made out.
const CHART_RANGE: [f64; 2] = [-10.0, 15.0];

/// The shear rate along one wall. It is negative under an eddy.
struct WallShear {
    /// The rate against x, at each cell's centre.
    points: Vec<[f64; 2]>,
    dx: f64,
}

impl WallShear {
    /// From ux in the two rows that are nearest to the wall, over the first half of the channel.
    fn new(nearest: ArrayView1<f64>, second: ArrayView1<f64>, dx: f64) -> WallShear {
        let mut points = Vec::new();
        for x in 0..nearest.len() / 2 {
            // The slope at the wall of the parabola through it and the two cells.
            let rate = (9.0 * nearest[x] - second[x]) / (3.0 * dx);
            points.push([(x as f64 + 0.5) * dx, rate]);
        }
        WallShear { points, dx }
    }

    /// Where the last eddy starts.
    fn separation(&self) -> f64 {
        self.last_zero(|before, after| before >= 0.0 && after < 0.0)
    }

    /// Where the last eddy ends.
    fn reattachment(&self) -> f64 {
        self.last_zero(|before, after| before < 0.0 && after >= 0.0)
    }

    /// Interpolated between the last two neighbours whose rates `is_crossing` accepts. NaN if there are none.
    fn last_zero(&self, is_crossing: fn(f64, f64) -> bool) -> f64 {
        for pair in self.points.windows(2).rev() {
            let [x, before] = pair[0];
            let [_, after] = pair[1];
            if is_crossing(before, after) {
                return x + self.dx * before / (before - after);
            }
        }
        f64::NAN
    }
}

pub fn backward_facing_step(trial: &mut Trial) -> Result<()> {
    let spacing = trial.pick(ByRigour { quick: "1/48", full: "1/128" });
    let mut ended = trial.run(CASE, &[("domain.spacing", spacing)])?;
    let ux = ended.run.fields()?.ux;
    let dx = ended.run.plan.units.dx;
    let top = ux.nrows() - 1;
    let lower = WallShear::new(ux.row(0), ux.row(1), dx);
    let upper = WallShear::new(ux.row(top), ux.row(top - 1), dx);

    let table = published!("gartling1990_lengths");
    let share = trial.pick(ByRigour { quick: 0.06, full: 0.03 });
    let mut published_zeros = Vec::new();
    let mut check = |name: &str, x: f64| {
        let published = table.column(name);
        trial.check(&ended, name, x, Expected::near(&published, share));
        published_zeros.extend(published.into_iter().map(|x| [x, 0.0]));
    };
    check("lower_reattach", lower.reattachment());
    check("upper_separate", upper.separation());
    check("upper_reattach", upper.reattachment());

    let chart = Chart::new("Backward-facing step at Re 800", "x", "shear rate at the wall")
        .y_range(CHART_RANGE)
        .curve("lower wall", Mark::Line, lower.points)
        .curve("upper wall", Mark::Line, upper.points)
        .curve("Gartling's zeros", Mark::Dots, published_zeros);
    trial.plot(chart);
    Ok(())
}

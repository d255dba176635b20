//! A run that records every step, against which a run on any schedule can be checked.

use std::collections::BTreeSet;

use ndarray::{ArrayD, Axis};

use crate::support::WorkDir;

/// A case in lattice units, whose frames are quick to draw and differ at every step.
const LID: &str = "
    domain.cells = [24, 24]
    fluid.tau = 0.8
    boundary = { all = 'wall', top = { type = 'wall', velocity = ['0.03 + 0.02 * sin(t / 7)', 0] } }
    solver = { backend = 'cpu', steps_per_pass = 1, threads = 1 }
    output = { report = false, image = [{ field = 'speed', bare = true, range = [0, 0.04] }] }";

/// Rows always have an interval. This one is longer than any of these runs.
const SPARSE_ROWS: u64 = 1000;

/// The part of a run that one `lbm run` makes.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub start: u64,
    /// The step at which its case ends. A leg that is killed does not get there.
    pub end: u64,
    /// The steps between snapshots, frames and rows. Without it, only the last step has a snapshot and a frame.
    pub interval: Option<u64>,
}

impl Leg {
    pub fn options(self) -> String {
        let mut options = format!("--set run.steps={} --set output.series_every={}", self.end, self.row_interval());
        if let Some(interval) = self.interval {
            options += &format!(" --set output.fields_every={interval} --set output.image.0.every={interval}");
        }
        options
    }

    pub fn is_due(self, step: u64) -> bool {
        self.interval.is_some_and(|interval| step.is_multiple_of(interval))
    }

    fn row_interval(self) -> u64 {
        self.interval.unwrap_or(SPARSE_ROWS)
    }
}

/// The steps that have an entry after `legs`.
fn expected_steps(legs: &[Leg]) -> Vec<u64> {
    let end = legs.last().unwrap().end;
    let mut steps = BTreeSet::from([end]);
    for (index, leg) in legs.iter().enumerate() {
        let stop = legs.get(index + 1).map_or(end, |next| next.start);
        steps.extend((leg.start..=stop).filter(|step| leg.is_due(*step)));
    }
    steps.into_iter().collect()
}

/// A run of `LID` in the folder `all`, with a snapshot, a frame and a row at every step.
pub struct EveryStep {
    /// It holds `LID` as `case.toml`.
    pub dir: WorkDir,
    ux: ArrayD<f64>,
    energy: Vec<f64>,
}

impl EveryStep {
    pub fn until(end: u64) -> EveryStep {
        let dir = WorkDir::with(LID);
        let leg = Leg { start: 0, end, interval: Some(1) };
        dir.lbm(&format!("run case.toml -o all {}", leg.options())).exits(0);
        let ux = dir.dataset("all/fields.h5", "ux");
        let energy = dir.table("all/series.csv")["kinetic_energy"].clone();
        EveryStep { dir, ux, energy }
    }

    /// Checks that each snapshot in `folder` is whole and right, and gives their steps.
    pub fn checked_snapshots(&self, folder: &str) -> Vec<u64> {
        let read = |name| self.dir.dataset(&format!("{folder}/fields.h5"), name);
        let steps = read("step");
        let indices: Vec<usize> = steps.iter().map(|step| *step as usize).collect();
        assert!(read("time") == steps);
        assert!(read("ux") == self.ux.select(Axis(0), &indices));
        steps.iter().map(|step| *step as u64).collect()
    }

    /// Checks that the run in `folder` has just the entries that `legs` call for, and that each is right.
    #[track_caller]
    pub fn check(&self, folder: &str, legs: &[Leg]) {
        let steps = expected_steps(legs);
        assert_eq!(self.checked_snapshots(folder), steps, "{legs:?}");
        assert_eq!(self.dir.text(&format!("{folder}/fields.xdmf")).matches("<Time ").count(), steps.len());

        assert_eq!(self.dir.list(&format!("{folder}/frames")).len(), steps.len(), "{legs:?}");
        for (number, step) in steps.iter().enumerate() {
            let found = self.dir.read(&format!("{folder}/frames/speed_{number:06}.png"));
            let expected = self.dir.read(&format!("all/frames/speed_{step:06}.png"));
            assert!(found == expected, "frame {number} of {legs:?}");
        }
        self.check_rows(folder, legs);
    }

    #[track_caller]
    fn check_rows(&self, folder: &str, legs: &[Leg]) {
        let row_legs: Vec<Leg> = legs.iter().map(|leg| Leg { interval: Some(leg.row_interval()), ..*leg }).collect();
        let rows = expected_steps(&row_legs);
        let steps: Vec<f64> = rows.iter().map(|step| *step as f64).collect();
        let energies: Vec<f64> = rows.iter().map(|step| self.energy[*step as usize]).collect();
        let series = self.dir.table(&format!("{folder}/series.csv"));
        assert_eq!(series["step"], steps, "{legs:?}");
        assert_eq!(series["kinetic_energy"], energies);
    }
}

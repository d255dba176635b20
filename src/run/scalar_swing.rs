//! Whether the scalar's flows swing, and over what times their statistics are then taken.

use super::flow_run::Run;
use crate::analysis::statistics::{History, Verdict};
use crate::physics::quantities::SCALAR_FLOW;
use crate::results::Status;
use crate::warning::{Code, Warning};

/// Of the largest flow of the scalar: a place that has less is not judged, as its rounding could pass for a swing.
const LEAST_SHARE: f64 = 1e-3;

/// The fewest rows from which a mean is taken.
const LEAST_ROWS: usize = 3;

#[derive(Clone, Copy)]
pub enum ScalarSwing {
    /// There is no scalar, or it is steady, or it is still on its way.
    None,
    /// Over whole cycles.
    Settled([f64; 2]),
    /// It has not settled, but the case says when to average from.
    Drifting([f64; 2]),
}

impl ScalarSwing {
    pub fn window(self) -> Option<[f64; 2]> {
        match self {
            ScalarSwing::None => None,
            ScalarSwing::Settled(window) | ScalarSwing::Drifting(window) => Some(window),
        }
    }

    pub fn warning(self) -> Option<Warning> {
        let finding = "the scalar's flows have not settled into a swing, so their means depend on when they are taken";
        let fix = "run for longer, with a later run.average_from";
        matches!(self, ScalarSwing::Drifting(_)).then(|| Warning::new(Code::NotSettled, finding, fix))
    }
}

pub fn scalar_swing(run: &Run, status: Status) -> ScalarSwing {
    let rows = run.scheduled_rows;
    if run.plan.scalar.is_none() || rows < LEAST_ROWS || matches!(status, Status::Steady | Status::Diverged) {
        return ScalarSwing::None;
    }
    let time = &run.series.time()[..rows];
    let places = run.series.bodies.iter().chain(&run.series.sides);
    let mut flows = Vec::from_iter(places.filter_map(|place| Some(&place.column(SCALAR_FLOW)?[..rows])));
    let late_size = |flow: &[f64]| flow[rows / 2..].iter().fold(0.0, |size: f64, value| size.max(value.abs()));
    let largest = flows.iter().map(|flow| late_size(flow)).fold(0.0, f64::max);
    flows.retain(|flow| late_size(flow) > LEAST_SHARE * largest);

    // A flow is judged as the drag of a body without lift would be.
    let zeros = vec![0.0; rows];
    let judge = |flow| History { time, cd: flow, cl: &zeros, at_rest: [0.0; 2] }.judge(run.plan.average_from);
    let verdicts = Vec::from_iter(flows.into_iter().map(judge));
    let window_of = |verdict: &Verdict| if let Verdict::Unsteady(found) = verdict { Some(found.window) } else { None };
    if let Some(window) = verdicts.iter().find_map(window_of) {
        return ScalarSwing::Settled(window);
    }
    match run.plan.average_from.filter(|from| *from <= time[rows - LEAST_ROWS]) {
        Some(from) if verdicts.contains(&Verdict::NotSettled) => ScalarSwing::Drifting([from, time[rows - 1]]),
        Some(from) => ScalarSwing::Settled([from, time[rows - 1]]),
        None => ScalarSwing::None,
    }
}

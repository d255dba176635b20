//! The loop that takes a run to its end.

use std::time::Instant;

use super::flow_run::{Run, StartState};
use super::observer::Observer;
use super::recorder::Recorder;
use super::slice::Slice;
use crate::case::Plan;
use crate::error::Result;
use crate::results::{Status, Summary};

/// Steps until the run ends or the observer stops it.
pub fn drive(run: &mut Run, mut recorder: Option<&mut Recorder>, observer: &dyn Observer) -> Result<Status> {
    observer.started(run);
    let start = Instant::now();
    let earlier_seconds = run.stepping_seconds;
    let mut slice = Slice::new(run.solver.execution().steps_per_pass);
    // The step of a checkpoint was seen to before it was saved.
    let mut is_new_step = run.step == 0;
    loop {
        if is_new_step {
            run.arrive()?;
            run.stepping_seconds = earlier_seconds + start.elapsed().as_secs_f64();
            if let Some(recorder) = &mut recorder {
                recorder.arrive(run)?;
            }
        }
        observer.progressed(run);
        if run.ending().is_some() || observer.should_stop() {
            break;
        }
        let next_output = recorder.as_ref().map_or(u64::MAX, |recorder| recorder.next_stop(run));
        let to_next_stop = run.next_stop().min(next_output) - run.step;
        slice.take(to_next_stop, |steps| run.advance_to(run.step + steps))?;
        is_new_step = true;
    }
    let status = run.conclude()?;
    run.stepping_seconds = earlier_seconds + start.elapsed().as_secs_f64();
    run.measure_fields()?;
    Ok(status)
}

/// Runs a plan without writing anything.
pub fn compute(plan: Plan, observer: &dyn Observer) -> Result<(Run, Summary)> {
    let mut run = Run::new(plan, StartState::Initial)?;
    let status = drive(&mut run, None, observer)?;
    let summary = run.summary(status);
    Ok((run, summary))
}

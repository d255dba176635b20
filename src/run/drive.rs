//! The loop that takes a run to its end.

use std::time::{Duration, Instant};

use super::flow_run::{Run, StartState};
use super::observer::Observer;
use super::recorder::Recorder;
use crate::case::Plan;
use crate::error::Result;
use crate::results::{Status, Summary};

/// About how often the observer is asked whether to stop.
const SLICE_TIME: Duration = Duration::from_millis(50);

/// How many steps to take before the observer is asked again.
struct Slice {
    steps: u64,
    /// `steps` is a multiple of this, so that where a slice ends changes no pass.
    steps_per_pass: u64,
}

impl Slice {
    /// Advances `run` by one slice, or to `stop` if that is sooner, and fits the next slice to the time that it took.
    fn advance(&mut self, run: &mut Run, stop: u64) -> Result<()> {
        let began = Instant::now();
        let end = run.step + self.steps;
        run.advance_to(end.min(stop))?;
        let taken = began.elapsed();
        if taken > 2 * SLICE_TIME {
            self.steps = (self.steps / 2).next_multiple_of(self.steps_per_pass).max(self.steps_per_pass);
        } else if taken < SLICE_TIME && end <= stop {
            self.steps *= 2;
        }
        Ok(())
    }
}

/// Steps until the run ends or the observer stops it.
pub fn drive(run: &mut Run, mut recorder: Option<&mut Recorder>, observer: &dyn Observer) -> Result<Status> {
    observer.started(run);
    let start = Instant::now();
    let earlier_seconds = run.stepping_seconds;
    let steps_per_pass = run.solver.execution().steps_per_pass as u64;
    let mut slice = Slice { steps: steps_per_pass, steps_per_pass };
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
        slice.advance(run, run.next_stop().min(next_output))?;
        is_new_step = true;
    }
    let status = run.conclude()?;
    run.stepping_seconds = earlier_seconds + start.elapsed().as_secs_f64();
    run.measure_lines()?;
    Ok(status)
}

/// Runs a plan without writing anything.
pub fn compute(plan: Plan, observer: &dyn Observer) -> Result<(Run, Summary)> {
    let mut run = Run::new(plan, StartState::Initial)?;
    let status = drive(&mut run, None, observer)?;
    let summary = run.summary(status);
    Ok((run, summary))
}

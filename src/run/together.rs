//! Several runs in step with each other, as those that share one stack on a GPU must be.

use std::time::Instant;

use super::flow_run::Run;
use super::kept::Kept;
use super::observer::Observer;
use super::ownership;
use super::recorder::Recorder;
use crate::error::Result;
use crate::output::Folder;

struct RecordedRun {
    run: Run,
    recorder: Recorder,
}

impl RecordedRun {
    /// Replaces any run that `folder` holds.
    fn begin(run: Run, folder: &Folder) -> Result<RecordedRun> {
        ownership::require_free(folder, &run.plan)?;
        ownership::clear(folder)?;
        let recorder = Recorder::new(folder.clone(), &run, Kept::default())?;
        Ok(RecordedRun { run, recorder })
    }

    fn next_stop(&self) -> u64 {
        self.run.next_stop().min(self.recorder.next_stop(&self.run))
    }
}

/// Takes each run to its end in its own folder, which it takes over. Each is charged an equal share of the time.
pub fn run_together(runs: Vec<Run>, folders: &[Folder], observer: &dyn Observer) -> Result<()> {
    let setup_start = Instant::now();
    let mut live = Vec::new();
    for (run, folder) in runs.into_iter().zip(folders) {
        live.push(RecordedRun::begin(run, folder)?);
    }
    let count = live.len() as f64;
    let setup_seconds = setup_start.elapsed().as_secs_f64();
    let stepping_start = Instant::now();
    loop {
        for RecordedRun { run, recorder } in &mut live {
            run.arrive()?;
            recorder.arrive(run)?;
        }
        let ended: Vec<RecordedRun> = live.extract_if(.., |each| each.run.ending().is_some()).collect();
        // Read once, so that a run is not charged for writing the files of those that ended with it.
        let mut stepping_seconds = None;
        for RecordedRun { mut run, mut recorder } in ended {
            let status = run.conclude()?;
            let seconds = *stepping_seconds.get_or_insert_with(|| stepping_start.elapsed().as_secs_f64());
            run.stepping_seconds = seconds / count;
            run.setup_seconds += setup_seconds / count;
            run.measure_fields()?;
            recorder.conclude(&mut run, status)?;
        }
        let Some(stop) = live.iter().map(RecordedRun::next_stop).min() else { return Ok(()) };
        if observer.should_stop() {
            return Ok(());
        }
        for each in &mut live {
            each.run.advance_to(stop)?;
        }
    }
}

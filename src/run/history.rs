//! The snapshots, frames and rows that a resumed run keeps from before its checkpoint.

use super::flow_run::Run;
use super::kept::Kept;
use super::line_history::kept_length;
use super::stored::StoredPlan;
use crate::case::Plan;
use crate::error::Result;
use crate::output::Folder;
use crate::results::{Series, SeriesFile};
use crate::stored_fields::StoredFields;
use crate::warning::{Code, Warning};

/// What a checkpoint says of the output before it.
pub struct RecordedOutput<'a> {
    pub step: u64,
    /// Resolved, as TOML.
    pub case: &'a str,
    pub series_rows: usize,
    pub kept: &'a Kept,
}

/// Gives `run`, whose state has been restored, its history. Changes nothing on the disk.
pub fn take_up(folder: &Folder, run: &mut Run, recorded: &RecordedOutput) -> Result<Kept> {
    let series = read_series(folder, &run.plan, recorded)?;
    let snapshots = surviving_snapshots(folder, recorded)?;
    let mut kept =
        Kept { snapshots: snapshots.len() as u64, last_snapshot: snapshots.last().copied(), ..recorded.kept.clone() };
    infer_last_frames(&mut kept, recorded, &run.plan);

    // A history that cannot be continued is refused here, before anything has changed.
    for line in run.plan.outputs.lines.iter().filter(|line| line.every.is_some()) {
        kept_length(&folder.line_history(&line.name), &run.plan, recorded.step)?;
    }

    let lacks_rows = series.rows() < recorded.series_rows;
    let lacks_snapshots = kept.snapshots < recorded.kept.snapshots;
    if lacks_rows || lacks_snapshots || lacks_frames(folder, &kept) {
        run.plan.warnings.push(Warning::new(
            Code::Resume,
            "some output from before the checkpoint is no longer in the folder, so the history has a gap",
            "start again with --force if you need all of it",
        ));
    }
    run.continue_from(recorded.step, series)?;
    Ok(kept)
}

/// The recorded rows of `series.csv`, but none after the checkpoint, even if earlier ones were deleted.
fn read_series(folder: &Folder, plan: &Plan, recorded: &RecordedOutput) -> Result<Series> {
    let path = folder.file("series.csv");
    let read = |rows: usize| -> Result<Series> {
        let mut series = Series::new(plan);
        if path.exists() {
            SeriesFile::read(&path, &mut series, rows)?;
        }
        Ok(series)
    };
    let series = read(recorded.series_rows)?;
    // Half a step later, as a spreadsheet may have rounded the times.
    let end = plan.units.time(recorded.step) + plan.units.dt / 2.0;
    let rows_in_time = series.time().partition_point(|time| *time < end);
    if rows_in_time < series.rows() { read(rows_in_time) } else { Ok(series) }
}

/// The steps of the recorded snapshots that `fields.h5` still has.
fn surviving_snapshots(folder: &Folder, recorded: &RecordedOutput) -> Result<Vec<u64>> {
    let path = folder.file("fields.h5");
    if recorded.kept.snapshots == 0 || !path.exists() {
        return Ok(Vec::new());
    }
    let stored = StoredFields::open(&path)?.steps.into_iter().take(recorded.kept.snapshots as usize);
    Ok(stored.take_while(|step| *step <= recorded.step).collect())
}

/// Where the last frames were not recorded, the schedule of the checkpoint's own case tells them.
fn infer_last_frames(kept: &mut Kept, recorded: &RecordedOutput, present: &Plan) {
    let are_all_known = kept.frames.iter().all(|(name, count)| *count == 0 || kept.last_frames.contains_key(name));
    if are_all_known {
        return;
    }
    let stored = StoredPlan::of(recorded.case);
    let plan = stored.as_ref().map_or(present, |stored| &stored.plan);
    for picture in &plan.outputs.pictures {
        if let Some(every) = picture.every
            && kept.frames(&picture.name) > 0
        {
            let last = every.step(every.count_to(recorded.step) - 1);
            kept.last_frames.entry(picture.name.clone()).or_insert(last);
        }
    }
}

fn lacks_frames(folder: &Folder, kept: &Kept) -> bool {
    kept.frames.iter().any(|(picture, count)| {
        let found = folder.frame_numbers(picture).partition_point(|number| number < count);
        (found as u64) < *count
    })
}

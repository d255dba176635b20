//! The snapshots, frames and rows that a resumed run keeps from before its checkpoint.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::course::Run;
use super::redraw::stored_plan;
use super::studio::Ranges;
use crate::case::Picture;
use crate::error::Result;
use crate::output::Folder;
use crate::results::Series;
use crate::stored_fields::StoredFields;
use crate::warning::{Code, Warning};

/// The entries of each output that were on its schedule when they were written. Whatever follows them
/// is dropped on resuming. The schedule may then change, so it cannot tell which steps have an entry.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    pub snapshots: u64,
    /// The step of the last of those, which `fields.h5` tells.
    #[serde(skip)]
    pub last_snapshot: Option<u64>,
    /// By the picture's name.
    pub frames: BTreeMap<String, u64>,
    /// The step of the last of those. Release 0.1.0 did not record it.
    pub last_frames: BTreeMap<String, u64>,
    pub ranges: Ranges,
}

impl Kept {
    pub fn frames(&self, picture: &str) -> u64 {
        self.frames.get(picture).copied().unwrap_or(0)
    }

    pub fn has_frame(&self, picture: &str, step: u64) -> bool {
        self.last_frames.get(picture) == Some(&step)
    }

    /// Where the last frames were not recorded, the schedule of the checkpoint's own `case` tells them.
    fn infer_last_frames(&mut self, case: &str, step: u64, present: &[Picture]) {
        if self.frames.iter().all(|(name, count)| *count == 0 || self.last_frames.contains_key(name)) {
            return;
        }
        let stored = stored_plan("run", case, &Vec::new()).map(|stored| stored.plan.outputs.pictures);
        for picture in stored.as_deref().unwrap_or(present) {
            if let Some(every) = picture.every.filter(|_| self.frames(&picture.name) > 0) {
                let last = every.step(every.count_to(step) - 1);
                self.last_frames.entry(picture.name.clone()).or_insert(last);
            }
        }
    }

    /// Counts only the snapshots that `fields.h5` still has.
    fn find_snapshots(&mut self, folder: &Folder, step: u64) -> Result<()> {
        let path = folder.file("fields.h5");
        let steps = if self.snapshots > 0 && path.exists() { StoredFields::open(&path)?.steps } else { Vec::new() };
        let kept = steps.iter().take(self.snapshots as usize).take_while(|stored| **stored <= step);
        self.last_snapshot = kept.clone().last().copied();
        self.snapshots = kept.count() as u64;
        Ok(())
    }

    fn lacks_frames(&self, folder: &Folder) -> bool {
        self.frames.iter().any(|(picture, count)| {
            let found = folder.frame_numbers(picture).partition_point(|number| number < count);
            (found as u64) < *count
        })
    }
}

/// What a checkpoint says of the output before it.
pub struct Recorded<'a> {
    pub step: u64,
    /// Resolved, as TOML.
    pub case: &'a str,
    pub series_rows: usize,
    pub kept: &'a Kept,
}

/// The first `rows` rows of `series.csv`, but none after the time `end`, even if earlier ones were deleted.
fn read_series(folder: &Folder, empty: &Series, rows: usize, end: f64) -> Result<Series> {
    let path = folder.file("series.csv");
    let read = |rows: usize| {
        let mut series = empty.clone();
        if path.exists() {
            series.read(&path, rows)?;
        }
        Ok(series)
    };
    let series: Series = read(rows)?;
    let in_time = series.time().partition_point(|time| *time < end);
    if in_time < series.rows() { read(in_time) } else { Ok(series) }
}

/// Gives `course`, whose state has been restored, its history. Changes nothing on the disk.
pub fn take_up(folder: &Folder, course: &mut Run, recorded: Recorded) -> Result<Kept> {
    let step = recorded.step;
    let now = course.plan.units.time(step);
    // A spreadsheet may have rounded the times.
    let half_step = course.plan.units.dt / 2.0;
    let series = read_series(folder, &course.series, recorded.series_rows, now + half_step)?;
    let mut kept = recorded.kept.clone();
    kept.find_snapshots(folder, step)?;
    kept.infer_last_frames(recorded.case, step, &course.plan.outputs.pictures);
    if series.rows() < recorded.series_rows || kept.snapshots < recorded.kept.snapshots || kept.lacks_frames(folder) {
        course.plan.warnings.push(Warning::new(
            Code::Resume,
            "some output from before the checkpoint is no longer in the folder, so the history has a gap",
            "start again with --force if you need all of it",
        ));
    }
    let has_row = series.time().last().is_some_and(|last| *last > now - half_step);
    course.continue_from(step, series);
    // A changed interval may have put the checkpoint's own step on the schedule.
    if !has_row && course.plan.outputs.series_every.includes(step) && course.is_healthy()? {
        course.series.push(&course.row());
        course.scheduled_rows += 1;
    }
    Ok(kept)
}

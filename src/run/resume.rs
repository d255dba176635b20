//! Saves a course to a checkpoint, and takes it up again.

use std::collections::BTreeMap;

use ndarray::{Array3, s};
use serde::{Deserialize, Serialize};

use super::course::Course;
use super::steady::SteadyRecord;
use super::studio::Ranges;
use crate::case::{Physics, Plan, differences};
use crate::error::{Error, Result};
use crate::lattice::Q;
use crate::output::{Checkpoint, CheckpointWriter, Folder, StoredFields};
use crate::solver::Precision;
use crate::warning::{Code, Warning};

/// The entries of each output that are on its schedule. Whatever follows them is dropped on resuming.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    pub snapshots: u64,
    pub frames: BTreeMap<String, u64>,
    pub ranges: Ranges,
}

impl Kept {
    pub fn frames(&self, picture: &str) -> u64 {
        self.frames.get(picture).copied().unwrap_or(0)
    }
}

/// All of a checkpoint but its arrays. What a later release adds must have a default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    physics: Physics,
    series_rows: usize,
    kept: Kept,
    steady: SteadyRecord,
    /// The tolerance that had been met, if one had.
    steady_below: Option<f64>,
    mean_count: u64,
    mean_from: Option<f64>,
    stepping_seconds: f64,
}

pub fn save(folder: &Folder, course: &mut Course, kept: &Kept, case: &str) -> Result<()> {
    let record = Record {
        physics: course.plan.physics(),
        series_rows: course.scheduled_rows,
        kept: kept.clone(),
        steady: course.steady.as_ref().map(|steady| steady.record.clone()).unwrap_or_default(),
        steady_below: course.plan.steady.filter(|_| course.is_steady),
        mean_count: course.mean.as_ref().map_or(0, |mean| mean.count),
        mean_from: course.plan.average_from,
        stepping_seconds: course.stepping_seconds,
    };
    let mut writer = CheckpointWriter::create(&folder.file("checkpoint.h5"), course.step, case, &record)?;
    let write_array = |writer: &mut CheckpointWriter, name: &str, array: Option<&Array3<f64>>| {
        array.map_or(Ok(()), |array| {
            writer.write(name, array.dim().into(), true, |rows| {
                Ok(array.slice(s![rows, .., ..]).iter().copied().collect())
            })
        })
    };
    write_array(&mut writer, "mean_sums", course.mean.as_ref().map(|mean| &mean.sums))?;
    let (grid, double) = (course.plan.grid(), course.solver.execution().precision == Precision::F64);
    writer.write("populations", [grid.ny, grid.nx, Q], double, |rows| {
        Ok(course.solver.read_rows(rows)?.into_flattened())
    })?;
    write_array(&mut writer, "steady_velocity", course.steady.as_ref().map(|steady| &steady.velocity))?;
    writer.publish()
}

pub fn require_same_physics(before: &Physics, plan: &Plan, folder: &Folder) -> Result<()> {
    const SHOWN: usize = 8;
    let changes = differences(before, &plan.physics());
    if changes.is_empty() {
        return Ok(());
    }
    let more = if changes.len() > SHOWN { format!("; and {} more", changes.len() - SHOWN) } else { String::new() };
    Err(Error::input(format!(
        "the case differs from the run in {}: {}{more}",
        folder.path.display(),
        changes[..changes.len().min(SHOWN)].join("; ")
    ))
    .help("undo the change to resume; or start a new run from this one's flow with initial.from"))
}

/// A checkpoint that suits the plan. Finding one changes nothing on the disk.
pub struct Saved {
    checkpoint: Checkpoint,
    record: Record,
}

impl Saved {
    pub fn find(folder: &Folder, plan: &Plan) -> Result<Option<Saved>> {
        let path = folder.file("checkpoint.h5");
        let Some((checkpoint, record)) = path.exists().then(|| Checkpoint::open::<Record>(&path)).transpose()? else {
            return Ok(None);
        };
        require_same_physics(&record.physics, plan, folder)?;
        if checkpoint.step > plan.steps {
            return Err(Error::input(format!(
                "{} is at step {}, past the case's end at step {}",
                path.display(),
                checkpoint.step,
                plan.steps
            ))
            .help("raise run.time or run.steps, or start again with --force"));
        }
        Ok(Some(Saved { checkpoint, record }))
    }

    pub fn step(&self) -> u64 {
        self.checkpoint.step
    }

    /// Whether the plan asks for no more steps.
    pub fn is_complete(&self, plan: &Plan) -> bool {
        self.checkpoint.step == plan.steps || self.is_steady(plan)
    }

    fn is_steady(&self, plan: &Plan) -> bool {
        self.record.steady_below.zip(plan.steady).is_some_and(|(met, asked)| met <= asked)
    }

    fn read_array(&self, name: &str, array: &mut Array3<f64>) -> Result<()> {
        self.checkpoint.read(name, |first_row, values| {
            array.slice_mut(s![first_row.., .., ..]).iter_mut().zip(values).for_each(|(to, from)| *to = *from);
            Ok(())
        })
    }

    /// Puts the state into `course`, and gives the entries of the folder that stay.
    pub fn restore(self, folder: &Folder, course: &mut Course) -> Result<Kept> {
        let (record, step) = (&self.record, self.checkpoint.step);
        self.checkpoint
            .read("populations", |first_row, values| course.solver.write_rows(first_row, values.as_chunks().0))?;
        course.solver.start_at(step)?;
        if let Some(steady) = course.steady.as_mut().filter(|_| self.checkpoint.has("steady_velocity")) {
            self.read_array("steady_velocity", &mut steady.velocity)?;
            steady.record = record.steady.clone();
        }
        if let Some(mean) = course
            .mean
            .as_mut()
            .filter(|_| self.checkpoint.has("mean_sums") && record.mean_from == course.plan.average_from)
        {
            self.read_array("mean_sums", &mut mean.sums)?;
            mean.count = record.mean_count;
        } else if course.mean.is_some()
            && course.plan.average_from.is_some_and(|from| from < course.plan.units.time(step))
        {
            course.plan.warnings.push(Warning::new(
                Code::Resume,
                "the mean starts at the checkpoint, because it was not being taken from run.average_from before",
                "start again with --force for a mean over the whole time",
            ));
        }
        (course.is_steady, course.stepping_seconds) = (self.is_steady(&course.plan), record.stepping_seconds);

        let (mut series, mut kept) = (course.series.clone(), record.kept.clone());
        let [series_path, fields_path] =
            ["series.csv", "fields.h5"].map(|name| Some(folder.file(name)).filter(|path| path.exists()));
        series_path.map_or(Ok(()), |path| series.read(&path, record.series_rows))?;
        let stored = fields_path.filter(|_| kept.snapshots > 0).map(|path| StoredFields::open(&path)).transpose()?;
        kept.snapshots = kept.snapshots.min(stored.map_or(0, |stored| stored.steps.len() as u64));
        kept.frames.iter_mut().for_each(|(picture, count)| *count = folder.frame_count(picture).min(*count));
        if series.rows() < record.series_rows
            || kept.snapshots < record.kept.snapshots
            || kept.frames != record.kept.frames
        {
            course.plan.warnings.push(Warning::new(
                Code::Resume,
                "some output from before the checkpoint is no longer in the folder, so the history has a gap",
                "start again with --force if you need all of it",
            ));
        }
        course.continue_from(step, series);
        Ok(kept)
    }
}

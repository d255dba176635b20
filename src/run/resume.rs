//! Saves a course to a checkpoint, and takes it up again.

use ndarray::{Array3, s};
use serde::{Deserialize, Serialize};

use super::course::Run;
use super::history::{self, Kept, Recorded};
use super::steady::SteadyRecord;
use crate::case::{Case, Earlier, Identity, Plan, differences};
use crate::error::{Error, Result};
use crate::output::{Checkpoint, CheckpointWriter, Folder, StateArray};
use crate::solver::Precision;
use crate::warning::{Code, Warning};

/// That of the records that are written now. Release 0.1.0 wrote none, which reads as 0.
const REVISION: u32 = 1;

/// All of a checkpoint but its arrays. What a later release adds must have a default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    revision: u32,
    physics: Identity,
    series_rows: usize,
    kept: Kept,
    steady: SteadyRecord,
    /// The tolerance that had been met, if one had.
    steady_below: Option<f64>,
    mean_count: u64,
    mean_from: Option<f64>,
    stepping_seconds: f64,
    start_level: f64,
}

pub fn save(folder: &Folder, course: &mut Run, kept: &Kept, case: &str) -> Result<()> {
    let record = Record {
        revision: REVISION,
        physics: course.plan.identity(),
        series_rows: course.scheduled_rows,
        kept: kept.clone(),
        steady: course.steady.as_ref().map(|steady| steady.record.clone()).unwrap_or_default(),
        steady_below: course.plan.steady.filter(|_| course.is_steady),
        mean_count: course.mean.as_ref().map_or(0, |mean| mean.count),
        mean_from: course.plan.average_from,
        stepping_seconds: course.stepping_seconds,
        start_level: course.plan.start_level(),
    };
    let grid = course.plan.grid();
    let double = course.solver.execution().precision == Precision::F64;
    let populations =
        StateArray { name: "populations", shape: [grid.ny, grid.nx, course.plan.physics.width()], double };
    let mean = course.mean.as_ref().map(|mean| HostArray::new("mean_sums", &mean.sums));
    let steady = course.steady.as_ref().map(|steady| HostArray::new("steady_velocity", &steady.velocity));
    let mut arrays = vec![populations];
    arrays.extend(mean.iter().chain(&steady).map(|host| host.array));

    let mut writer = CheckpointWriter::create(&folder.file("checkpoint.h5"), course.step, case, &record, &arrays)?;
    if let Some(mean) = mean {
        mean.write(&mut writer)?;
    }
    writer.write(populations, |rows| course.solver.read_rows(rows))?;
    if let Some(steady) = steady {
        steady.write(&mut writer)?;
    }
    writer.publish()
}

/// A part of the state that the course holds, and not its solver.
struct HostArray<'a> {
    array: StateArray,
    values: &'a Array3<f64>,
}

impl<'a> HostArray<'a> {
    fn new(name: &'static str, values: &'a Array3<f64>) -> HostArray<'a> {
        HostArray { array: StateArray { name, shape: values.dim().into(), double: true }, values }
    }

    fn write(self, writer: &mut CheckpointWriter) -> Result<()> {
        writer.write(self.array, |rows| Ok(self.values.slice(s![rows, .., ..]).iter().copied().collect()))
    }
}

/// The case as it must be planned to resume the run in `folder`, if there is one.
pub fn continued(case: &Case, folder: &Folder) -> Result<Case> {
    let path = folder.file("checkpoint.h5");
    let has_checkpoint = path.exists();
    let started = || folder.manifest().map(|manifest| manifest.case).filter(|case| !case.is_empty());
    let Some(stored) = folder.stored_case().filter(|_| has_checkpoint).or_else(started) else {
        return Ok(case.clone());
    };
    let saved =
        (has_checkpoint && case.has("initial", "from")).then(|| Checkpoint::open::<Record>(&path)).transpose()?;
    // A run that has taken no step starts again, and needs its start.
    let start_level = saved.filter(|(checkpoint, _)| checkpoint.step > 0).map(|(_, record)| record.start_level);
    Ok(case.continuing(Earlier { case: stored, has_checkpoint, start_level }))
}

/// `before` is what `Plan::full_identity_of` gives for the run in `folder`.
pub fn require_same_physics(before: &Identity, plan: &Plan, folder: &Folder) -> Result<()> {
    const SHOWN: usize = 8;
    let changes = differences(before, &plan.full_identity());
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
        let is_from_first_release = record.revision == 0;
        let before = plan.full_identity_of(&record.physics, &checkpoint.case, is_from_first_release);
        require_same_physics(&before, plan, folder)?;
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
    pub fn restore(self, folder: &Folder, course: &mut Run) -> Result<Kept> {
        let (record, step) = (&self.record, self.checkpoint.step);
        self.checkpoint.read("populations", |first_row, values| course.solver.write_rows(first_row, values))?;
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

        let recorded =
            Recorded { step, case: &self.checkpoint.case, series_rows: record.series_rows, kept: &record.kept };
        history::take_up(folder, course, recorded)
    }
}

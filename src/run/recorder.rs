//! Writes a course's files as they fall due.

use std::time::{Duration, Instant};

use super::course::Run;
use super::history::Kept;
use super::studio::Studio;
use super::{ownership, resume, showpieces, tables};
use crate::case::{Every, Plan};
use crate::error::{Error, Result};
use crate::output::{Description, FieldsWriter, Folder, Worker};
use crate::results::{SeriesFile, Status, Summary};
use crate::solver::{Precision, transfer_bands};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(600);
/// Room for more snapshots than this, or for a run that may stop early, is made as it is needed.
const MAX_PLANNED: u64 = 16_384;
const FIRST_ROOM: u64 = 16;

pub struct Recorder {
    folder: Folder,
    /// Resolved, as TOML.
    case: String,
    series: SeriesFile,
    fields: Option<Worker<FieldsWriter>>,
    studio: Studio,
    /// The entries so far that are on their schedules.
    kept: Kept,
    /// The step and the moment of the last good checkpoint.
    saved: Option<u64>,
    saved_at: Instant,
}

fn description(course: &Run, case: &str) -> Description {
    let double = course.solver.execution().precision == Precision::F64 || course.plan.has_high_level();
    Description {
        grid: course.plan.grid(),
        units: course.plan.units,
        quantities: course.plan.physics.quantities.fields.clone(),
        double,
        case: case.to_owned(),
    }
}

/// Which of the present step's entries to write.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    /// Those that their schedules ask for.
    Scheduled,
    /// All the others, as the run ends here. A resume drops them.
    Final,
}

impl Occasion {
    fn calls_for(self, every: Option<Every>, step: u64) -> bool {
        self == Occasion::Final || every.is_some_and(|every| every.includes(step))
    }
}

/// How many snapshots `fields.h5` should have room for, when the run goes on from `step`.
fn planned_snapshots(plan: &Plan, step: u64, kept: &Kept) -> u64 {
    let every = plan.outputs.fields_every;
    let later = match every {
        _ if step == plan.steps => 0,
        Some(schedule) => Every::entries(every, plan.steps) - schedule.count_to(step),
        None => 1,
    };
    let is_due = step == plan.steps || every.is_some_and(|every| every.includes(step));
    let to_come = later + u64::from(is_due && kept.last_snapshot != Some(step));
    let is_uncertain = plan.steady.is_some() || to_come > MAX_PLANNED;
    kept.snapshots + if is_uncertain { to_come.min(FIRST_ROOM) } else { to_come }
}

/// Writes `fields.h5` again if other programs cannot open it as it is.
pub fn mend_fields(folder: &Folder, plan: &Plan) -> Result<()> {
    // The precision and the case stay those of the file.
    let description = Description {
        grid: plan.grid(),
        units: plan.units,
        quantities: plan.physics.quantities.fields.clone(),
        double: false,
        case: String::new(),
    };
    FieldsWriter::mend(&folder.file("fields.h5"), description)
}

impl Recorder {
    /// Takes over `folder`, and drops whatever lies there beyond the entries that are `kept`.
    pub fn new(folder: Folder, course: &Run, kept: Kept) -> Result<Recorder> {
        let (plan, outputs) = (&course.plan, &course.plan.outputs);
        let manifest = ownership::take_over(&folder, plan)?;
        let series = SeriesFile::create(&folder.file("series.csv"), &course.series)?;
        for picture in outputs.pictures.iter().filter(|_| course.step > 0) {
            folder.remove_frames(&picture.name, kept.frames(&picture.name))?;
        }
        let planned = planned_snapshots(plan, course.step, &kept);
        let open = || {
            FieldsWriter::open(&folder.file("fields.h5"), description(course, &manifest.case), planned, kept.snapshots)
        };
        Ok(Recorder {
            fields: outputs.fields.then(|| Worker::new(open()?)).transpose()?,
            studio: Studio::new(plan.scene(), &folder, kept.ranges.clone())?,
            saved: (course.step > 0).then_some(course.step),
            saved_at: Instant::now(),
            case: manifest.case,
            series,
            folder,
            kept,
        })
    }

    pub fn next_stop(&self, course: &Run) -> u64 {
        let outputs = &course.plan.outputs;
        let files =
            [outputs.fields_every.filter(|_| outputs.fields), outputs.checkpoint_every.filter(|_| outputs.checkpoint)];
        let schedules = files.into_iter().chain(outputs.pictures.iter().map(|picture| picture.every)).flatten();
        schedules.map(|every| every.next_after(course.step)).fold(u64::MAX, u64::min)
    }

    /// Writes the present step's entries. No output gets two of one step.
    fn write_entries(&mut self, course: &mut Run, occasion: Occasion) -> Result<()> {
        self.write_snapshot(course, occasion)?;
        self.write_frames(course, occasion)
    }

    fn write_snapshot(&mut self, course: &mut Run, occasion: Occasion) -> Result<()> {
        let Some(fields) = &mut self.fields else { return Ok(()) };
        let (step, grid) = (course.step, course.plan.grid());
        let is_due = occasion.calls_for(course.plan.outputs.fields_every, step);
        if !is_due || self.kept.last_snapshot == Some(step) || !course.is_healthy()? {
            return Ok(());
        }
        for rows in transfer_bands(grid.nx, 0..grid.ny) {
            let first_row = rows.start;
            let band = course.solver.fields(rows)?;
            fields.send(move |writer| writer.write_band(first_row, &band))?;
        }
        fields.send(move |writer| writer.commit(step))?;
        if occasion == Occasion::Scheduled {
            self.kept.snapshots += 1;
            self.kept.last_snapshot = Some(step);
        }
        Ok(())
    }

    fn write_frames(&mut self, course: &mut Run, occasion: Occasion) -> Result<()> {
        let (step, time, grid) = (course.step, course.time(), course.plan.grid());
        for picture in &course.plan.outputs.pictures {
            let is_due = occasion.calls_for(picture.every, step) && !self.kept.has_frame(&picture.name, step);
            if !is_due || course.divergence.is_some() {
                continue;
            }
            let index = self.kept.frames(&picture.name);
            let preview =
                course.solver.preview(&course.plan.physics.quantities.fields, grid, picture.style.block_side(grid))?;
            self.studio.draw(picture, index, time, preview)?;
            if occasion == Occasion::Scheduled {
                self.kept.frames.insert(picture.name.clone(), index + 1);
                self.kept.last_frames.insert(picture.name.clone(), step);
            }
        }
        Ok(())
    }

    /// For a restored course, whose own step a changed interval may have put on a schedule.
    pub fn catch_up(&mut self, course: &mut Run) -> Result<()> {
        self.write_entries(course, Occasion::Scheduled)
    }

    pub fn arrive(&mut self, course: &mut Run) -> Result<()> {
        self.write_entries(course, Occasion::Scheduled)?;
        self.series.follow(&course.series)?;
        let is_due = course
            .plan
            .outputs
            .checkpoint_every
            .map_or(self.saved_at.elapsed() >= CHECKPOINT_EVERY, |every| every.includes(course.step));
        if is_due && course.step > 0 && course.step < course.plan.steps { self.save(course) } else { Ok(()) }
    }

    /// Everything that a checkpoint counts on reaches the disk before it does.
    fn save(&mut self, course: &mut Run) -> Result<()> {
        if !course.plan.outputs.checkpoint || !course.is_healthy()? {
            return Ok(());
        }
        self.series.sync(&course.series)?;
        self.fields.as_mut().map_or(Ok(()), |fields| fields.call(FieldsWriter::sync))?;
        self.kept.ranges = self.studio.flush()?;
        resume::save(&self.folder, course, &self.kept, &self.case)?;
        (self.saved, self.saved_at) = (Some(course.step), Instant::now());
        Ok(())
    }

    /// The summary is written last, so a folder that has one is complete.
    pub fn conclude(&mut self, course: &mut Run, status: Status) -> Result<Summary> {
        self.save(course)?;
        self.series.catch_up(&course.series)?;
        if status != Status::Diverged {
            self.write_entries(course, Occasion::Final)?;
            tables::write_lines(&self.folder, course)?;
            tables::write_surfaces(&self.folder, course)?;
            tables::write_mean(&self.folder, description(course, &self.case), course)?;
        }
        let mut summary = course.summary(status);
        if let Some(fields) = &mut self.fields
            && let Some(warning) = fields.call(FieldsWriter::finish)?
        {
            summary.warn(warning);
        }
        self.studio.flush()?;
        showpieces::make_all(&self.folder, &course.plan, &mut summary, &course.series, &self.case);
        self.folder.write_json("summary.json", &summary)?;
        Ok(summary)
    }

    /// The step of the last good checkpoint.
    pub fn saved(&self) -> Option<u64> {
        self.saved
    }
}

/// Tells the user what a failure has left them. `saved` is the step of the last good checkpoint.
pub fn explain(error: Error, folder: &Folder, saved: Option<u64>) -> Error {
    error.with_place(match saved {
        Some(step) => format!(
            "The last good checkpoint is {}, at step {step}: continue from it with --resume",
            folder.file("checkpoint.h5").display()
        ),
        None => "There is no checkpoint yet, so the run must start again".to_owned(),
    })
}

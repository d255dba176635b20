//! Writes a course's files as they fall due.

use std::time::{Duration, Instant};

use super::course::Course;
use super::resume::{self, Kept};
use super::studio::{Studio, make_films};
use super::tables;
use crate::case::{Every, Plan};
use crate::error::{Error, Result};
use crate::output::report::Report;
use crate::output::{Description, FieldsWriter, Folder, Series, SeriesFile, Status, Summary, Worker};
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

fn description(course: &Course, case: &str) -> Description {
    let double = course.solver.execution().precision == Precision::F64;
    Description { grid: course.plan.grid(), units: course.plan.units, double, case: case.to_owned() }
}

pub fn write_report(
    folder: &Folder,
    plan: &Plan,
    summary: &Summary,
    series: &Series,
    pictures: &[String],
    case: &str,
) -> Result<()> {
    let probes: Vec<String> = plan.outputs.probes.iter().map(|(name, _)| name.clone()).collect();
    Report { summary, series, bodies: &plan.boundaries.bodies, probes: &probes, pictures, case }.write(folder)
}

impl Recorder {
    /// Takes over `folder`, and drops whatever lies there beyond the entries that are `kept`.
    pub fn new(folder: Folder, course: &Course, kept: Kept) -> Result<Recorder> {
        let (plan, outputs) = (&course.plan, &course.plan.outputs);
        let mut manifest = folder.manifest().unwrap_or_default();
        (manifest.case, manifest.physics) = (plan.resolved().to_string(), plan.physics());
        manifest.pictures.extend(outputs.pictures.iter().map(|picture| picture.name.clone()));
        manifest.lines.extend(outputs.lines.iter().map(|line| line.name.clone()));
        manifest.surfaces.extend(plan.boundaries.bodies.iter().filter(|_| outputs.surface).cloned());
        folder.write_manifest(&manifest)?;
        folder.remove_conclusions(&manifest)?;
        let series = SeriesFile::create(&folder.file("series.csv"), &course.series)?;
        for picture in outputs.pictures.iter().filter(|_| course.step > 0) {
            folder.remove_frames(&picture.name, kept.frames(&picture.name))?;
        }
        let already = outputs.fields_every.filter(|_| course.step > 0).map_or(0, |every| every.count_to(course.step));
        let to_come = Every::entries(outputs.fields_every, plan.steps) - already;
        let planned = kept.snapshots
            + if plan.steady.is_some() || to_come > MAX_PLANNED { to_come.min(FIRST_ROOM) } else { to_come };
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

    pub fn next_stop(&self, course: &Course) -> u64 {
        let outputs = &course.plan.outputs;
        let files =
            [outputs.fields_every.filter(|_| outputs.fields), outputs.checkpoint_every.filter(|_| outputs.checkpoint)];
        let schedules = files.into_iter().chain(outputs.pictures.iter().map(|picture| picture.every)).flatten();
        schedules.map(|every| every.next_after(course.step)).fold(u64::MAX, u64::min)
    }

    /// Writes the entries of the present step that are on their schedules, or else those that are not.
    fn write_entries(&mut self, course: &mut Course, on_schedule: bool) -> Result<()> {
        let (step, time, grid) = (course.step, course.time(), course.plan.grid());
        let is_due = |every: Option<Every>| every.is_some_and(|every| every.includes(step)) == on_schedule;
        if let Some(fields) = self.fields.as_mut().filter(|_| is_due(course.plan.outputs.fields_every))
            && course.is_healthy()?
        {
            for rows in transfer_bands(grid.nx, 0..grid.ny) {
                let (first_row, band) = (rows.start, course.solver.fields(rows)?);
                fields.send(move |writer| writer.write_band(first_row, &band))?;
            }
            fields.send(move |writer| writer.commit(step))?;
            self.kept.snapshots += u64::from(on_schedule);
        }
        for picture in
            course.plan.outputs.pictures.iter().filter(|picture| is_due(picture.every) && course.divergence.is_none())
        {
            let index = self.kept.frames.entry(picture.name.clone()).or_default();
            self.studio.draw(picture, *index, time, course.solver.preview(grid, picture.style.block_side(grid))?)?;
            *index += u64::from(on_schedule);
        }
        Ok(())
    }

    pub fn arrive(&mut self, course: &mut Course) -> Result<()> {
        self.write_entries(course, true)?;
        self.series.follow(&course.series)?;
        let is_due = course
            .plan
            .outputs
            .checkpoint_every
            .map_or(self.saved_at.elapsed() >= CHECKPOINT_EVERY, |every| every.includes(course.step));
        if is_due && course.step > 0 && course.step < course.plan.steps { self.save(course) } else { Ok(()) }
    }

    /// Everything that a checkpoint counts on reaches the disk before it does.
    fn save(&mut self, course: &mut Course) -> Result<()> {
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
    pub fn conclude(&mut self, course: &mut Course, status: Status) -> Result<Summary> {
        self.save(course)?;
        self.series.catch_up(&course.series)?;
        if status != Status::Diverged {
            self.write_entries(course, false)?;
            tables::write_lines(&self.folder, course)?;
            tables::write_surfaces(&self.folder, course)?;
            tables::write_mean(&self.folder, description(course, &self.case), course)?;
        }
        if let Some(fields) = &mut self.fields {
            fields.call(|writer| {
                writer.compact();
                Ok(())
            })?;
        }
        self.studio.flush()?;
        let (plan, summary) = (&course.plan, course.summary(status));
        make_films(&self.folder, &plan.outputs.pictures)?;
        if plan.outputs.report {
            let pictures: Vec<String> = plan.outputs.pictures.iter().map(|picture| picture.name.clone()).collect();
            write_report(&self.folder, plan, &summary, &course.series, &pictures, &self.case)?;
        }
        self.folder.write_json("summary.json", &summary)?;
        Ok(summary)
    }

    /// Tells the user what a failure has left them.
    pub fn explain(&self, error: Error) -> Error {
        error.with_place(match self.saved {
            Some(step) => format!(
                "The last good checkpoint is {}, at step {step}: continue from it with --resume",
                self.folder.file("checkpoint.h5").display()
            ),
            None => "There is no checkpoint yet, so the run must start again".to_owned(),
        })
    }
}

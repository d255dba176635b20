//! One run, from its plan to its folder of results.

mod checks;
mod course;
mod engine;
mod levelled;
mod mean;
mod recorder;
mod redraw;
mod results;
mod resume;
mod steady;
mod studio;
mod tables;

use std::path::Path;
use std::time::{Duration, Instant};

pub use course::Course;
pub use engine::Engine;
pub use redraw::redraw;
pub use studio::check_films;

use crate::case::Plan;
use crate::error::{Error, Result};
use crate::output::{Folder, Status, Summary};
use crate::text::bytes;
use crate::warning::{Code, Warning};
use recorder::Recorder;
use resume::{Kept, Saved};

/// About how often the observer is asked whether to stop.
const SLICE: Duration = Duration::from_millis(50);

/// Hears how a run is going. The unit type hears nothing.
pub trait Observer: Sync {
    fn started(&self, _course: &Course) {}

    fn progressed(&self, _course: &Course) {}

    /// A study starts on something new, or has something to tell.
    fn note(&self, _text: &str) {}

    fn should_stop(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// What to do with a run that the folder already holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Refuse,
    Replace,
    Resume,
}

/// Builds a plan's course, at its start or ready to be restored.
pub type Builder<'a> = &'a dyn Fn(Plan, bool) -> Result<Course>;

/// Steps until the course ends or the observer stops it.
fn drive(course: &mut Course, mut recorder: Option<&mut Recorder>, observer: &dyn Observer) -> Result<Status> {
    observer.started(course);
    let (start, earlier) = (Instant::now(), course.stepping_seconds);
    // A multiple of the depth, so that where a slice ends changes no pass.
    let depth = course.solver.execution().steps_per_pass as u64;
    let (mut slice, mut is_new) = (depth, course.step == 0);
    loop {
        if is_new {
            course.arrive()?;
            course.stepping_seconds = earlier + start.elapsed().as_secs_f64();
            recorder.as_mut().map_or(Ok(()), |recorder| recorder.arrive(course))?;
        }
        observer.progressed(course);
        if course.ending().is_some() || observer.should_stop() {
            break;
        }
        let stop = course.next_stop().min(recorder.as_ref().map_or(u64::MAX, |recorder| recorder.next_stop(course)));
        let (began, is_whole) = (Instant::now(), course.step + slice <= stop);
        course.advance_to(stop.min(course.step + slice))?;
        slice = match began.elapsed() {
            taken if taken > 2 * SLICE => (slice / 2).next_multiple_of(depth).max(depth),
            taken if taken < SLICE && is_whole => 2 * slice,
            _ => slice,
        };
        is_new = true;
    }
    let status = course.conclude()?;
    course.stepping_seconds = earlier + start.elapsed().as_secs_f64();
    course.measure_lines()?;
    Ok(status)
}

/// Runs courses in step with each other, each into its own folder, which it takes over.
pub fn run_together(courses: Vec<Course>, folders: &[Folder], observer: &dyn Observer) -> Result<()> {
    let start = Instant::now();
    let begin = |(course, folder): (Course, &Folder)| {
        folder.clear()?;
        Ok((Recorder::new(folder.clone(), &course, Kept::default())?, course))
    };
    let mut live: Vec<(Recorder, Course)> = courses.into_iter().zip(folders).map(begin).collect::<Result<_>>()?;
    let (stepping, setup_seconds, count) = (Instant::now(), start.elapsed().as_secs_f64(), live.len() as f64);
    loop {
        live.iter_mut().try_for_each(|(recorder, course)| course.arrive().and_then(|()| recorder.arrive(course)))?;
        let ended: Vec<_> = live.extract_if(.., |(_, course)| course.ending().is_some()).collect();
        let mut seconds = None;
        for (mut recorder, mut course) in ended {
            let status = course.conclude()?;
            // Each has had its share of the time.
            course.stepping_seconds = *seconds.get_or_insert_with(|| stepping.elapsed().as_secs_f64()) / count;
            course.setup_seconds += setup_seconds / count;
            course.measure_lines()?;
            recorder.conclude(&mut course, status)?;
        }
        let stop = live.iter().map(|(recorder, course)| course.next_stop().min(recorder.next_stop(course))).min();
        let Some(stop) = stop.filter(|_| !observer.should_stop()) else { return Ok(()) };
        live.iter_mut().try_for_each(|(_, course)| course.advance_to(stop))?;
    }
}

/// Runs a plan without writing anything.
pub fn compute(plan: Plan, observer: &dyn Observer) -> Result<(Course, Summary)> {
    let mut course = Course::new(plan, true)?;
    let status = drive(&mut course, None, observer)?;
    let summary = course.summary(status);
    Ok((course, summary))
}

fn refuse_existing(folder: &Folder) -> Result<()> {
    if !folder.holds_a_run() {
        return Ok(());
    }
    Err(Error::input(format!("{} already holds a run", folder.path.display()))
        .help("use --force to replace it, --resume to continue it, or -o for another folder"))
}

pub fn read_summary(folder: &Folder) -> Option<Summary> {
    serde_json::from_str(&crate::input::decode(&std::fs::read(folder.file("summary.json")).ok()?)).ok()
}

/// Where `--resume` takes a run up.
enum Start {
    Afresh,
    From(Box<Saved>),
    Complete(Box<Summary>),
}

fn find_start(folder: &Folder, plan: &Plan, observer: &dyn Observer) -> Result<Start> {
    let (saved, summary) = (Saved::find(folder, plan)?, read_summary(folder));
    let manifest = folder.manifest().filter(|_| saved.is_none());
    manifest.as_ref().map_or(Ok(()), |manifest| resume::require_same_physics(&manifest.physics, plan, folder))?;
    // A run at its end whose outputs have changed takes no step, but writes them again.
    let outputs = |case: &toml::Table| ["output", "line", "run"].map(|key| case.get(key).cloned());
    let earlier = folder.manifest().and_then(|manifest| manifest.case.parse().ok());
    let has_changed = saved.is_some() && earlier.is_some_and(|earlier| outputs(&earlier) != outputs(&plan.resolved()));
    let is_done = |summary: &Summary| match summary.status {
        _ if has_changed => false,
        Status::Finished => summary.steps == plan.steps && plan.steady.is_none(),
        Status::Steady => plan.steady.is_some() && saved.as_ref().is_none_or(|saved| saved.is_complete(plan)),
        _ => false,
    };
    match (summary.clone().filter(is_done), saved) {
        (Some(summary), _) => Ok(Start::Complete(summary.into())),
        // A run that was stopped while it was being set up has taken no step to keep.
        (None, Some(saved)) if saved.step() == 0 => Ok(Start::Afresh),
        (None, Some(saved)) => Ok(Start::From(saved.into())),
        // Only a run that was killed before its first checkpoint has nothing to lose by starting again.
        (None, None) if summary.is_some() || (manifest.is_none() && folder.holds_a_run()) => {
            Err(Error::input(format!("the run in {} has no checkpoint.h5 to resume from", folder.path.display()))
                .help("start it again with --force"))
        }
        (None, None) => {
            observer.note("there is no checkpoint yet, so the run starts from step 0");
            Ok(Start::Afresh)
        }
    }
}

/// Runs a plan into the folder at `path`. Bad input is found before anything there changes.
pub fn run(
    mut plan: Plan,
    path: &Path,
    existing: Existing,
    build: Builder,
    observer: &dyn Observer,
) -> Result<Summary> {
    check_films(&plan.outputs.pictures)?;
    let unclaimed = Folder::at(path);
    let claimed = unclaimed.holds_a_run().then(|| Folder::claim(path)).transpose()?;
    let start = match existing {
        Existing::Refuse => refuse_existing(&unclaimed).map(|()| Start::Afresh)?,
        Existing::Replace => Start::Afresh,
        Existing::Resume => find_start(&unclaimed, &plan, observer)?,
    };
    let needed = plan.size(crate::solver::Backend::Cpu).disk;
    if let Some(free) = unclaimed.free_bytes().filter(|free| (*free as f64) < needed) {
        let finding = format!(
            "the output needs about {}, but the disk has {} free and may fill",
            bytes(needed),
            bytes(free as f64)
        );
        let fix = "write fewer snapshots and frames, or use -o for another disk";
        plan.warnings.push(Warning::new(Code::Machine, finding, fix).measured(needed));
    }
    let (mut course, kept) = match start {
        Start::Complete(summary) => return Ok(*summary),
        Start::Afresh => (build(plan, true)?, None),
        Start::From(saved) => {
            let mut course = build(plan, false)?;
            let kept = saved.restore(&unclaimed, &mut course)?;
            (course, Some(kept))
        }
    };
    let folder = match claimed {
        Some(folder) => folder,
        // Another run may have come and gone while this one was being set up.
        None => Folder::claim(path).and_then(|folder| {
            if existing == Existing::Replace { Ok(folder) } else { refuse_existing(&folder).map(|()| folder) }
        })?,
    };
    if kept.is_none() && folder.holds_a_run() {
        folder.clear()?;
    }
    let mut recorder = Recorder::new(folder, &course, kept.unwrap_or_else(Kept::default))?;
    let outcome =
        drive(&mut course, Some(&mut recorder), observer).and_then(|status| recorder.conclude(&mut course, status));
    outcome.map_err(|error| recorder.explain(error))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;
    use crate::output::StoredFields;

    struct StopAtOnce;

    impl Observer for StopAtOnce {
        fn should_stop(&self) -> bool {
            true
        }
    }

    #[test]
    fn a_run_stopped_before_its_first_step_resumes_without_a_repeat() {
        let folder = tempfile::tempdir().unwrap();
        let plan = Case::from_toml("small", include_str!("../../tests/data/small.toml")).unwrap().plan().unwrap();
        for observer in [&StopAtOnce as &dyn Observer, &()] {
            run(plan.clone(), folder.path(), Existing::Resume, &Course::new, observer).unwrap();
        }
        assert_eq!(StoredFields::open(folder.path()).unwrap().steps, [0, 100, 200, 300, 301]);
    }
}

//! One run, from its plan to its folder of results.

mod checks;
mod course;
mod engine;
mod history;
mod levelled;
mod mean;
mod ownership;
mod recorder;
mod redraw;
mod results;
mod resume;
mod showpieces;
mod steady;
mod studio;
mod tables;

use std::path::Path;
use std::time::{Duration, Instant};

pub use course::{Run, StartState};
pub use engine::Engine;
pub use redraw::redraw;
pub use showpieces::{check_films, lacks_showpiece};

use crate::case::{Case, Plan};
use crate::error::{Error, Result};
use crate::output::Folder;
use crate::results::{Status, Summary};
use crate::text::bytes;
use crate::warning::{Code, Warning};
use history::Kept;
use recorder::{Recorder, explain, mend_fields};
use resume::Saved;

/// About how often the observer is asked whether to stop.
const SLICE: Duration = Duration::from_millis(50);

/// Hears how a run is going. The unit type hears nothing.
pub trait Observer: Sync {
    fn started(&self, _course: &Run) {}

    fn progressed(&self, _course: &Run) {}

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

impl Existing {
    /// The plan for a run of `case` into `folder`.
    pub fn plan(self, case: &Case, folder: &Folder) -> Result<Plan> {
        if self == Existing::Resume { resume::continued(case, folder)?.plan() } else { case.plan() }
    }
}

/// Builds a plan's course, at its start or ready to be restored.
pub type Builder<'a> = &'a dyn Fn(Plan, StartState) -> Result<Run>;

/// Steps until the course ends or the observer stops it.
fn drive(course: &mut Run, mut recorder: Option<&mut Recorder>, observer: &dyn Observer) -> Result<Status> {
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
pub fn run_together(courses: Vec<Run>, folders: &[Folder], observer: &dyn Observer) -> Result<()> {
    let start = Instant::now();
    let begin = |(course, folder): (Run, &Folder)| {
        ownership::require_free(folder, &course.plan)?;
        ownership::clear(folder)?;
        Ok((Recorder::new(folder.clone(), &course, Kept::default())?, course))
    };
    let mut live: Vec<(Recorder, Run)> = courses.into_iter().zip(folders).map(begin).collect::<Result<_>>()?;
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
pub fn compute(plan: Plan, observer: &dyn Observer) -> Result<(Run, Summary)> {
    let mut course = Run::new(plan, StartState::Initial)?;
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

/// Whether the run that `summary` ended is all that `plan` asks for.
fn is_complete(folder: &Folder, plan: &Plan, summary: &Summary, saved: Option<&Saved>) -> bool {
    // A run at its end whose outputs have changed, or failed, takes no step, but writes them again.
    let outputs = |case: &toml::Table| ["output", "line", "run"].map(|key| case.get(key).cloned());
    let earlier = folder.manifest().and_then(|manifest| manifest.case.parse().ok());
    let has_changed = earlier.is_some_and(|earlier| outputs(&earlier) != outputs(&plan.resolved()));
    if saved.is_some() && (has_changed || lacks_showpiece(&summary.warning_details)) {
        return false;
    }
    match summary.status {
        Status::Finished => summary.steps == plan.steps && plan.steady.is_none(),
        Status::Steady => plan.steady.is_some() && saved.is_none_or(|saved| saved.is_complete(plan)),
        _ => false,
    }
}

fn find_start(folder: &Folder, plan: &Plan, observer: &dyn Observer) -> Result<Start> {
    let saved = Saved::find(folder, plan)?;
    let manifest = folder.manifest();
    if let (None, Some(manifest)) = (&saved, &manifest) {
        let is_from_first_release = manifest.files.is_none();
        let before = plan.full_identity_of(&manifest.physics, &manifest.case, is_from_first_release);
        resume::require_same_physics(&before, plan, folder)?;
    }
    if let Some(summary) = read_summary(folder).filter(|summary| is_complete(folder, plan, summary, saved.as_ref())) {
        return Ok(Start::Complete(summary.into()));
    }
    // A summary that cannot be read still says that the run has ended.
    let has_results = if manifest.is_some() { folder.file("summary.json").exists() } else { folder.holds_a_run() };
    match saved {
        // A run that was stopped while it was being set up has taken no step to keep.
        Some(saved) if saved.step() == 0 => Ok(Start::Afresh),
        Some(saved) => Ok(Start::From(saved.into())),
        // Only a run that was killed before its first checkpoint has nothing to lose by starting again.
        None if has_results => {
            Err(Error::input(format!("the run in {} has no checkpoint.h5 to resume from", folder.path.display()))
                .help("start it again with --force"))
        }
        None => {
            observer.note("there is no checkpoint yet, so the run starts from step 0");
            Ok(Start::Afresh)
        }
    }
}

fn warn_of_a_small_disk(plan: &mut Plan, folder: &Folder) {
    let needed = plan.size(crate::solver::Backend::Cpu).disk;
    let Some(free) = folder.free_bytes().map(|free| free as f64).filter(|free| *free < needed) else { return };
    let finding =
        format!("the output needs about {}, but the disk has {} free and may fill", bytes(needed), bytes(free));
    let fix = "write fewer snapshots and frames, or use -o for another disk";
    plan.warnings.push(Warning::new(Code::Machine, finding, fix).measured(needed));
}

/// Takes `course` to its end. With entries that are `kept`, it goes on from a checkpoint in `folder`.
fn record(folder: &Folder, mut course: Run, kept: Option<Kept>, observer: &dyn Observer) -> Result<Summary> {
    let resumed_at = kept.as_ref().map(|_| course.step);
    let mut recorder = Recorder::new(folder.clone(), &course, kept.unwrap_or_default())
        .map_err(|error| explain(error, folder, resumed_at))?;
    let mut go_on = || {
        if resumed_at.is_some() {
            recorder.catch_up(&mut course)?;
        }
        let status = drive(&mut course, Some(&mut recorder), observer)?;
        recorder.conclude(&mut course, status)
    };
    go_on().map_err(|error| explain(error, folder, recorder.saved()))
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
    ownership::require_free(&unclaimed, &plan)?;
    let start = match existing {
        Existing::Refuse => refuse_existing(&unclaimed).map(|()| Start::Afresh)?,
        Existing::Replace => Start::Afresh,
        Existing::Resume => find_start(&unclaimed, &plan, observer)?,
    };
    warn_of_a_small_disk(&mut plan, &unclaimed);
    let (course, kept) = match start {
        Start::Complete(summary) => return mend_fields(&unclaimed, &plan).map(|()| *summary),
        Start::Afresh => (build(plan, StartState::Initial)?, None),
        Start::From(saved) => {
            let mut course = build(plan, StartState::Restored)?;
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
    if kept.is_none() {
        ownership::clear(&folder)?;
    }
    record(&folder, course, kept, observer)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stored_fields::StoredFields;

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
            run(plan.clone(), folder.path(), Existing::Resume, &Run::new, observer).unwrap();
        }
        assert_eq!(StoredFields::open(folder.path()).unwrap().steps, [0, 100, 200, 300, 301]);
    }
}

//! Runs a plan into a folder.

use std::path::Path;

use super::drive::drive;
use super::flow_run::{Run, StartState};
use super::kept::Kept;
use super::observer::Observer;
use super::ownership;
use super::presentation::check_films;
use super::recorder::{Recorder, repair_fields};
use super::start::{Existing, StartingPoint, refuse_existing};
use crate::case::Plan;
use crate::error::{Error, Result};
use crate::output::Folder;
use crate::results::Summary;
use crate::solver::Backend;
use crate::text::bytes;
use crate::warning::{Code, Warning};

/// Builds a plan's run, at its start or ready to be restored: in this process, or over many.
pub type Builder<'a> = &'a dyn Fn(Plan, StartState) -> Result<Run>;

/// Runs a plan into the folder at `path`. Bad input is found before anything there changes.
pub fn run(
    mut plan: Plan,
    path: &Path,
    existing: Existing,
    build: Builder,
    observer: &dyn Observer,
) -> Result<Summary> {
    check_films(&plan.outputs.pictures)?;
    // A run that is there must not change while it is looked at. A new folder is not made until the solver is built.
    let unclaimed = Folder::at(path);
    let claimed = if unclaimed.holds_a_run() { Some(Folder::claim(path)?) } else { None };
    ownership::require_free(&unclaimed, &plan)?;
    let starting_point = existing.starting_point(&unclaimed, &plan, observer)?;
    plan.warnings.extend(small_disk_warning(&plan, &unclaimed));
    let claim = || claimed.map_or_else(|| claim_late(path, existing), Ok);
    match starting_point {
        StartingPoint::Complete(summary) => {
            repair_fields(&unclaimed, &plan)?;
            Ok(*summary)
        }
        StartingPoint::StepZero => {
            let run = build(plan, StartState::Initial)?;
            let folder = claim()?;
            ownership::clear(&folder)?;
            record(&folder, run, None, observer)
        }
        StartingPoint::Checkpoint(saved) => {
            let mut run = build(plan, StartState::Restored)?;
            let kept = saved.restore(&unclaimed, &mut run)?;
            record(&claim()?, run, Some(kept), observer)
        }
    }
}

/// Claims a folder that held no run at first. Another may have come and gone while this one was being set up.
fn claim_late(path: &Path, existing: Existing) -> Result<Folder> {
    let folder = Folder::claim(path)?;
    if existing != Existing::Replace {
        refuse_existing(&folder)?;
    }
    Ok(folder)
}

fn small_disk_warning(plan: &Plan, folder: &Folder) -> Option<Warning> {
    let needed = plan.size(Backend::Cpu).disk;
    let free = folder.free_bytes()? as f64;
    if free >= needed {
        return None;
    }
    let finding =
        format!("the output needs about {}, but the disk has {} free and may fill", bytes(needed), bytes(free));
    let fix = "write fewer snapshots and frames, or use -o for another disk";
    Some(Warning::new(Code::Machine, finding, fix).measured(needed))
}

/// Takes `run` to its end. With entries that are `kept`, it goes on from a checkpoint in `folder`.
fn record(folder: &Folder, mut run: Run, kept: Option<Kept>, observer: &dyn Observer) -> Result<Summary> {
    let resumed_at = kept.is_some().then_some(run.step);
    let mut recorder = Recorder::new(folder.clone(), &run, kept.unwrap_or_default())
        .map_err(|error| with_way_on(error, folder, resumed_at))?;
    let mut finish = || {
        if resumed_at.is_some() {
            recorder.catch_up(&mut run)?;
        }
        let status = drive(&mut run, Some(&mut recorder), observer)?;
        recorder.conclude(&mut run, status)
    };
    finish().map_err(|error| with_way_on(error, folder, recorder.checkpoint_step()))
}

/// Tells the user what a failure has left them.
fn with_way_on(error: Error, folder: &Folder, checkpoint_step: Option<u64>) -> Error {
    error.with_place(match checkpoint_step {
        Some(step) => format!(
            "The last good checkpoint is {}, at step {step}: continue from it with --resume",
            folder.file("checkpoint.h5").display()
        ),
        None => "There is no checkpoint yet, so the run must start again".to_owned(),
    })
}

//! Where a run starts, given what its folder already holds.

use super::observer::Observer;
use super::presentation::lacks_film_or_report;
use super::resume::{self, Saved};
use super::stored::read_summary;
use crate::case::{Case, Plan, Release};
use crate::error::{Error, Result};
use crate::output::Folder;
use crate::results::{Status, Summary};

/// What to do with a run that the folder already holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    /// Leave it, and fail.
    Refuse,
    /// Start again.
    Replace,
    /// Go on from its checkpoint.
    Resume,
}

pub enum StartingPoint {
    StepZero,
    Checkpoint(Box<Saved>),
    /// The folder has all that is asked for.
    Complete(Box<Summary>),
}

impl Existing {
    /// The plan for a run of `case` into `folder`.
    pub(crate) fn plan(self, case: &Case, folder: &Folder) -> Result<Plan> {
        match self {
            Existing::Resume => resume::continued(case, folder)?.plan(),
            Existing::Refuse | Existing::Replace => case.plan(),
        }
    }

    /// Changes nothing on the disk.
    pub(super) fn starting_point(self, folder: &Folder, plan: &Plan, observer: &dyn Observer) -> Result<StartingPoint> {
        match self {
            Existing::Refuse => {
                refuse_existing(folder)?;
                Ok(StartingPoint::StepZero)
            }
            Existing::Replace => Ok(StartingPoint::StepZero),
            Existing::Resume => where_to_resume(folder, plan, observer),
        }
    }
}

pub fn refuse_existing(folder: &Folder) -> Result<()> {
    if !folder.holds_a_run() {
        return Ok(());
    }
    Err(Error::input(format!("{} already holds a run", folder.path.display()))
        .help("use --force to replace it, --resume to continue it, or -o for another folder"))
}

fn where_to_resume(folder: &Folder, plan: &Plan, observer: &dyn Observer) -> Result<StartingPoint> {
    let saved = Saved::find(folder, plan)?;
    let manifest = folder.manifest();
    if saved.is_none()
        && let Some(manifest) = &manifest
    {
        // The first release did not list its files.
        let release = if manifest.files.is_none() { Release::First } else { Release::Later };
        let before = plan.earlier_full_identity(&manifest.physics, &manifest.case, release);
        resume::require_same_physics(&before, plan, folder)?;
    }
    if let Some(summary) = read_summary(folder)
        && is_complete(folder, plan, &summary, saved.as_ref())
    {
        return Ok(StartingPoint::Complete(summary.into()));
    }
    // A summary that cannot be read still says that the run has ended.
    let has_results = if manifest.is_some() { folder.file("summary.json").exists() } else { folder.holds_a_run() };
    match saved {
        // A run that was stopped while it was being set up has taken no step to keep.
        Some(saved) if saved.step() == 0 => Ok(StartingPoint::StepZero),
        Some(saved) => Ok(StartingPoint::Checkpoint(saved.into())),
        // Only a run that was killed before its first checkpoint has nothing to lose by starting again.
        None if has_results => {
            Err(Error::input(format!("the run in {} has no checkpoint.h5 to resume from", folder.path.display()))
                .help("start it again with --force"))
        }
        None => {
            observer.note("there is no checkpoint yet, so the run starts from step 0");
            Ok(StartingPoint::StepZero)
        }
    }
}

/// Whether the run that `summary` ended is all that `plan` asks for.
fn is_complete(folder: &Folder, plan: &Plan, summary: &Summary, saved: Option<&Saved>) -> bool {
    // A run at its end whose outputs have changed, or failed, takes no step, but writes them again.
    let needs_writing_again = have_outputs_changed(folder, plan) || lacks_film_or_report(&summary.warning_details);
    if saved.is_some() && needs_writing_again {
        return false;
    }
    match summary.status {
        Status::Finished => summary.steps == plan.steps && plan.steady.is_none(),
        Status::Steady => plan.steady.is_some() && saved.is_none_or(|saved| saved.is_complete(plan)),
        _ => false,
    }
}

fn have_outputs_changed(folder: &Folder, plan: &Plan) -> bool {
    let Some(manifest) = folder.manifest() else { return false };
    let has_other_tables = manifest.comparisons != plan.outputs.comparison_checksums();
    has_other_tables || manifest.case.parse().is_ok_and(|earlier| plan.changes_outputs_of(&earlier))
}

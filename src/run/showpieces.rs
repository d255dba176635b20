//! The films and the report. They can be made again from the folder, so a run that fails to make one
//! still writes its summary, with a warning.

use crate::case::{Picture, Plan};
use crate::error::{Error, Result};
use crate::output::{Folder, animate, require_ffmpeg};
use crate::picture::Animation;
use crate::report::Report;
use crate::results::{Series, Summary};
use crate::warning::{Code, Warning};

const MAKE_AGAIN: &str = "the results are whole; remove the cause, then make it with lbm render on the run's folder";

/// Refuses, before anything is computed, a film that could not be made.
pub fn check_films(pictures: &[Picture]) -> Result<()> {
    if pictures.iter().any(|picture| picture.animation == Some(Animation::Mp4)) { require_ffmpeg() } else { Ok(()) }
}

/// Does nothing for a picture that asks for no film.
pub fn make_film(folder: &Folder, picture: &Picture) -> Result<()> {
    let Some(kind) = picture.animation else { return Ok(()) };
    animate(&folder.animation(&picture.name, kind), kind, &folder.frames(&picture.name), &picture.style.palette())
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

/// Makes all that `plan` asks for. Each failure becomes a warning in `summary`.
pub fn make_all(folder: &Folder, plan: &Plan, summary: &mut Summary, series: &Series, case: &str) {
    let warning = |error: Error| Warning { fix: MAKE_AGAIN.to_owned(), ..error.to_warning(Code::Output) };
    for picture in &plan.outputs.pictures {
        if let Err(error) = make_film(folder, picture) {
            summary.warn(warning(error));
        }
    }
    let pictures: Vec<String> = plan.outputs.pictures.iter().map(|picture| picture.name.clone()).collect();
    if plan.outputs.report
        && let Err(error) = write_report(folder, plan, summary, series, &pictures, case)
    {
        summary.warn(warning(error));
    }
}

fn is_failure(warning: &Warning) -> bool {
    warning.code == Code::Output && warning.fix == MAKE_AGAIN
}

/// Whether `warnings` tell of a film or a report that could not be made.
pub fn lacks_showpiece(warnings: &[Warning]) -> bool {
    warnings.iter().any(is_failure)
}

/// For when they have all been made after all.
pub fn forget_failures(summary: &mut Summary) {
    let warnings = std::mem::take(&mut summary.warning_details);
    summary.warnings.clear();
    summary.warning_codes.clear();
    for warning in warnings.into_iter().filter(|warning| !is_failure(warning)) {
        summary.warn(warning);
    }
}

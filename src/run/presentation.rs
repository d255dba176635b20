//! The films, the charts and the report. They can be made again from the folder, so a run that fails to make one
//! still writes its summary, with a warning.

use super::frames::FrameWriter;
use crate::case::{Plan, PlannedPicture};
use crate::error::{Error, Result};
use crate::output::{Folder, GifFilm, animate, require_ffmpeg};
use crate::picture::Animation;
use crate::report::{Report, write_profiles};
use crate::results::{Series, Summary};
use crate::warning::{Code, Warning};

const MAKE_AGAIN: &str = "the results are whole; remove the cause, then make it with lbm render on the run's folder";

/// Refuses, before anything is computed, a film that could not be made.
pub fn check_films(pictures: &[PlannedPicture]) -> Result<()> {
    if pictures.iter().any(|picture| picture.animation == Some(Animation::Mp4)) {
        require_ffmpeg()?;
    }
    Ok(())
}

/// Does nothing for a picture that asks for no film. `frames` has drawn all that it was given.
pub fn make_film(folder: &Folder, picture: &PlannedPicture, frames: &mut FrameWriter) -> Result<()> {
    let Some(kind) = picture.animation else { return Ok(()) };
    // A film shows the frames that are in the folder, and the user may have deleted some.
    let is_current = |gif: &GifFilm| gif.frame_count() == folder.frame_count(&picture.name);
    if let Some(gif) = frames.take_gif(&picture.name).filter(is_current) {
        return gif.publish();
    }
    let path = folder.animation(&picture.name, kind);
    animate(&path, kind, &folder.frames(&picture.name), &picture.style.palette())
}

/// Makes all that `plan` asks for. Each failure becomes a warning in `summary`.
pub fn make_all(
    folder: &Folder,
    plan: &Plan,
    frames: &mut FrameWriter,
    summary: &mut Summary,
    series: &Series,
    case: &str,
) {
    let warning = |error: Error| Warning { fix: MAKE_AGAIN.to_owned(), ..error.to_warning(Code::Output) };
    for picture in &plan.outputs.pictures {
        if let Err(error) = make_film(folder, picture, frames) {
            summary.warn(warning(error));
        }
    }
    let profiles = write_profiles(folder, plan, summary).unwrap_or_else(|error| {
        summary.warn(warning(error));
        Vec::new()
    });
    let pictures: Vec<String> = plan.outputs.pictures.iter().map(|picture| picture.name.clone()).collect();
    if plan.outputs.report
        && let Err(error) = (Report {
            summary,
            series,
            pictures: &pictures,
            jpegs: frames.take_jpegs(),
            profiles,
            case,
            units: &plan.outputs.unit_labels,
        })
        .write(folder)
    {
        summary.warn(warning(error));
    }
}

fn is_failure(warning: &Warning) -> bool {
    warning.code == Code::Output && warning.fix == MAKE_AGAIN
}

/// Whether `warnings` tell of a film or a report that could not be made.
pub fn lacks_film_or_report(warnings: &[Warning]) -> bool {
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

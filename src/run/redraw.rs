//! Draws a run's frames, films and report again from what it stored.

use std::path::Path;

use super::recorder::write_report;
use super::studio::{Studio, check_films, make_films};
use super::{Observer, read_summary};
use crate::case::{Case, Every, Picture, Plan};
use crate::error::{Error, Result};
use crate::output::{Folder, Series, StoredFields};

/// Keys of `[[output.image]]` with their TOML values. They replace those of the case.
pub type Redraw = Vec<(&'static str, String)>;

/// The plan of the stored case, and whether it still has its bodies' shapes.
fn stored_plan(name: &str, text: &str, changes: &Redraw) -> Result<(Plan, bool)> {
    let mut case = Case::from_toml(name, text)?;
    case.remove("initial", "from");
    if let Some((_, field)) = changes.iter().find(|(key, _)| *key == "field") {
        case.keep_picture_of(field)?;
    }
    if !changes.is_empty() {
        case.change_pictures(changes)?;
    }
    // The files that the shapes came from may be gone.
    case.plan().map(|plan| (plan, true)).or_else(|error| Ok((case.without_shapes().plan().map_err(|_| error)?, false)))
}

/// The snapshots that a picture is drawn from.
fn snapshots(picture: &Picture, steps: &[u64], all: bool) -> Vec<usize> {
    let is_wanted = |index: &usize| {
        all || index + 1 == steps.len() || picture.every.is_some_and(|every| every.includes(steps[*index]))
    };
    (0..steps.len()).filter(is_wanted).collect()
}

/// Gives the name and the number of frames of each picture.
pub fn redraw(path: &Path, changes: &Redraw, observer: &dyn Observer) -> Result<Vec<(String, u64)>> {
    if !Folder::at(path).holds_a_run() {
        return Err(Error::input(format!("{} holds no run", path.display()))
            .help("give the folder that lbm run wrote, such as out/cylinder"));
    }
    let folder = Folder::claim(path)?;
    let (summary, mut manifest) = (read_summary(&folder), folder.manifest().unwrap_or_default());
    let needs_fields = folder.file("fields.h5").exists() || manifest.case.is_empty() || !changes.is_empty();
    let stored = needs_fields.then(|| StoredFields::open(path)).transpose()?;
    let text = stored.as_ref().map_or(&manifest.case, |stored| &stored.case).clone();
    let folder_name = path.file_name().map_or("run".into(), |name| name.to_string_lossy());
    let (plan, has_shapes) =
        stored_plan(summary.as_ref().map_or(&folder_name, |summary| &summary.name), &text, changes)?;
    if stored.as_ref().is_some_and(|stored| stored.grid.cells() != plan.grid().cells()) {
        return Err(Error::input("the arrays in fields.h5 are not on the grid of its case")
            .help("put back the file that the run wrote"));
    }
    let mut pictures = plan.outputs.pictures.clone();
    check_films(&pictures)?;
    let mut series = Series::new(&plan.boundaries.bodies, plan.outputs.probes.iter().map(|(name, _)| name));
    summary
        .as_ref()
        .filter(|_| folder.file("series.csv").exists())
        .map_or(Ok(()), |_| series.read(&folder.file("series.csv"), usize::MAX))?;

    let mut scene = plan.scene();
    scene.boundaries.take_if(|_| !has_shapes);
    let mut studio = Studio::new(scene, &folder, Default::default())?;
    for picture in &mut pictures {
        let Some(stored) = &stored else { break };
        let indices = snapshots(picture, &stored.steps, changes.iter().any(|(key, _)| *key == "field"));
        // Frames of steps that have no snapshot could never be drawn again.
        if folder.frame_count(&picture.name) > indices.len() as u64 {
            if changes.iter().all(|(key, _)| *key == "animation") {
                observer.note(&format!(
                    "the frames of `{}` are kept, as there are more of them than snapshots",
                    picture.name
                ));
                continue;
            }
            picture.name.push_str("_redrawn");
            observer.note(&format!(
                "the run's own frames outnumber its snapshots and are kept; these are called `{}`",
                picture.name
            ));
        }
        picture.every = picture.every.or((indices.len() > 1).then(|| Every::steps(1.0)));
        manifest.pictures.insert(picture.name.clone());
        folder.write_manifest(&manifest)?;
        folder.remove_frames(&picture.name, indices.len() as u64)?;
        for (frame, index) in (0..).zip(indices) {
            let fields = stored.preview(index, picture.style.block_side(plan.grid()))?;
            studio.draw(picture, frame, stored.times[index], Box::new(|| Ok(fields)))?;
        }
    }
    studio.flush()?;
    make_films(&folder, &pictures)?;
    let drawn = pictures.iter().map(|picture| picture.name.clone());
    let others = manifest.pictures.iter().filter(|name| pictures.iter().all(|picture| picture.name != **name)).cloned();
    match &summary {
        Some(summary) => {
            write_report(&folder, &plan, summary, &series, &drawn.clone().chain(others).collect::<Vec<_>>(), &text)?
        }
        None => observer.note("the run has no summary.json, so there is no report: finish it with lbm run --resume"),
    }
    Ok(drawn.map(|name| (name.clone(), folder.frame_count(&name))).collect())
}

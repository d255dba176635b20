//! Draws a run's frames, films and report again from what it stored.

use std::path::Path;

use super::recorder::mend_fields;
use super::showpieces::{check_films, forget_failures, lacks_showpiece, make_film, write_report};
use super::studio::Studio;
use super::{Observer, ownership, read_summary};
use crate::case::{Case, Every, Picture, Plan};
use crate::error::{Error, Result};
use crate::output::{Folder, Manifest};
use crate::results::Series;
use crate::stored_fields::StoredFields;

/// Keys of `[[output.image]]` with their TOML values. They replace those of the case.
pub type Redraw = Vec<(&'static str, String)>;

pub struct StoredPlan {
    pub plan: Plan,
    /// Otherwise its bodies have only their names.
    pub has_shapes: bool,
}

/// The plan of the resolved case `text`, as far as it says what the run wrote.
pub fn stored_plan(name: &str, text: &str, changes: &Redraw) -> Result<StoredPlan> {
    let mut case = Case::from_toml(name, text)?;
    case.remove("initial", "from");
    if let Some((_, field)) = changes.iter().find(|(key, _)| *key == "field") {
        case.keep_picture_of(field)?;
    }
    if !changes.is_empty() {
        case.change_pictures(changes)?;
    }
    match case.plan() {
        Ok(plan) => Ok(StoredPlan { plan, has_shapes: true }),
        // The files that the shapes came from may be gone.
        Err(error) => Ok(StoredPlan { plan: case.without_shapes().plan().map_err(|_| error)?, has_shapes: false }),
    }
}

/// The snapshots that a picture is drawn from.
fn snapshots(picture: &Picture, steps: &[u64], all: bool) -> Vec<usize> {
    let is_wanted = |index: &usize| {
        all || index + 1 == steps.len() || picture.every.is_some_and(|every| every.includes(steps[*index]))
    };
    (0..steps.len()).filter(is_wanted).collect()
}

/// A picture, and the snapshots that its frames are drawn from. It has none if its frames stay.
struct Task {
    picture: Picture,
    snapshots: Vec<usize>,
}

fn task(
    folder: &Folder,
    mut picture: Picture,
    stored: Option<&StoredFields>,
    changes: &Redraw,
    observer: &dyn Observer,
) -> Task {
    let Some(stored) = stored else { return Task { picture, snapshots: Vec::new() } };
    let snapshots = snapshots(&picture, &stored.steps, changes.iter().any(|(key, _)| *key == "field"));
    // Frames of steps that have no snapshot could never be drawn again.
    if folder.frame_count(&picture.name) > snapshots.len() as u64 {
        let name = &mut picture.name;
        if changes.iter().all(|(key, _)| *key == "animation") {
            observer.note(&format!("the frames of `{name}` are kept, as there are more of them than snapshots"));
            return Task { picture, snapshots: Vec::new() };
        }
        name.push_str("_redrawn");
        observer.note(&format!("the run's own frames outnumber its snapshots and are kept; these are called `{name}`"));
    }
    picture.every = picture.every.or((snapshots.len() > 1).then(|| Every::steps(1.0)));
    Task { picture, snapshots }
}

/// Adds what will be written to the folder's manifest, unless another program's file is in the way.
fn take_names(folder: &Folder, manifest: &mut Manifest, tasks: &[Task], has_report: bool) -> Result<()> {
    let mut wanted = Manifest::default();
    for Task { picture, .. } in tasks {
        wanted.add_picture(&picture.name, picture.animation);
    }
    if has_report {
        wanted.add_file("report.html");
    }
    folder.require_free(&wanted, manifest)?;
    manifest.add_names_of(&wanted);
    folder.write_manifest(manifest)
}

fn draw_frames(folder: &Folder, from: &StoredPlan, stored: &StoredFields, tasks: &[Task]) -> Result<()> {
    let mut scene = from.plan.scene();
    scene.boundaries.take_if(|_| !from.has_shapes);
    let mut studio = Studio::new(scene, folder, Default::default())?;
    for Task { picture, snapshots } in tasks.iter().filter(|task| !task.snapshots.is_empty()) {
        folder.remove_frames(&picture.name, snapshots.len() as u64)?;
        for (frame, index) in (0..).zip(snapshots) {
            let fields = stored.preview(*index, picture.style.block_side(from.plan.grid()))?;
            studio.draw(picture, frame, stored.times[*index], Box::new(|| Ok(fields)))?;
        }
    }
    studio.flush().map(drop)
}

/// Gives the name and the number of frames of each picture.
pub fn redraw(path: &Path, changes: &Redraw, observer: &dyn Observer) -> Result<Vec<(String, u64)>> {
    if !Folder::at(path).holds_a_run() {
        return Err(Error::input(format!("{} holds no run", path.display()))
            .help("give the folder that lbm run wrote, such as out/cylinder"));
    }
    let folder = Folder::claim(path)?;
    let summary = read_summary(&folder);
    let mut manifest = ownership::earlier_run(&folder).unwrap_or_default();
    let needs_fields = folder.file("fields.h5").exists() || manifest.case.is_empty() || !changes.is_empty();
    let stored = needs_fields.then(|| StoredFields::open(path)).transpose()?;
    let case = stored.as_ref().map_or(&manifest.case, |stored| &stored.case).clone();
    let folder_name = path.file_name().map_or("run".into(), |name| name.to_string_lossy());
    let from = stored_plan(summary.as_ref().map_or(&folder_name, |summary| &summary.name), &case, changes)?;
    let plan = &from.plan;
    if stored.as_ref().is_some_and(|stored| stored.grid.cells() != plan.grid().cells()) {
        return Err(Error::input("the arrays in fields.h5 are not on the grid of its case")
            .help("put back the file that the run wrote"));
    }
    check_films(&plan.outputs.pictures)?;
    let mut series = Series::new(&plan.boundaries.bodies, plan.outputs.probes.iter().map(|(name, _)| name));
    if summary.is_some() && folder.file("series.csv").exists() {
        series.read(&folder.file("series.csv"), usize::MAX)?;
    }

    let task = |picture: &Picture| task(&folder, picture.clone(), stored.as_ref(), changes, observer);
    let tasks: Vec<Task> = plan.outputs.pictures.iter().map(task).collect();
    take_names(&folder, &mut manifest, &tasks, summary.is_some())?;
    if let Some(stored) = stored {
        draw_frames(&folder, &from, &stored, &tasks)?;
    }
    mend_fields(&folder, plan)?;
    tasks.iter().try_for_each(|task| make_film(&folder, &task.picture))?;

    let drawn: Vec<String> = tasks.into_iter().map(|task| task.picture.name).collect();
    if let Some(mut summary) = summary {
        let is_made_up_for = changes.is_empty() && lacks_showpiece(&summary.warning_details);
        if is_made_up_for {
            forget_failures(&mut summary);
        }
        let others = manifest.pictures.iter().filter(|name| !drawn.contains(name));
        let pictures: Vec<String> = drawn.iter().chain(others).cloned().collect();
        write_report(&folder, plan, &summary, &series, &pictures, &case)?;
        if is_made_up_for {
            folder.write_json("summary.json", &summary)?;
        }
    } else if folder.file("summary.json").exists() {
        observer.note("summary.json cannot be read, so there is no new report: write it again with lbm run --resume");
    } else {
        observer.note("the run has no summary.json, so there is no report: finish it with lbm run --resume");
    }
    Ok(drawn.into_iter().map(|name| (name.clone(), folder.frame_count(&name))).collect())
}

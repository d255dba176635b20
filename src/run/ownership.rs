//! Which files of a folder a run will write, and which are an earlier run's own. No others are touched.

use super::redraw::stored_plan;
use crate::case::Plan;
use crate::error::Result;
use crate::output::{Folder, Manifest};

/// The names of all that `plan` writes.
pub fn names_of(plan: &Plan) -> Manifest {
    let outputs = &plan.outputs;
    let mut names = Manifest::default();
    let files: [(bool, &[&str]); 5] = [
        (true, &["series.csv", "summary.json"]),
        (outputs.fields, &["fields.h5", "fields.newer.h5", "fields.xdmf"]),
        (outputs.checkpoint, &["checkpoint.h5"]),
        (outputs.mean, &["mean.h5", "mean.xdmf"]),
        (outputs.report, &["report.html"]),
    ];
    for (_, group) in files.into_iter().filter(|(is_written, _)| *is_written) {
        group.iter().for_each(|name| names.add_file(*name));
    }
    for picture in &outputs.pictures {
        names.add_picture(&picture.name, picture.animation);
    }
    names.lines.extend(outputs.lines.iter().map(|line| line.name.clone()));
    if outputs.surface {
        names.surfaces.extend(plan.boundaries.bodies.iter().cloned());
    }
    names
}

/// The manifest of the run that `folder` holds, if that is one of ours, with its files listed.
pub fn earlier_run(folder: &Folder) -> Option<Manifest> {
    if let Some(manifest) = folder.manifest() {
        return Some(folder.with_files_listed(manifest));
    }
    // The manifest is hidden, so a copy of the folder may lack it.
    let case = folder.stored_case()?;
    let names = stored_plan("run", &case, &Vec::new()).map(|stored| names_of(&stored.plan)).unwrap_or_default();
    Some(folder.with_files_listed(Manifest { case, files: None, ..names }))
}

/// Refuses a folder in which `plan` would write over another program's file.
pub fn require_free(folder: &Folder, plan: &Plan) -> Result<()> {
    folder.require_free(&names_of(plan), &earlier_run(folder).unwrap_or_default())
}

/// Deletes the run that `folder` holds, if it holds one.
pub fn clear(folder: &Folder) -> Result<()> {
    let Some(earlier) = earlier_run(folder) else { return Ok(()) };
    if folder.manifest().is_none() {
        folder.write_manifest(&earlier)?;
    }
    folder.clear()
}

/// Marks `folder` as that of `plan`, which may go on from the run that is there. Gives its manifest.
pub fn take_over(folder: &Folder, plan: &Plan) -> Result<Manifest> {
    let mut manifest = earlier_run(folder).unwrap_or_default();
    let names = names_of(plan);
    folder.require_free(&names, &manifest)?;
    manifest.add_names_of(&names);
    manifest.case = plan.resolved().to_string();
    manifest.physics = plan.identity();
    folder.begin(&manifest)?;
    Ok(manifest)
}

//! Which files of a folder a run will write, and which are an earlier run's own. No others are touched.

use super::stored::StoredPlan;
use crate::case::Plan;
use crate::error::Result;
use crate::output::{Folder, Manifest};

/// The names of all that `plan` writes.
pub fn names_of(plan: &Plan) -> Manifest {
    let outputs = &plan.outputs;
    let mut names = charts_of(plan);
    let mut files = vec!["series.csv", "summary.json"];
    if outputs.fields {
        files.extend(["fields.h5", "fields.newer.h5", "fields.xdmf"]);
    }
    if outputs.checkpoint {
        files.push("checkpoint.h5");
    }
    if outputs.mean {
        files.extend(["mean.h5", "mean.xdmf"]);
    }
    if outputs.report {
        files.push("report.html");
    }
    for file in files {
        names.add_file(file);
    }
    for picture in &outputs.pictures {
        names.add_picture(&picture.name, picture.style.format, picture.animation);
    }
    names.lines.extend(outputs.lines.iter().map(|line| line.name.clone()));
    names.histories.extend(outputs.lines.iter().filter(|line| line.every.is_some()).map(|line| line.name.clone()));
    if outputs.surface {
        names.surfaces.extend(plan.boundaries.bodies.iter().cloned());
    }
    names
}

/// The names of the charts of its lines and surfaces.
pub fn charts_of(plan: &Plan) -> Manifest {
    let mut names = Manifest::default();
    for line in &plan.outputs.lines {
        names.line_charts.add(&line.name, line.format);
    }
    for body in plan.boundaries.bodies.iter().filter(|_| plan.outputs.surface) {
        names.surface_charts.add(body, plan.outputs.chart_format);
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
    let names = StoredPlan::of(&case).map(|stored| names_of(&stored.plan)).unwrap_or_default();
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
    manifest.comparisons = plan.outputs.comparison_checksums();
    folder.begin(&manifest)?;
    Ok(manifest)
}

//! The figures of a run's lines and surfaces. They are drawn from its tables, so `lbm render` can draw them again.

use std::path::Path;

use super::line_charts::line_charts;
use super::surface_charts::surface_charts;
use crate::case::Plan;
use crate::error::Result;
use crate::output::{Folder, write_whole};
use crate::picture::FileFormat;
use crate::render::chart::{Chart, panels};
use crate::results::{Place, Summary};

/// The report shows no more charts of lines and surfaces than this. The folder has them all.
const MAX_IN_REPORT: usize = 24;

/// Writes a figure beside each table that `folder` has, and gives the charts that the report is to show.
pub fn write_profiles(folder: &Folder, plan: &Plan, summary: &Summary) -> Result<Vec<Chart>> {
    let mut for_report = Vec::new();
    let mut write = |table: &Path, format: FileFormat, charts: Vec<Chart>| {
        let figure = panels(&charts, 1).encode(format)?;
        for_report.extend(charts.into_iter().take(MAX_IN_REPORT - for_report.len()));
        write_whole(&table.with_extension(format.to_string()), figure)
    };
    let compared_with = folder.manifest().unwrap_or_default().comparisons;
    for line in &plan.outputs.lines {
        let table = folder.line_file(&line.name);
        if table.exists() {
            // The summary's differences are not those from a table that has been edited since.
            let is_edited = compared_with.get(&line.name) != line.comparison.as_ref().map(|table| &table.checksum);
            let numbers = if is_edited { &[] } else { summary.numbers(&Place::Line(line.name.clone())) };
            write(&table, line.format, line_charts(plan, line, numbers, &table)?)?;
        }
    }
    for (body, name) in plan.boundaries.bodies.iter().enumerate() {
        let table = folder.surface_file(name);
        if plan.outputs.surface && table.exists() {
            write(&table, plan.outputs.chart_format, surface_charts(plan, body, summary, &table)?)?;
        }
    }
    Ok(for_report)
}

//! `report.html`: one page about a run, which asks the network for nothing. And the charts of its lines and surfaces.

mod charts;
mod columns;
mod figures;
mod line_charts;
mod page;
mod profiles;
mod surface_charts;
mod tables;

pub use figures::{ReportJpegs, frames_for_report, report_jpeg};
pub use page::Report;
pub use profiles::write_profiles;

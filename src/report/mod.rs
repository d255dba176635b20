//! `report.html`: one page about a run, which asks the network for nothing.

mod charts;
mod figures;
mod page;
mod tables;

pub use figures::{ReportJpegs, frames_for_report, report_jpeg};
pub use page::Report;

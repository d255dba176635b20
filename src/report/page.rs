//! Fills `templates/report.html`, which escapes all text that is not marked safe.

use askama::Template;

use super::charts::charts;
use super::figures::{ReportFigure, ReportJpegs, figures};
use super::tables::{self, ReportTable};
use crate::error::{Error, Result};
use crate::output::{Folder, write_whole};
use crate::picture::UnitLabels;
use crate::render::chart::{Chart, inline_svgs};
use crate::results::{Series, Summary};
use crate::text::{short, significant};

/// A case with thousands of bodies would swamp the page.
const MAX_CASE_CHARACTERS: usize = 100_000;

pub struct Report<'a> {
    pub summary: &'a Summary,
    pub series: &'a Series,
    /// The names of those to show.
    pub pictures: &'a [String],
    /// Those of their frames that are encoded already.
    pub jpegs: ReportJpegs,
    /// Of its lines and surfaces.
    pub profiles: Vec<Chart>,
    /// Resolved, as TOML.
    pub case: &'a str,
    pub units: &'a UnitLabels,
}

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    name: &'a str,
    headline: String,
    warnings: Vec<&'a String>,
    figures: Vec<ReportFigure>,
    results: Vec<ReportTable>,
    /// As SVG.
    charts: String,
    profiles: String,
    method: Vec<ReportTable>,
    case: String,
}

impl Report<'_> {
    pub fn write(&self, folder: &Folder) -> Result<()> {
        let summary = self.summary;
        let divergence = summary.divergence.iter().map(|divergence| &divergence.message);
        let (charts, figures) = rayon::join(
            || inline_svgs(&charts(summary, self.series, self.units)),
            || figures(folder, self.pictures, &self.jpegs),
        );
        let page = ReportPage {
            name: &summary.name,
            headline: self.headline(),
            warnings: divergence.chain(&summary.warnings).collect(),
            charts,
            profiles: inline_svgs(&self.profiles),
            figures: figures?,
            results: tables::results(summary, self.units),
            method: tables::method(summary, self.units),
            case: self.shortened_case(),
        };
        let path = folder.file("report.html");
        let html = page.render().map_err(|cause| Error::writing(&path, cause))?;
        write_whole(&path, html)
    }

    fn headline(&self) -> String {
        let summary = self.summary;
        format!(
            "{} at t = {}, after {} steps. Re = {}. Ninefold {}.",
            summary.status.to_string().replace('_', " "),
            significant(summary.time, 6),
            summary.steps,
            short(summary.reference.reynolds),
            env!("CARGO_PKG_VERSION"),
        )
    }

    fn shortened_case(&self) -> String {
        let mut case: String = self.case.chars().take(MAX_CASE_CHARACTERS).collect();
        if case.len() < self.case.len() {
            case.push_str("\n# The rest is in the attribute `case` of fields.h5.");
        }
        case
    }
}

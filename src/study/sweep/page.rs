//! Fills `templates/sweep.html`, which escapes all text that is not marked safe.

use askama::Template;
use base64::Engine;

use super::folder::{REPORT_FILE, SHEET_FILE, TABLE_FILE};
use super::plots::PlotGroup;
use super::table::SweepTable;
use super::values::shown;
use crate::error::{Error, Result};
use crate::output::{Folder, write_whole};
use crate::render::chart::inline_svgs;
use crate::warning::{self, Warning};

/// A longer or a wider table would swamp the page.
const MAX_ROWS: usize = 500;
const MAX_COLUMNS: usize = 100;

#[derive(Template)]
#[template(path = "sweep.html")]
struct SweepPage<'a> {
    name: &'a str,
    headline: String,
    warnings: Vec<String>,
    /// A PNG, in base 64.
    sheet: Option<String>,
    keys: String,
    sections: Vec<ChartSection<'a>>,
    header: Vec<&'a str>,
    rows: Vec<Vec<String>>,
    table_file: &'a str,
}

struct ChartSection<'a> {
    heading: &'a str,
    /// As SVG.
    charts: String,
    left_out: usize,
}

pub struct SweepReport<'a> {
    /// The case's.
    pub name: &'a str,
    pub keys: &'a [String],
    /// Such as `8 finished`.
    pub endings: Vec<String>,
    pub warnings: &'a [Warning],
    pub groups: &'a [PlotGroup],
    pub table: &'a SweepTable<'a>,
}

impl SweepReport<'_> {
    /// It shows the sheet that `folder` has.
    pub fn write(&self, folder: &Folder) -> Result<()> {
        let columns = Vec::from_iter(self.table.columns().iter().take(MAX_COLUMNS));
        let row = |row: usize| columns.iter().map(|column| shown(&column.cells[row])).collect();
        let sections = self.groups.iter().map(|group| ChartSection {
            heading: &group.heading,
            charts: inline_svgs(group.plots.iter().flat_map(|plot| &plot.charts)),
            left_out: group.left_out,
        });
        let sheet = std::fs::read(folder.file(SHEET_FILE)).ok();
        let page = SweepPage {
            name: self.name,
            headline: format!("Variants: {}. Ninefold {}.", self.endings.join(", "), env!("CARGO_PKG_VERSION")),
            warnings: warning::texts(self.warnings),
            sheet: sheet.map(|png| base64::engine::general_purpose::STANDARD.encode(png)),
            keys: self.keys.join(", "),
            sections: sections.collect(),
            header: columns.iter().map(|column| column.name.as_str()).collect(),
            rows: (0..columns[0].cells.len().min(MAX_ROWS)).map(row).collect(),
            table_file: TABLE_FILE,
        };
        let path = folder.file(REPORT_FILE);
        write_whole(&path, page.render().map_err(|cause| Error::writing(&path, cause))?)
    }
}

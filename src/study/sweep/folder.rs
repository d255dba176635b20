//! The names in a sweep's folder, and how a new sweep takes the folder over.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::output::{Folder, write_whole};
use crate::picture::FileFormat;
use crate::render::chart::{Chart, panels};
use crate::run::Existing;
use crate::study::charts::chart_file_name;

pub const TABLE_FILE: &str = "results.csv";
pub const DATASET_FILE: &str = "dataset.h5";
pub const SHEET_FILE: &str = "sheet.png";
pub const REPORT_FILE: &str = "report.html";
const PLOTS_FOLDER: &str = "plots";
/// Lists the plots. A sweep that has it has a report too.
const LIST_FILE: &str = ".ninefold-sweep.json";
const VARIANTS_FOLDER: &str = "variants";

/// The panels of a plot stand in rows of so many.
const PANEL_COLUMNS: usize = 2;

/// One file, with a chart or with several panels.
pub struct Plot {
    pub name: String,
    pub charts: Vec<Chart>,
}

#[derive(Serialize, Deserialize)]
struct PlotList {
    names: Vec<String>,
    format: FileFormat,
}

fn plot_file(folder: &Folder, name: &str, format: FileFormat) -> PathBuf {
    folder.file(PLOTS_FOLDER).join(chart_file_name(name, format))
}

pub fn write_plots(folder: &Folder, plots: &[&Plot], format: FileFormat) -> Result<()> {
    folder.write_json(LIST_FILE, &PlotList { names: plots.iter().map(|plot| plot.name.clone()).collect(), format })?;
    for plot in plots {
        write_whole(&plot_file(folder, &plot.name, format), panels(&plot.charts, PANEL_COLUMNS).encode(format)?)?;
    }
    Ok(())
}

pub fn variant_folder(sweep: &Path, index: usize) -> Folder {
    Folder::at(&sweep.join(VARIANTS_FOLDER).join(format!("{index:04}")))
}

/// Takes the folder, and deletes what an earlier sweep gathered there. To replace one, it clears its variants too.
pub fn claim(path: &Path, existing: Existing) -> Result<Folder> {
    if existing == Existing::Refuse && holds_a_sweep(path) {
        return Err(Error::input(format!("{} already holds a sweep", path.display()))
            .help("use --force to replace it, --resume to finish it, or -o for another folder"));
    }
    if path.join(REPORT_FILE).exists() && !path.join(LIST_FILE).exists() {
        let report = path.join(REPORT_FILE);
        return Err(Error::input(format!("{} would be replaced, but no sweep has written it", report.display()))
            .help("move it away, or choose another folder with -o"));
    }
    let folder = Folder::claim(path)?;
    for file in gathered_files(&folder) {
        if file.exists() {
            std::fs::remove_file(&file).map_err(|cause| Error::writing(&file, cause))?;
        }
    }
    if existing == Existing::Replace {
        clear_variants(path)?;
    }
    Ok(folder)
}

fn holds_a_sweep(path: &Path) -> bool {
    [VARIANTS_FOLDER, TABLE_FILE, DATASET_FILE].iter().any(|name| path.join(name).exists())
}

/// All that an earlier sweep may have gathered. The files that tell of the others are last.
fn gathered_files(folder: &Folder) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let list =
        std::fs::read(folder.file(LIST_FILE)).ok().and_then(|json| serde_json::from_slice::<PlotList>(&json).ok());
    if let Some(PlotList { names, format }) = list {
        files.extend(names.iter().map(|name| plot_file(folder, name, format)));
    } else if let Ok(mut table) = csv::Reader::from_path(folder.file(TABLE_FILE))
        && let Ok(columns) = table.headers()
    {
        // Before there was a list, the plots were named after the table's columns.
        files.extend(columns.iter().map(|column| plot_file(folder, column, FileFormat::Svg)));
    }
    files.extend([REPORT_FILE, SHEET_FILE, DATASET_FILE, TABLE_FILE, LIST_FILE].map(|name| folder.file(name)));
    files
}

fn clear_variants(sweep: &Path) -> Result<()> {
    let Ok(entries) = std::fs::read_dir(sweep.join(VARIANTS_FOLDER)) else { return Ok(()) };
    for entry in entries.flatten() {
        let Ok(index) = entry.file_name().to_string_lossy().parse() else { continue };
        let old = variant_folder(sweep, index);
        old.clear()?;
        // This fails, as it should, if the user keeps something there.
        let _ = std::fs::remove_dir(old.path);
    }
    Ok(())
}

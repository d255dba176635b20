//! The names in a sweep's folder, and how a new sweep takes the folder over.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::output::Folder;
use crate::run::Existing;
use crate::study::charts::chart_file_name;

pub const TABLE_FILE: &str = "results.csv";
pub const DATASET_FILE: &str = "dataset.h5";
pub const SHEET_FILE: &str = "sheet.png";
pub const PLOTS_FOLDER: &str = "plots";
const VARIANTS_FOLDER: &str = "variants";

pub fn variant_folder(sweep: &Path, index: usize) -> Folder {
    Folder::at(&sweep.join(VARIANTS_FOLDER).join(format!("{index:04}")))
}

/// Takes the folder, and deletes what an earlier sweep gathered there. To replace one, it clears its variants too.
pub fn claim(path: &Path, existing: Existing) -> Result<Folder> {
    if existing == Existing::Refuse && holds_a_sweep(path) {
        return Err(Error::input(format!("{} already holds a sweep", path.display()))
            .help("use --force to replace it, --resume to finish it, or -o for another folder"));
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

/// All that an earlier sweep may have gathered. Its plots are named after its table's columns, so the table is last.
fn gathered_files(folder: &Folder) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if let Ok(mut table) = csv::Reader::from_path(folder.file(TABLE_FILE))
        && let Ok(columns) = table.headers()
    {
        for column in columns {
            files.push(folder.file(PLOTS_FOLDER).join(chart_file_name(column)));
        }
    }
    files.extend([SHEET_FILE, DATASET_FILE, TABLE_FILE].map(|name| folder.file(name)));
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

//! Which files in a folder are a run's own. No others are ever replaced or deleted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use strum::VariantArray;

use super::draft::{Draft, create_folder};
use super::folder::{Folder, SUBFOLDERS, json_text};
use super::manifest::Manifest;
use super::names::film_name;
use crate::error::{Error, Result};
use crate::h5;
use crate::picture::{Animation, FileFormat};

const MANIFEST: &str = ".ninefold-run.json";
/// What a run writes at its end. The summary comes first, since it says that the rest is there.
const CONCLUSIONS: [&str; 4] = ["summary.json", "report.html", "mean.h5", "mean.xdmf"];
/// What a run writes as it goes. The checkpoint comes first, so that a deletion that is cut short leaves
/// nothing to resume from.
const RECORDS: [&str; 5] = ["checkpoint.h5", "series.csv", "fields.newer.h5", "fields.h5", "fields.xdmf"];

impl Folder {
    pub fn holds_a_run(&self) -> bool {
        let mut names = RECORDS.into_iter().chain(CONCLUSIONS).chain([MANIFEST]);
        names.any(|name| self.file(name).exists())
    }

    pub fn manifest(&self) -> Option<Manifest> {
        let json = std::fs::read(self.file(MANIFEST)).ok()?;
        serde_json::from_slice(&json).ok()
    }

    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.write_json(MANIFEST, manifest)
    }

    /// The resolved case in the folder's HDF5 files, for when its manifest has been lost.
    pub fn stored_case(&self) -> Option<String> {
        ["checkpoint.h5", "fields.h5", "mean.h5"].iter().find_map(|name| h5::stored_case(&self.file(name)))
    }

    /// Lists the files of a manifest that does not, as far as they can be told.
    pub fn with_files_listed(&self, mut manifest: Manifest) -> Manifest {
        if manifest.files.is_some() {
            return manifest;
        }
        let mut files: BTreeSet<String> = RECORDS.into_iter().chain(CONCLUSIONS).map(str::to_owned).collect();
        if !is_our_report(&self.file("report.html")) {
            files.remove("report.html");
        }
        files.extend(manifest.films_of_case());
        manifest.files = Some(files);
        manifest
    }

    /// What the manifest says is the run's own. Without a manifest, nothing is.
    fn own_names(&self) -> Manifest {
        match self.manifest() {
            Some(manifest) => self.with_files_listed(manifest),
            None => Manifest::default(),
        }
    }

    /// Refuses if a name that is `wanted` belongs to a file that is not the run's `own`.
    pub fn require_free(&self, wanted: &Manifest, own: &Manifest) -> Result<()> {
        let new_paths = self.paths_beyond(wanted, own);
        let Some(taken) = new_paths.iter().find(|path| is_taken(path)) else { return Ok(()) };
        let message =
            format!("{} would be replaced, but no run in that folder is known to have written it", taken.display());
        Err(Error::input(message).help("move it away, or choose another folder with -o"))
    }

    /// The paths that `wanted` lists and `own` does not. A picture has that of its first frame, if one is there.
    fn paths_beyond(&self, wanted: &Manifest, own: &Manifest) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for name in wanted.files.iter().flatten() {
            if !own.has_file(name) {
                paths.push(self.file(name));
            }
        }
        for line in wanted.lines.difference(&own.lines) {
            paths.push(self.line_file(line));
        }
        for body in wanted.surfaces.difference(&own.surfaces) {
            paths.push(self.surface_file(body));
        }
        paths.extend(self.charts_beyond(wanted, own));
        paths.extend(wanted.histories.difference(&own.histories).map(|line| self.line_history(line)));
        let of_pngs = wanted.pictures.difference(&own.pictures).map(|picture| (picture.as_str(), FileFormat::Png));
        for (picture, format) in of_pngs.chain(wanted.vector_frames.beyond(&own.vector_frames)) {
            if let Some(&first) = self.frame_numbers_as(picture, format).first() {
                paths.push(self.frame_as(picture, first, format));
            }
        }
        paths
    }

    /// The same for the charts of lines and surfaces, each of which lies beside its table.
    fn charts_beyond(&self, wanted: &Manifest, own: &Manifest) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for (line, format) in wanted.line_charts.beyond(&own.line_charts) {
            paths.push(self.line_file(line).with_extension(format.to_string()));
        }
        for (body, format) in wanted.surface_charts.beyond(&own.surface_charts) {
            paths.push(self.surface_file(body).with_extension(format.to_string()));
        }
        paths
    }

    /// Writes the manifest of a run that starts or goes on, and deletes the conclusions that it outdates.
    pub fn begin(&self, manifest: &Manifest) -> Result<()> {
        create_folder(&self.path)?;
        // A disk that is full is found before anything is deleted, and no old summary is ever
        // seen beside the new manifest.
        let draft = Draft::of(&self.file(MANIFEST));
        draft.write(json_text(&draft.target, manifest)?.as_bytes())?;
        self.remove_conclusions(manifest)?;
        draft.publish()
    }

    fn remove_if_own(&self, name: &str, own: &Manifest) -> Result<()> {
        if !own.has_file(name) {
            return Ok(());
        }
        remove_with_draft(&self.file(name))
    }

    /// Deletes a picture's frames from `first` on, and the films that the run made of it.
    pub fn remove_frames(&self, picture: &str, first: u64) -> Result<()> {
        let own = self.own_names();
        for format in [FileFormat::Png].into_iter().chain(own.vector_frames.formats_of(picture)) {
            // From the last down, so that there is never a gap.
            for number in self.frame_numbers_as(picture, format).into_iter().rev() {
                if number >= first {
                    remove_with_draft(&self.frame_as(picture, number, format))?;
                }
            }
            for number in self.drafted_frame_numbers(picture, format) {
                drop(Draft::of(&self.frame_as(picture, number, format)));
            }
        }
        for &kind in Animation::VARIANTS {
            self.remove_if_own(&film_name(picture, kind), &own)?;
        }
        Ok(())
    }

    /// Deletes what a run writes at its end, which is out of date once it goes on.
    pub fn remove_conclusions(&self, manifest: &Manifest) -> Result<()> {
        for name in CONCLUSIONS {
            self.remove_if_own(name, manifest)?;
        }
        for line in &manifest.lines {
            remove_with_draft(&self.line_file(line))?;
        }
        for body in &manifest.surfaces {
            remove_with_draft(&self.surface_file(body))?;
        }
        for chart in self.charts_beyond(manifest, &Manifest::default()) {
            remove_with_draft(&chart)?;
        }
        Ok(())
    }

    /// Deletes the files that the manifest says are the run's own, and no others.
    pub fn clear(&self) -> Result<()> {
        let own = self.own_names();
        self.remove_conclusions(&own)?;
        for name in RECORDS {
            self.remove_if_own(name, &own)?;
        }
        for picture in &own.pictures {
            self.remove_frames(picture, 0)?;
        }
        for line in &own.histories {
            remove_with_draft(&self.line_history(line))?;
        }
        for subfolder in SUBFOLDERS {
            // This fails, as it should, if the user keeps something there.
            let _ = std::fs::remove_dir(self.file(subfolder));
        }
        remove_with_draft(&self.file(MANIFEST))
    }
}

/// A link takes a name even if it leads nowhere.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Deletes the file at `path` if there is one, and any draft of it that a killed run has left.
fn remove_with_draft(path: &Path) -> Result<()> {
    drop(Draft::of(path));
    match std::fs::remove_file(path) {
        Err(cause) if is_taken(path) => Err(Error::writing(path, cause)),
        _ => Ok(()),
    }
}

/// Whether the file at `path` is a report that this program wrote.
fn is_our_report(path: &Path) -> bool {
    let Ok(page) = std::fs::read_to_string(path) else { return false };
    page.contains(". Ninefold ") && page.contains("<h2>Resolved case</h2>")
}

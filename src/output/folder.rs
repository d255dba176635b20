//! A run's folder: who holds it, and which files in it are the run's own.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use serde::Serialize;
use strum::VariantArray;

use super::files::{Draft, create_folder, file_stem, write_whole};
use super::manifest::{Manifest, film_name};
use crate::error::{Error, Result};
use crate::h5;
use crate::picture::Animation;

const MANIFEST: &str = ".ninefold-run.json";
const LOCK: &str = ".ninefold.lock";
/// What a run writes at its end. The summary comes first, since it says that the rest is there.
const CONCLUSIONS: [&str; 4] = ["summary.json", "report.html", "mean.h5", "mean.xdmf"];
/// The checkpoint comes first, so that a deletion that is cut short leaves nothing to resume from.
const RECORDS: [&str; 5] = ["checkpoint.h5", "series.csv", "fields.newer.h5", "fields.h5", "fields.xdmf"];

#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    /// The lock lasts as long as any copy of this does, and dies with the process.
    _lock: Option<std::sync::Arc<File>>,
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn remove(path: &Path) -> Result<()> {
    drop(Draft::of(path));
    match std::fs::remove_file(path) {
        Err(cause) if is_taken(path) => Err(Error::writing(path, cause)),
        _ => Ok(()),
    }
}

fn json(path: &Path, value: &impl Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value).map_err(|cause| Error::writing(path, cause))?;
    Ok(text + "\n")
}

/// Whether the file at `path` is a report that this program wrote.
fn is_our_report(path: &std::path::Path) -> bool {
    std::fs::read_to_string(path)
        .is_ok_and(|page| page.contains(". Ninefold ") && page.contains("<h2>Resolved case</h2>"))
}

impl Folder {
    /// For looking only.
    pub fn at(path: &Path) -> Folder {
        Folder { path: path.to_owned(), _lock: None }
    }

    /// Creates the folder if need be, and keeps other runs out of it.
    pub fn claim(path: &Path) -> Result<Folder> {
        create_folder(path)?;
        // Windows cannot lock a file that was opened only to append.
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(path.join(LOCK));
        let lock = opened.map_err(|cause| Error::writing(path, cause))?;
        // Some network file systems have no locks, and a run there is better than none.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::input(format!("another run is using {}", path.display()))
                .help("wait for it, or choose another folder with -o"));
        }
        Ok(Folder { path: path.to_owned(), _lock: Some(lock.into()) })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn holds_a_run(&self) -> bool {
        RECORDS.iter().chain(&CONCLUSIONS).chain([&MANIFEST]).any(|name| self.file(name).exists())
    }

    pub fn free_bytes(&self) -> Option<u64> {
        std::path::absolute(&self.path).ok()?.ancestors().find_map(|folder| fs4::available_space(folder).ok())
    }

    pub fn manifest(&self) -> Option<Manifest> {
        serde_json::from_slice(&std::fs::read(self.file(MANIFEST)).ok()?).ok()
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
        let is_own = |name: &&str| *name != "report.html" || is_our_report(&self.file(name));
        let usual = RECORDS.into_iter().chain(CONCLUSIONS).filter(is_own).map(str::to_owned);
        manifest.files = Some(usual.chain(manifest.films_of_case()).collect());
        manifest
    }

    /// What the manifest says is the run's own. Without a manifest, nothing is.
    fn own(&self) -> Manifest {
        self.manifest().map(|manifest| self.with_files_listed(manifest)).unwrap_or_default()
    }

    /// Refuses if a name that is `wanted` belongs to a file that is not the run's `own`.
    pub fn require_free(&self, wanted: &Manifest, own: &Manifest) -> Result<()> {
        let files = wanted.files.iter().flatten().filter(|name| !own.has_file(name)).map(|name| self.file(name));
        let lines = wanted.lines.difference(&own.lines).map(|name| self.table("lines", name));
        let surfaces = wanted.surfaces.difference(&own.surfaces).map(|name| self.table("surfaces", name));
        let first_frame = |picture: &String| Some(self.frame(picture, *self.frame_numbers(picture).first()?));
        let frames = wanted.pictures.difference(&own.pictures).filter_map(first_frame);
        match files.chain(lines).chain(surfaces).chain(frames).find(|path| is_taken(path)) {
            None => Ok(()),
            Some(path) => Err(Error::input(format!(
                "{} would be replaced, but no run in that folder is known to have written it",
                path.display()
            ))
            .help("move it away, or choose another folder with -o")),
        }
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.file(name);
        write_whole(&path, json(&path, value)?)
    }

    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.write_json(MANIFEST, manifest)
    }

    /// Writes the manifest of a run that starts or goes on, and deletes the conclusions that it outdates.
    pub fn begin(&self, manifest: &Manifest) -> Result<()> {
        create_folder(&self.path)?;
        // A disk that is full is found before anything is deleted, and no old summary is ever
        // seen beside the new manifest.
        let draft = Draft::of(&self.file(MANIFEST));
        draft.write(json(&draft.target, manifest)?.as_bytes())?;
        self.remove_conclusions(manifest)?;
        draft.publish()
    }

    pub fn frame(&self, picture: &str, index: u64) -> PathBuf {
        self.file("frames").join(format!("{}_{index:06}.png", file_stem(picture)))
    }

    /// The numbers of a picture's frames, in order. They have gaps where the user has deleted some.
    pub fn frame_numbers(&self, picture: &str) -> Vec<u64> {
        let prefix = format!("{}_", file_stem(picture));
        let number = |name: &str| {
            let digits = name.strip_prefix(&prefix)?.strip_suffix(".png")?;
            digits.parse::<u64>().ok().filter(|number| format!("{number:06}") == digits)
        };
        let listed = std::fs::read_dir(self.file("frames")).into_iter().flatten().flatten();
        let mut numbers: Vec<u64> = listed.filter_map(|entry| number(entry.file_name().to_str()?)).collect();
        numbers.sort_unstable();
        numbers
    }

    /// The files of a picture's frames, in order.
    pub fn frames(&self, picture: &str) -> Vec<PathBuf> {
        self.frame_numbers(picture).into_iter().map(|number| self.frame(picture, number)).collect()
    }

    pub fn frame_count(&self, picture: &str) -> u64 {
        self.frame_numbers(picture).len() as u64
    }

    pub fn animation(&self, picture: &str, kind: Animation) -> PathBuf {
        self.file(&film_name(picture, kind))
    }

    /// The CSV file of a line or a surface.
    pub fn table(&self, kind: &str, name: &str) -> PathBuf {
        self.file(kind).join(format!("{}.csv", file_stem(name)))
    }

    fn remove_own(&self, name: &str, manifest: &Manifest) -> Result<()> {
        if manifest.has_file(name) { remove(&self.file(name)) } else { Ok(()) }
    }

    /// Deletes a picture's frames from `first` on, and the films that the run made of it.
    pub fn remove_frames(&self, picture: &str, first: u64) -> Result<()> {
        // From the last down, so that there is never a gap. `first` may have left a draft.
        let later = self.frame_numbers(picture).into_iter().rev().filter(|number| *number > first);
        later.chain([first]).try_for_each(|number| remove(&self.frame(picture, number)))?;
        let own = self.own();
        Animation::VARIANTS.iter().try_for_each(|kind| self.remove_own(&film_name(picture, *kind), &own))
    }

    /// Deletes what a run writes at its end, which is out of date once it goes on.
    pub fn remove_conclusions(&self, manifest: &Manifest) -> Result<()> {
        CONCLUSIONS.iter().try_for_each(|name| self.remove_own(name, manifest))?;
        manifest.lines.iter().try_for_each(|name| remove(&self.table("lines", name)))?;
        manifest.surfaces.iter().try_for_each(|name| remove(&self.table("surfaces", name)))
    }

    /// Deletes the files that the manifest says are the run's own, and no others.
    pub fn clear(&self) -> Result<()> {
        let own = self.own();
        self.remove_conclusions(&own)?;
        RECORDS.iter().try_for_each(|name| self.remove_own(name, &own))?;
        own.pictures.iter().try_for_each(|picture| self.remove_frames(picture, 0))?;
        for folder in ["lines", "surfaces", "frames"] {
            // This fails, as it should, if the user keeps something there.
            let _ = std::fs::remove_dir(self.file(folder));
        }
        remove(&self.file(MANIFEST))
    }
}

//! A run's folder: who holds it, and which files in it are the run's own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{Draft, create_folder, file_stem, write_whole};
use crate::error::{Error, Result};
use crate::render::{Animation, Quantity};
use crate::text::Named;

const MANIFEST: &str = ".ninefold-run.json";
const LOCK: &str = ".ninefold.lock";
/// The checkpoint comes first, so that a deletion that is cut short leaves nothing to resume from.
const RECORDS: [&str; 4] = ["checkpoint.h5", "series.csv", "fields.h5", "fields.xdmf"];
const CONCLUSIONS: [&str; 4] = ["summary.json", "report.html", "mean.h5", "mean.xdmf"];

/// What is known of a run from its first moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// Resolved, as TOML.
    pub case: String,
    pub physics: BTreeMap<String, String>,
    /// The names that users chose, of each kind of file.
    pub pictures: BTreeSet<String>,
    pub lines: BTreeSet<String>,
    pub surfaces: BTreeSet<String>,
}

#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    /// The lock lasts as long as any copy of this does, and dies with the process.
    _lock: Option<std::sync::Arc<File>>,
}

fn remove(path: &Path) -> Result<()> {
    drop(Draft::of(path));
    match std::fs::remove_file(path) {
        Err(cause) if path.symlink_metadata().is_ok() => Err(Error::writing(path, cause)),
        _ => Ok(()),
    }
}

impl Folder {
    /// For looking only.
    pub fn at(path: &Path) -> Folder {
        Folder { path: path.to_owned(), _lock: None }
    }

    /// Creates the folder if need be, and keeps other runs out of it.
    pub fn claim(path: &Path) -> Result<Folder> {
        create_folder(path)?;
        let lock = File::options()
            .create(true)
            .append(true)
            .open(path.join(LOCK))
            .map_err(|cause| Error::writing(path, cause))?;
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

    pub fn write_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.file(name);
        write_whole(&path, serde_json::to_string_pretty(value).map_err(|cause| Error::writing(&path, cause))? + "\n")
    }

    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.write_json(MANIFEST, manifest)
    }

    pub fn frame(&self, picture: &str, index: u64) -> PathBuf {
        self.file("frames").join(format!("{}_{index:06}.png", file_stem(picture)))
    }

    /// How many frames there are before the first gap.
    pub fn frame_count(&self, picture: &str) -> u64 {
        (0..).take_while(|index| self.frame(picture, *index).exists()).count() as u64
    }

    pub fn animation(&self, picture: &str, kind: Animation) -> PathBuf {
        self.file(&format!("{}.{kind}", file_stem(picture)))
    }

    /// The CSV file of a line or a surface.
    pub fn table(&self, kind: &str, name: &str) -> PathBuf {
        self.file(kind).join(format!("{}.csv", file_stem(name)))
    }

    /// Deletes a picture's animations, and its frames from `first` on.
    pub fn remove_frames(&self, picture: &str, first: u64) -> Result<()> {
        let prefix = format!("{}_", file_stem(picture));
        let number = |name: &str| name.strip_prefix(&prefix)?.strip_suffix(".png")?.parse::<u64>().ok();
        let listed = std::fs::read_dir(self.file("frames")).into_iter().flatten().flatten();
        let mut doomed: Vec<u64> =
            listed.filter_map(|entry| number(entry.file_name().to_str()?)).filter(|index| *index >= first).collect();
        doomed.sort_unstable();
        // From the last down, so that there is never a gap.
        doomed.into_iter().rev().chain([first]).try_for_each(|index| remove(&self.frame(picture, index)))?;
        Animation::NAMES.iter().try_for_each(|(_, kind)| remove(&self.animation(picture, *kind)))
    }

    /// Deletes what a run writes at its end, which is out of date once it goes on.
    pub fn remove_conclusions(&self, manifest: &Manifest) -> Result<()> {
        CONCLUSIONS.iter().try_for_each(|name| remove(&self.file(name)))?;
        [("lines", &manifest.lines), ("surfaces", &manifest.surfaces)]
            .into_iter()
            .try_for_each(|(kind, names)| names.iter().try_for_each(|name| remove(&self.table(kind, name))))
    }

    /// Deletes the run's own files, and no others.
    pub fn clear(&self) -> Result<()> {
        let usual =
            || Manifest { pictures: Quantity::names().into_iter().map(str::to_owned).collect(), ..Manifest::default() };
        let manifest = self.manifest().unwrap_or_else(usual);
        RECORDS.iter().try_for_each(|name| remove(&self.file(name)))?;
        self.remove_conclusions(&manifest)?;
        manifest.pictures.iter().try_for_each(|picture| self.remove_frames(picture, 0))?;
        for folder in ["lines", "surfaces", "frames"] {
            // This fails, as it should, if the user keeps something there.
            let _ = std::fs::remove_dir(self.file(folder));
        }
        remove(&self.file(MANIFEST))
    }
}

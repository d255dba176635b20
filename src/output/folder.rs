//! A run's folder: who holds it, and where each file lies in it.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::draft::{Draft, create_folder, write_whole};
use super::names::{file_stem, film_name, frame_name, frame_number};
use crate::error::{Error, Result};
use crate::picture::{Animation, FileFormat};

const LOCK: &str = ".ninefold.lock";
const LINES: &str = "lines";
const SURFACES: &str = "surfaces";
const FRAMES: &str = "frames";
pub const SUBFOLDERS: [&str; 3] = [LINES, SURFACES, FRAMES];

#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    /// The lock lasts as long as any copy of this does, and dies with the process.
    _lock: Option<Arc<File>>,
}

/// The text of the JSON file at `path`.
pub fn json_text(path: &Path, value: &impl Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value).map_err(|cause| Error::writing(path, cause))?;
    Ok(text + "\n")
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
        Ok(Folder { path: path.to_owned(), _lock: Some(Arc::new(lock)) })
    }

    /// On the disk that the folder is on, or will be on once it has been made.
    pub fn free_bytes(&self) -> Option<u64> {
        let path = std::path::absolute(&self.path).ok()?;
        path.ancestors().find_map(|folder| fs4::available_space(folder).ok())
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.file(name);
        write_whole(&path, json_text(&path, value)?)
    }

    pub fn line_file(&self, line: &str) -> PathBuf {
        self.file(LINES).join(file_stem(line) + ".csv")
    }

    pub fn line_history(&self, line: &str) -> PathBuf {
        self.line_file(line).with_extension("history.csv")
    }

    pub fn surface_file(&self, body: &str) -> PathBuf {
        self.file(SURFACES).join(file_stem(body) + ".csv")
    }

    pub fn animation(&self, picture: &str, kind: Animation) -> PathBuf {
        self.file(&film_name(picture, kind))
    }

    pub fn frame(&self, picture: &str, number: u64) -> PathBuf {
        self.frame_as(picture, number, FileFormat::Png)
    }

    pub fn frame_as(&self, picture: &str, number: u64, format: FileFormat) -> PathBuf {
        self.file(FRAMES).join(frame_name(picture, number, format))
    }

    /// The numbers of a picture's frames, in order. They have gaps where the user has deleted some.
    pub fn frame_numbers(&self, picture: &str) -> Vec<u64> {
        self.frame_numbers_as(picture, FileFormat::Png)
    }

    pub(super) fn frame_numbers_as(&self, picture: &str, format: FileFormat) -> Vec<u64> {
        self.numbers_among_frames(|name| frame_number(picture, format, name))
    }

    /// The numbers of a picture's frames that have a draft, as a killed run leaves them.
    pub(super) fn drafted_frame_numbers(&self, picture: &str, format: FileFormat) -> Vec<u64> {
        self.numbers_among_frames(|name| frame_number(picture, format, Draft::target_name(name)?))
    }

    /// What `number_of` gives for the names in the folder of frames, in order.
    fn numbers_among_frames(&self, number_of: impl Fn(&str) -> Option<u64>) -> Vec<u64> {
        let Ok(entries) = std::fs::read_dir(self.file(FRAMES)) else { return Vec::new() };
        let mut numbers = Vec::new();
        for entry in entries.flatten() {
            if let Some(name) = entry.file_name().to_str() {
                numbers.extend(number_of(name));
            }
        }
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
}

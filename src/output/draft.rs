//! Files that are whole or absent, whenever the program is killed.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::system;
use crate::error::{Error, Result};

/// How long a rename waits for a program that has the old file open, as a virus scanner briefly does.
const RENAME_TIMEOUT: Duration = Duration::from_secs(2);
/// Short beside the timeout, so that the rename follows soon after the file is free.
const RENAME_RETRY_PAUSE: Duration = Duration::from_millis(50);

/// A file that is being written beside its final name. Dropping it unpublished deletes it.
///
/// Its name follows from the target's, where `tempfile` would choose one at random. So what a killed run
/// has left is replaced or deleted by the next one.
pub struct Draft {
    pub path: PathBuf,
    pub target: PathBuf,
}

impl Draft {
    pub fn of(target: &Path) -> Draft {
        let name = format!(".{}.part", target.file_name().unwrap_or_default().to_string_lossy());
        Draft { path: target.with_file_name(name), target: target.to_owned() }
    }

    /// The name of the file that a draft called `name` is for, if it is a draft.
    pub fn target_name(name: &str) -> Option<&str> {
        name.strip_prefix('.')?.strip_suffix(".part")
    }

    /// Starts the draft of `target` with `contents`, and makes its folder if need be.
    pub fn with_contents(target: &Path, contents: &[u8]) -> Result<Draft> {
        if let Some(parent) = target.parent() {
            create_folder(parent)?;
        }
        let draft = Draft::of(target);
        draft.write(contents)?;
        Ok(draft)
    }

    /// The error names the target, which is the file that the user knows.
    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::writing(&self.target, cause)
    }

    pub fn create(&self) -> Result<File> {
        File::create(&self.path).map_err(|cause| self.failure(cause))
    }

    pub fn write(&self, contents: &[u8]) -> Result<()> {
        let mut file = self.create()?;
        file.write_all(contents).map_err(|cause| self.failure(cause))?;
        self.close(file)
    }

    /// Adds to what has been written.
    pub fn append(&self, contents: &[u8]) -> Result<()> {
        let mut file = File::options().append(true).open(&self.path).map_err(|cause| self.failure(cause))?;
        file.write_all(contents).map_err(|cause| self.failure(cause))?;
        self.close(file)
    }

    /// `file` is what `create` gave.
    pub fn close(&self, file: File) -> Result<()> {
        system::close(file).map_err(|cause| self.failure(cause))
    }

    /// Gives it the target's name.
    pub fn publish(self) -> Result<()> {
        let start = Instant::now();
        loop {
            match std::fs::rename(&self.path, &self.target) {
                Ok(()) => return Ok(()),
                Err(cause) if system::is_held(&cause) && start.elapsed() < RENAME_TIMEOUT => {
                    std::thread::sleep(RENAME_RETRY_PAUSE);
                }
                Err(cause) => return Err(self.failure(cause)),
            }
        }
    }

    /// Closes `file` and publishes it, so that even a power cut leaves the old file or the new one.
    pub fn publish_durably(self, file: File) -> Result<()> {
        file.sync_all().map_err(|cause| self.failure(cause))?;
        self.close(file)?;
        let target = self.target.clone();
        self.publish()?;
        sync_folder_of(&target);
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // There is nothing to delete once it has been published.
        let _ = std::fs::remove_file(&self.path);
    }
}

/// Makes a rename outlast a power cut, on the systems that can sync a folder.
pub fn sync_folder_of(path: &Path) {
    if let Some(parent) = path.parent()
        && let Ok(folder) = File::open(parent)
    {
        let _ = folder.sync_all();
    }
}

pub fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|cause| Error::writing(path, cause))
}

/// Writes a file through a draft, and makes its folder if need be.
pub fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    Draft::with_contents(path, contents.as_ref())?.publish()
}

//! Where a session's cases come from, and whether their files have been saved again. They are only ever read.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::case::Case;
use crate::error::Result;

/// A look costs a few calls to the system. Unlike a subscription, it also works on a cluster's shared disks.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// Dotted keys, each with its value in TOML.
pub type KeyChanges = Vec<(String, String)>;

#[derive(Default)]
pub struct CaseSource {
    /// `None` if the page is to offer the examples.
    file: Option<PathBuf>,
    /// For that file's case, or without one for the examples.
    settings: KeyChanges,
    /// For every case.
    solver: KeyChanges,
    watched: Vec<WatchedFile>,
    last_look: Option<Instant>,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    modified: SystemTime,
    bytes: u64,
}

/// A stamp is `None` while the file is missing.
struct WatchedFile {
    path: PathBuf,
    when_read: Option<Stamp>,
    at_last_look: Option<Stamp>,
}

/// A pipe counts as missing, since it could not be read again.
fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some(Stamp { modified: metadata.modified().ok()?, bytes: metadata.len() })
}

impl WatchedFile {
    fn about_to_be_read(path: PathBuf) -> WatchedFile {
        let stamp = stamp(&path);
        WatchedFile { path, when_read: stamp, at_last_look: stamp }
    }
}

impl CaseSource {
    pub fn new(file: Option<PathBuf>, settings: KeyChanges, solver: KeyChanges) -> CaseSource {
        CaseSource { file, settings, solver, ..CaseSource::default() }
    }

    /// The file's case as it is now. `None` if there is no file.
    pub(super) fn load(&mut self) -> Result<Option<Case>> {
        let Some(file) = &self.file else { return Ok(None) };
        self.watched = vec![WatchedFile::about_to_be_read(file.clone())];
        let mut case = Case::load(file)?.with(&self.settings)?.with(&self.solver)?;
        if self.watched[0].when_read.is_some() {
            self.watched.extend(case.paths_of_files().into_iter().map(WatchedFile::about_to_be_read));
        }
        case.hold_its_files();
        Ok(Some(case))
    }

    pub(super) fn example(&self, name: &str) -> Result<Case> {
        let settings = if self.file.is_none() { &self.settings[..] } else { &[] };
        let mut case = self.on_this_solver(&Case::example(name)?.with(settings)?)?;
        case.hold_its_files();
        Ok(case)
    }

    pub(super) fn on_this_solver(&self, case: &Case) -> Result<Case> {
        case.with(&self.solver)
    }

    /// An editor may write a file in several goes, so a change counts once the files have held still for a moment.
    pub(super) fn has_been_saved(&mut self) -> bool {
        if self.last_look.is_some_and(|last| last.elapsed() < BETWEEN_LOOKS) {
            return false;
        }
        self.last_look = Some(Instant::now());
        let mut is_still = true;
        for file in &mut self.watched {
            let now = stamp(&file.path);
            is_still &= now == file.at_last_look;
            file.at_last_look = now;
        }
        is_still && self.watched.iter().any(|file| file.at_last_look != file.when_read)
    }
}

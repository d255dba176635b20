//! The count of the snapshots and frames that a run has written.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::frames::Ranges;

/// The entries of each output that were on its schedule when they were written. Whatever follows them
/// is dropped on resuming. The schedule may then change, so it cannot tell which steps have an entry.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    pub snapshots: u64,
    /// The step of the last of those, which `fields.h5` tells.
    #[serde(skip)]
    pub last_snapshot: Option<u64>,
    /// By the picture's name.
    pub frames: BTreeMap<String, u64>,
    /// The step of the last of those. Release 0.1.0 did not record it.
    pub last_frames: BTreeMap<String, u64>,
    pub ranges: Ranges,
}

impl Kept {
    pub fn frames(&self, picture: &str) -> u64 {
        self.frames.get(picture).copied().unwrap_or(0)
    }

    pub fn has_frame(&self, picture: &str, step: u64) -> bool {
        self.last_frames.get(picture) == Some(&step)
    }

    pub fn add_snapshot(&mut self, step: u64) {
        self.snapshots += 1;
        self.last_snapshot = Some(step);
    }

    pub fn add_frame(&mut self, picture: &str, step: u64) {
        *self.frames.entry(picture.to_owned()).or_default() += 1;
        self.last_frames.insert(picture.to_owned(), step);
    }
}

//! What a case knows of the run that it resumes.

use serde::{Deserialize, Serialize};

/// The run in the folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Earlier {
    /// Resolved, as TOML.
    pub case: String,
    pub has_checkpoint: bool,
    /// Its level of pressure at time 0, where a checkpoint takes the place of `initial.from`.
    pub start_level: Option<f64>,
}

impl Earlier {
    /// Its resolved case, or an empty one if that is spoilt.
    pub(in crate::case) fn table(&self) -> toml::Table {
        self.case.parse().unwrap_or_default()
    }

    /// Release 0.1.0 kept the level on the lattice, and had no key for it.
    pub(in crate::case) fn has_checkpoint_of_first_release(&self) -> bool {
        self.has_checkpoint && self.table().get("solver").and_then(|solver| solver.get("subtract_level")).is_none()
    }
}

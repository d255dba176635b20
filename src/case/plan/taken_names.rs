//! The names in one list of a case.

use std::collections::HashSet;

use crate::error::{Error, Result};

/// They must differ in more than letter case, which some file systems ignore.
#[derive(Default)]
pub struct TakenNames(HashSet<String>);

impl TakenNames {
    /// For the table at `path`.
    pub fn take(&mut self, name: &str, path: &str) -> Result<String> {
        if self.0.insert(name.to_lowercase()) {
            return Ok(name.to_owned());
        }
        Err(Error::at(path, format!("another one is already called `{name}`")).help("give each its own `name`"))
    }
}

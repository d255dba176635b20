//! What a sweep needs to know of keys before it sets them.

use std::path::{Path, PathBuf};

use super::case::Case;
use crate::case::schema::{CASE, ValueKind, key_parts, parse_value};
use crate::error::{Error, Result};

const WILDCARDS: [char; 3] = ['*', '?', '['];

impl Case {
    /// Whether `name` is dotted, and starts with one of a case's tables.
    pub(crate) fn looks_like_a_key(name: &str) -> bool {
        matches!(&key_parts(name)[..], [table, _, ..] if CASE.key(table).is_some())
    }

    /// The files that `value` stands for, as TOML and in the order of their names. `None` unless `key` takes a file
    /// and `value` is a glob.
    pub(crate) fn matching_files(&self, key: &str, value: &str) -> Result<Option<Vec<String>>> {
        let takes_file = CASE.key_at(&key_parts(key).join(".")).is_some_and(|key| matches!(key.kind, ValueKind::File));
        let parsed = parse_value(value).ok();
        let pattern = parsed.as_ref().and_then(toml::Value::as_str).unwrap_or(value);
        if !takes_file || !pattern.contains(WILDCARDS) || self.path(pattern).exists() {
            return Ok(None);
        }
        let folder = self.path("");
        let mut files = matches(&folder, pattern)?;
        if files.is_empty() {
            // A shell would have looked here.
            files = matches(Path::new(""), pattern)?.iter().flat_map(std::path::absolute).collect();
        }
        if files.is_empty() {
            return Err(Error::at(key, format!("no file matches `{pattern}`"))
                .help("give it from the case's folder or from the working one, as in 'foils/*.dat'"));
        }
        Ok(Some(files.iter().map(|file| toml::Value::from(file.display().to_string()).to_string()).collect()))
    }
}

/// As paths from `folder`. Hidden files match only a pattern that starts with a dot.
fn matches(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let folder = std::path::absolute(folder.join(".")).unwrap_or_default();
    let whole = Path::new(&glob::Pattern::escape(&folder.display().to_string())).join(pattern);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(&whole.display().to_string(), options).map_err(|cause| {
        Error::input(format!("`{pattern}` is not a glob: {}", cause.msg))
            .help("use * for any characters, and ? for one")
    })?;
    Ok(found.flatten().map(|path| path.strip_prefix(&folder).unwrap_or(&path).to_owned()).collect())
}

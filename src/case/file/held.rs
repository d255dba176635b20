//! Files that a case holds in memory, in place of reading them from its folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use toml::Table;

use super::case::{Case, FileReach, HeldFiles};
use crate::case::schema::{ValueKind, given_keys, value_at_mut};
use crate::error::{Error, Result};
use crate::shapes::mask;

/// It names a run, which is opened in place and can be far too large to hold.
const OTHER_RUN: &str = "initial.from";

/// A case that needs nothing from this machine, but for a run that it starts from.
pub struct PortableCase {
    pub table: Table,
    /// The table names them, and they go into its folder.
    pub files: HeldFiles,
}

struct FileKey {
    /// Dotted.
    key: String,
    written: String,
}

fn last_part(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or(written)
}

/// One that any system allows, that leads out of no folder, and that `taken` does not have in any letter case.
fn free_name(written: &str, taken: &HeldFiles) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let plain = last_part(written).trim_start_matches('.').replace(|letter| !is_plain(letter), "_");
    let is_free = |name: &String| !name.is_empty() && !taken.keys().any(|other| other.eq_ignore_ascii_case(name));
    let numbered = (2..).map(|number| format!("{number}_{plain}"));
    std::iter::once(plain.clone()).chain(numbered).find(is_free).unwrap_or_default()
}

impl Case {
    /// A case that can name only these `files`, in whatever folder it takes them to be.
    pub(crate) fn sealed(name: &str, text: &str, files: &HeldFiles) -> Result<Case> {
        let mut case = Case::from_toml(name, text)?;
        case.reach = FileReach::OnlyHeld;
        for FileKey { written, .. } in case.file_keys() {
            if let Some(contents) = files.get(last_part(&written)) {
                case.held.insert(written, Arc::clone(contents));
            }
        }
        Ok(case)
    }

    fn file_keys(&self) -> Vec<FileKey> {
        let mut keys = Vec::new();
        for given in given_keys(self.table()).into_iter().filter(|given| matches!(given.key.kind, ValueKind::File)) {
            let written = given.value.as_str().map_or_else(|| given.value.to_string(), |text| text.trim().to_owned());
            keys.push(FileKey { key: given.path, written });
        }
        keys
    }

    /// Those that it would read from the disk, whether they are there or not.
    pub(crate) fn paths_of_files(&self) -> Vec<PathBuf> {
        let is_read = |file: &FileKey| file.key != OTHER_RUN && !self.held.contains_key(&file.written);
        self.file_keys().into_iter().filter(is_read).map(|file| self.path(&file.written)).collect()
    }

    /// Reads its files now, so that it stays the same case whatever becomes of them. Planning reports any that fail.
    pub(crate) fn hold_its_files(&mut self) {
        for FileKey { key, written } in self.file_keys() {
            if key != OTHER_RUN
                && !self.held.contains_key(&written)
                && let Ok(contents) = self.read_file(&written, mask::MAX_BYTES)
            {
                self.held.insert(written, contents.into());
            }
        }
    }

    /// Gives the name that the case has for the file, which is like the `wanted` one.
    pub(crate) fn hold(&mut self, wanted: &str, contents: Arc<[u8]>) -> String {
        let name = free_name(wanted, &self.held);
        self.held.insert(name.clone(), contents);
        name
    }

    /// Forgets those that no key names any more.
    pub(crate) fn release_unused_files(&mut self) {
        let used = self.file_keys();
        self.held.retain(|name, _| used.iter().any(|file| file.written == *name));
    }

    pub(crate) fn held_files(&self) -> &HeldFiles {
        &self.held
    }

    /// Where the file that it calls `written` is, if it may be looked for.
    pub(in crate::case) fn path_on_disk(&self, written: &str) -> Result<PathBuf> {
        if self.reach == FileReach::Disk {
            return Ok(self.path(written));
        }
        Err(Error::input(format!("`{written}` did not come with the case, which may name no file on this machine"))
            .help("drop the case together with its files, or give it to `lbm view` on the command line"))
    }

    pub(in crate::case) fn read_file(&self, written: &str, limit: u64) -> Result<Vec<u8>> {
        match self.held.get(written) {
            Some(contents) if contents.len() as u64 > limit => Err(crate::input::too_large(written.as_ref(), limit)),
            Some(contents) => Ok(contents.to_vec()),
            None => crate::input::read(&self.path_on_disk(written)?, limit),
        }
    }

    /// It must hold its files.
    pub(crate) fn portable(&self) -> PortableCase {
        let mut portable = PortableCase { table: self.table().clone(), files: HeldFiles::new() };
        let mut new_names: BTreeMap<String, String> = BTreeMap::new();
        for FileKey { key, written } in self.file_keys() {
            let name = new_names.entry(written.clone()).or_insert_with(|| {
                let Some(contents) = self.held.get(&written) else {
                    return std::path::absolute(self.path(&written)).unwrap_or_default().display().to_string();
                };
                let name = free_name(&written, &portable.files);
                portable.files.insert(name.clone(), Arc::clone(contents));
                name
            });
            if let Some(value) = value_at_mut(&mut portable.table, &key) {
                *value = name.as_str().into();
            }
        }
        portable
    }
}

//! The public `Case`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::{Table, Value};

use super::arrays::CellArrays;
use super::earlier::Earlier;
use super::examples::Example;
use super::memo::Memo;
use super::text::{CaseText, MAX_BYTES};
use crate::case::schema::{self, key_parts, with_plain_spaces};
use crate::error::{Error, Result};
use crate::solver::StopSignal;

/// Of the value of a `--set` that an error points to, so that a long list does not bury the message.
const MAX_SHOWN_CHARACTERS: usize = 80;

/// The contents of the files that a case holds in memory, by their names.
pub type HeldFiles = BTreeMap<String, Arc<[u8]>>;

/// Where the files that a case names may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileReach {
    Disk,
    /// For a case from someone who may not read this machine's files.
    OnlyHeld,
}

/// A flow to simulate, as a case file describes it. `docs/cases.md` lists the keys.
#[derive(Clone, Debug)]
pub struct Case {
    name: String,
    /// What paths in the case are relative to.
    folder: PathBuf,
    /// Its keys are known and spelt as declared, but its values are checked only when it is planned. It is
    /// shared, as a plan holds a copy of its case and a polygon can make this large.
    pub(super) table: Arc<Table>,
    /// What `table` was before Ninefold set keys for ends of its own, if it has.
    pub(super) users_table: Option<Arc<Table>>,
    text: Arc<CaseText>,
    overrides: Vec<KeyOverride>,
    pub(super) held: HeldFiles,
    pub(super) reach: FileReach,
    pub(crate) arrays: CellArrays,
    /// The run that it resumes.
    pub(crate) earlier: Option<Earlier>,
    /// What it shares with the other variants of a sweep.
    pub(super) memo: Option<Arc<Memo>>,
    /// For the set-up of its flows.
    pub(crate) stop: StopSignal,
}

/// A key that was set after the text was read.
#[derive(Clone, Debug)]
struct KeyOverride {
    key: String,
    value: String,
}

impl KeyOverride {
    /// Whether it set `key`, or a table or a list that holds it.
    fn covers(&self, key: &str) -> bool {
        key.strip_prefix(&self.key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    fn place(&self) -> String {
        let shown: String = self.value.chars().take(MAX_SHOWN_CHARACTERS).collect();
        format!(" --> --set {}={shown}", self.key)
    }
}

impl Case {
    /// Reads a case file.
    pub fn load(path: impl AsRef<Path>) -> Result<Case> {
        let path = path.as_ref();
        let stem = path.file_stem().map_or("case".into(), |stem| stem.to_string_lossy());
        let contents = crate::input::read(path, MAX_BYTES).map_err(|error| match Example::find(&stem) {
            Ok(example) if !path.exists() => error.help(format!("write this example first: lbm new {}", example.name)),
            _ => error,
        })?;
        let text = CaseText::new(path.display().to_string(), &crate::input::decode(&contents));
        Case::new(&stem, path.parent().unwrap_or(Path::new("")), text)
    }

    /// Reads a case from text. Paths in it are relative to the working directory.
    pub fn from_toml(name: &str, text: &str) -> Result<Case> {
        Case::new(name, Path::new(""), CaseText::new(name.to_owned(), text))
    }

    /// One of the cases that are built in, such as `"cylinder"` or `"cavity"`.
    pub fn example(name: &str) -> Result<Case> {
        let example = Example::find(name)?;
        let held = example.files.iter().map(|(name, contents)| ((*name).to_owned(), Arc::from(*contents))).collect();
        Ok(Case { held, ..Case::from_toml(example.name, example.text)? })
    }

    fn new(name: &str, folder: &Path, text: CaseText) -> Result<Case> {
        let mut case = Case {
            name: name.to_owned(),
            folder: folder.to_owned(),
            table: text.parse()?.into(),
            users_table: None,
            text: text.into(),
            overrides: Vec::new(),
            held: HeldFiles::new(),
            reach: FileReach::Disk,
            arrays: CellArrays::default(),
            earlier: None,
            memo: None,
            stop: StopSignal::default(),
        };
        schema::normalise(case.table_mut()).map_err(|error| case.locate(error))?;
        Ok(case)
    }

    /// The case file's name without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sets a dotted key to a TOML value, as `--set` does. A bare word is a string.
    pub fn set(&mut self, key: &str, value: &str) -> Result<&mut Case> {
        let parts = key_parts(key);
        let change = KeyOverride { key: parts.join("."), value: value.to_owned() };
        let changed = schema::parse_value(value).and_then(|value| self.table_with(&parts, value));
        self.table = changed.map_err(|error| error.with_key(&change.key).with_place(change.place()))?.into();
        self.overrides.push(change);
        Ok(self)
    }

    /// The same for a value that nobody typed, and that no error should point to.
    pub(crate) fn put(&mut self, key: &str, value: impl Into<Value>) -> Result<()> {
        self.table = self.table_with(&key_parts(key), value.into())?.into();
        Ok(())
    }

    fn table_with(&self, parts: &[String], value: Value) -> Result<Table> {
        let mut table = schema::set(self.table().clone(), parts, value)?;
        schema::normalise(&mut table)?;
        Ok(table)
    }

    /// With all that has been set.
    pub(crate) fn to_toml(&self) -> String {
        self.table.to_string()
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn table_mut(&mut self) -> &mut Table {
        Arc::make_mut(&mut self.table)
    }

    /// Adds to an error the place where its key was given.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let Some(key) = error.key() else { return error };
        let place = match self.overrides.iter().rfind(|change| change.covers(key)) {
            Some(change) => change.place(),
            None => self.text.place(key),
        };
        error.with_place(place)
    }

    /// Where the file that the case calls `written` is.
    pub(in crate::case) fn path(&self, written: &str) -> PathBuf {
        let spellings = [written.to_owned(), written.replace('\\', "/"), with_plain_spaces(written)];
        let paths = spellings.map(|spelling| self.folder.join(spelling));
        paths.iter().find(|path| path.exists()).unwrap_or(&paths[0]).clone()
    }
}

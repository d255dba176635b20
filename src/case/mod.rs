//! From a TOML case to a checked plan for a run.

mod bodies;
mod checks;
mod clearance;
mod disturbance;
mod domain;
mod earlier;
mod edits;
mod examples;
mod exits;
mod history;
mod identity;
mod inlets;
mod keys;
mod levels;
mod node;
mod outputs;
mod plan;
mod prescription;
mod scales;
mod schedule;
mod schema;
mod sealing;
mod set;
mod sides;
mod size;
mod source;
mod start;
mod stream;
mod through;
mod time_step;
mod wake;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use checks::rounded_force;
pub(crate) use earlier::Earlier;
pub(crate) use examples::{EXAMPLES, Example};
pub(crate) use exits::Hold;
pub(crate) use identity::{Identity, differences};
pub(crate) use outputs::{Every, LONGEST_UNWATCHED, Picture};
pub(crate) use plan::Plan;
pub(crate) use schema::json_schema;
pub(crate) use set::key_parts;

use crate::error::{Error, Result};
use source::Source;

/// A flow to simulate, as a case file describes it. `docs/cases.md` lists the keys.
#[derive(Clone, Debug)]
pub struct Case {
    name: String,
    /// What paths in the case are relative to.
    folder: PathBuf,
    /// Shared, as a plan holds a copy of its case and a polygon can make this large.
    table: Arc<toml::Table>,
    source: Arc<Source>,
    /// The keys that were set after the text was read, with their values.
    overrides: Vec<(String, String)>,
    /// The files of a built-in example.
    built_in: &'static [(&'static str, &'static [u8])],
    /// The run that it resumes.
    pub(crate) earlier: Option<Earlier>,
}

impl Case {
    /// Reads a case file.
    pub fn load(path: impl AsRef<Path>) -> Result<Case> {
        let path = path.as_ref();
        let stem = path.file_stem().map_or("case".into(), |stem| stem.to_string_lossy());
        let contents = crate::input::read(path, source::MAX_BYTES).map_err(|error| match Example::find(&stem) {
            Ok(example) if !path.exists() => error.help(format!("write this example first: lbm new {}", example.name)),
            _ => error,
        })?;
        let source = Source::new(path.display().to_string(), &crate::input::decode(&contents));
        Case::new(&stem, path.parent().unwrap_or(Path::new("")), source)
    }

    /// Reads a case from text. Paths in it are relative to the working directory.
    pub fn from_toml(name: &str, text: &str) -> Result<Case> {
        Case::new(name, Path::new(""), Source::new(name.to_owned(), text))
    }

    /// One of the cases that are built in, such as `"cylinder"` or `"cavity"`.
    pub fn example(name: &str) -> Result<Case> {
        let example = Example::find(name)?;
        Ok(Case { built_in: example.files, ..Case::from_toml(example.name, example.text)? })
    }

    fn new(name: &str, folder: &Path, source: Source) -> Result<Case> {
        let mut case = Case {
            name: name.to_owned(),
            folder: folder.to_owned(),
            table: source.parse()?.into(),
            source: source.into(),
            overrides: Vec::new(),
            built_in: &[],
            earlier: None,
        };
        schema::normalise(case.table_mut(), keys::CASE, "").map_err(|error| case.locate(error))?;
        Ok(case)
    }

    /// The case file's name without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sets a dotted key to a TOML value, as `--set` does. A bare word is a string.
    pub fn set(&mut self, key: &str, value: &str) -> Result<&mut Case> {
        let (parts, mut table) = (key_parts(key), toml::Table::clone(&self.table));
        let key = parts.join(".");
        let outcome = set::parse_value(value)
            .and_then(|value| set::set(&mut table, &parts, value))
            .and_then(|()| schema::normalise(&mut table, keys::CASE, ""));
        outcome.map_err(|error| error.with_key(&key).with_place(override_place(&key, value)))?;
        self.table = table.into();
        self.overrides.push((key, value.to_owned()));
        Ok(self)
    }

    fn table_mut(&mut self) -> &mut toml::Table {
        Arc::make_mut(&mut self.table)
    }

    pub(crate) fn plan(&self) -> Result<Plan> {
        Plan::new(self).map_err(|error| self.locate(error))
    }

    /// Adds to an error the place where its key was given.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let Some(key) = error.key() else { return error };
        let covers = |outer: &str, inner: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let place = match self.overrides.iter().rfind(|(set, _)| covers(set, key)) {
            Some((set, value)) => override_place(set, value),
            None => self.source.place(key),
        };
        error.with_place(place)
    }

    /// Where the file that the case calls `written` is.
    fn path(&self, written: &str) -> PathBuf {
        let spellings = [written.to_owned(), written.replace('\\', "/"), source::with_plain_spaces(written)];
        let paths = spellings.map(|spelling| self.folder.join(spelling));
        paths.iter().find(|path| path.exists()).unwrap_or(&paths[0]).clone()
    }

    fn read_file(&self, written: &str, limit: u64) -> Result<Vec<u8>> {
        let built_in = self.built_in.iter().find(|(name, _)| *name == written);
        built_in.map_or_else(|| crate::input::read(&self.path(written), limit), |(_, contents)| Ok(contents.to_vec()))
    }
}

fn override_place(key: &str, value: &str) -> String {
    format!(" --> --set {key}={}", value.chars().take(80).collect::<String>())
}

#[cfg(test)]
mod tests;

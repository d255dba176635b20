//! What a run says of itself from its first moment: its case, and which files are its own.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::names::film_name;
use crate::picture::{Animation, FileFormat};
use crate::text::Named;

/// Things that users have named, each with the formats in which it is drawn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NamedFigures(BTreeMap<String, BTreeSet<FileFormat>>);

impl NamedFigures {
    pub fn add(&mut self, name: &str, format: FileFormat) {
        self.0.entry(name.to_owned()).or_default().insert(format);
    }

    pub fn formats_of(&self, name: &str) -> impl Iterator<Item = FileFormat> {
        self.0.get(name).into_iter().flatten().copied()
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, FileFormat)> {
        self.0.iter().flat_map(|(name, formats)| formats.iter().map(|format| (name.as_str(), *format)))
    }

    /// Those that `other` does not list.
    pub fn beyond<'a>(&'a self, other: &'a NamedFigures) -> impl Iterator<Item = (&'a str, FileFormat)> {
        self.all().filter(|(name, format)| other.formats_of(name).all(|listed| listed != *format))
    }

    fn add_all_of(&mut self, other: &NamedFigures) {
        for (name, format) in other.all() {
            self.add(name, format);
        }
    }
}

/// A name is listed only while no other program's file has it, so all that is listed may be deleted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// Resolved, as TOML.
    pub case: String,
    /// The keys and values that a resumed run must keep.
    pub physics: BTreeMap<String, String>,
    /// The checksum of the table that each line was compared with.
    pub comparisons: BTreeMap<String, u32>,
    /// The names that users chose, of each kind of file.
    pub pictures: BTreeSet<String>,
    pub lines: BTreeSet<String>,
    pub surfaces: BTreeSet<String>,
    /// The pictures that have SVGs or PDFs beside the PNGs of their frames.
    pub vector_frames: NamedFigures,
    pub line_charts: NamedFigures,
    pub surface_charts: NamedFigures,
    /// The lines that are recorded through time.
    pub histories: BTreeSet<String>,
    /// The files at the top of the folder. Release 0.1.0 did not list them.
    pub files: Option<BTreeSet<String>>,
}

impl Manifest {
    pub fn has_file(&self, name: &str) -> bool {
        self.files.as_ref().is_some_and(|files| files.contains(name))
    }

    pub fn add_file(&mut self, name: impl Into<String>) {
        self.files.get_or_insert_default().insert(name.into());
    }

    pub fn add_picture(&mut self, name: &str, format: FileFormat, film: Option<Animation>) {
        self.pictures.insert(name.to_owned());
        if format != FileFormat::Png {
            self.vector_frames.add(name, format);
        }
        if let Some(kind) = film {
            self.add_file(film_name(name, kind));
        }
    }

    /// Takes on the names that `other` lists.
    pub fn add_names_of(&mut self, other: &Manifest) {
        self.pictures.extend(other.pictures.iter().cloned());
        self.lines.extend(other.lines.iter().cloned());
        self.surfaces.extend(other.surfaces.iter().cloned());
        self.vector_frames.add_all_of(&other.vector_frames);
        self.line_charts.add_all_of(&other.line_charts);
        self.surface_charts.add_all_of(&other.surface_charts);
        self.histories.extend(other.histories.iter().cloned());
        self.files.get_or_insert_default().extend(other.files.iter().flatten().cloned());
    }

    /// The films that the case asks for, for a manifest that does not list its files.
    pub(super) fn films_of_case(&self) -> Vec<String> {
        let case: toml::Table = self.case.parse().unwrap_or_default();
        let Some(pictures) = case.get("output").and_then(|output| output.get("image")?.as_array()) else {
            return Vec::new();
        };
        pictures.iter().filter_map(film_of).collect()
    }
}

/// The name of the film that one `[[output.image]]` asks for, as release 0.1.0 chose it.
fn film_of(picture: &toml::Value) -> Option<String> {
    let text = |key: &str| picture.get(key)?.as_str();
    let kind = Animation::named(text("animation")?)?;
    let field = text("field").unwrap_or("speed").to_lowercase();
    let name = text("name").unwrap_or(&field);
    Some(film_name(name.trim(), kind))
}

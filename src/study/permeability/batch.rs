//! Measures many pictures, in one direction or in both, and keeps their results as one table.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::measure::{Permeability, permeability, require_resistance};
use super::options::{FlowDirection, PermeabilityOptions};
use super::sample::{Preparation, Sample};
use crate::error::{Error, Result};
use crate::output::{Cell, Folder, file_stem, write_csv};
use crate::run::Observer;
use crate::study::outcome::Outcome;
use crate::study::plans::Overrides;
use crate::warning;

const TABLE_FILE: &str = "results.csv";
/// A table that starts with these is an earlier one of ours.
const FIRST_COLUMNS: [&str; 3] = ["file", "direction", "porosity"];

pub struct PictureBatch<'a> {
    pub pictures: &'a [PathBuf],
    pub preparation: Preparation,
    pub directions: &'a [FlowDirection],
    /// Each of the directions takes the place of its own.
    pub options: PermeabilityOptions,
    pub overrides: Overrides,
    /// For the table, and a folder for each flow.
    pub output: Option<&'a Path>,
}

#[derive(Serialize)]
pub struct BatchRow {
    pub file: String,
    pub direction: FlowDirection,
    #[serde(flatten)]
    pub found: Permeability,
    /// The name of the one that holds its flow.
    #[serde(skip)]
    folder: String,
}

impl PictureBatch<'_> {
    /// Adds a row for each picture and direction as it is measured, so that a failure leaves those before it.
    /// Bad input is found before any flow runs.
    pub fn measure(&self, rows: &mut Vec<BatchRow>, observer: &dyn Observer) -> Result<()> {
        self.options.check()?;
        for picture in self.pictures {
            require_resistance(&Sample::read(picture, &self.preparation)?, &self.options)?;
        }
        let stems = distinct_stems(self.pictures);
        let output = self.output.map(|path| self.claim(path, &stems)).transpose()?;

        for (picture, stem) in self.pictures.iter().zip(&stems) {
            let sample = Sample::read(picture, &self.preparation)?;
            for &direction in self.directions {
                if observer.should_stop() {
                    return Ok(());
                }
                if self.pictures.len() * self.directions.len() > 1 {
                    observer.note(&format!("{}, along {direction}", sample.name));
                }
                let folder = folder_name(stem, direction);
                let flow_folder = output.as_ref().map(|output| Folder::at(&output.file(&folder)));
                let options = PermeabilityOptions { direction, ..self.options };
                let found = permeability(&sample, &options, &self.overrides, flow_folder.as_ref(), observer)?;
                rows.push(BatchRow { file: sample.name.clone(), direction, found, folder });
                if let Some(output) = &output {
                    self.write_table(output, rows)?;
                }
            }
        }
        Ok(())
    }

    /// The worst of `rows`, which are all that `measure` gave.
    pub fn outcome(&self, rows: &[BatchRow]) -> Outcome {
        let is_whole = rows.len() == self.pictures.len() * self.directions.len();
        rows.iter().map(|row| row.found.outcome).max().filter(|_| is_whole).unwrap_or(Outcome::Interrupted)
    }

    /// Only the files of an earlier batch are replaced.
    fn claim(&self, path: &Path, stems: &[String]) -> Result<Folder> {
        let table = std::fs::read(path.join(TABLE_FILE)).unwrap_or_default();
        if !table.starts_with(FIRST_COLUMNS.join(",").as_bytes()) {
            let folders =
                stems.iter().flat_map(|stem| self.directions.iter().map(|direction| folder_name(stem, *direction)));
            let mut wanted = [TABLE_FILE.to_owned()].into_iter().chain(folders).map(|name| path.join(name));
            if let Some(taken) = wanted.find(|wanted| wanted.exists()) {
                return Err(Error::input(format!(
                    "{} is in the way, and lbm permeability did not write it",
                    taken.display()
                ))
                .help("move it away, or choose another folder with -o"));
            }
        }
        Folder::claim(path)
    }

    fn write_table(&self, output: &Folder, rows: &[BatchRow]) -> Result<()> {
        let has_darcies = self.options.pixel_size.unit.is_some();
        let mut header = FIRST_COLUMNS.to_vec();
        header.extend(["connected", "connected_porosity", "permeability"]);
        header.extend(has_darcies.then_some("darcies"));
        header.extend(["tortuosity", "tau", "steps", "warning_codes", "folder"]);

        let number = |value: Option<f64>| value.map_or(Cell::Text(String::new()), Cell::Number);
        let cells = |BatchRow { file, direction, found, folder }: &BatchRow| {
            let mut cells =
                vec![Cell::Text(file.clone()), Cell::Text(direction.to_string()), Cell::Number(found.porosity)];
            cells.push(Cell::Text(found.connected.to_string()));
            cells.extend([Some(found.connected_porosity), found.permeability].map(number));
            cells.extend(has_darcies.then(|| number(found.darcies)));
            cells.extend([found.tortuosity, found.tau, Some(found.steps as f64)].map(number));
            cells.extend([warning::distinct_codes(&found.warnings), folder.clone()].map(Cell::Text));
            cells
        };
        write_csv(&output.file(TABLE_FILE), &header, rows.iter().map(cells))
    }
}

fn folder_name(stem: &str, direction: FlowDirection) -> String {
    format!("{stem}_{direction}")
}

/// The pictures' names without their extensions. One that repeats another gets a number.
fn distinct_stems(pictures: &[PathBuf]) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut stems = Vec::new();
    for picture in pictures {
        let own = file_stem(&picture.file_stem().unwrap_or_default().to_string_lossy());
        let mut candidates = [own.clone()].into_iter().chain((2..).map(|number: usize| format!("{own}-{number}")));
        stems.extend(candidates.find(|stem| taken.insert(stem.to_lowercase())));
    }
    stems
}

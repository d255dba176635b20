#![allow(dead_code)]

use std::path::{Path, PathBuf};

use super::checkpoint::{Checkpoint, CheckpointArray};
use super::dataset::DatasetColumn;
use super::folder::Folder;
use super::snapshots::{FieldsDescription, FieldsWriter};
use super::table::Cell;
use crate::error::Result;
use crate::grid::Grid;
use crate::h5::FloatType;
use crate::physics::quantities::FieldQuantity;
use crate::units::Units;

// SEAM: `output::FieldsDescription`, with `float_type: h5::FloatType` for `double`.
#[derive(Clone)]
pub struct Description {
    pub grid: Grid,
    pub units: Units,
    pub quantities: Vec<FieldQuantity>,
    pub double: bool,
    pub case: String,
}

impl From<Description> for FieldsDescription {
    fn from(Description { grid, units, quantities, double, case }: Description) -> Self {
        let float_type = if double { FloatType::F64 } else { FloatType::F32 };
        FieldsDescription { grid, units, quantities, float_type, case }
    }
}

// SEAM: `output::CheckpointArray`, with `float_type: h5::FloatType` for `double`.
#[derive(Clone, Copy)]
pub struct StateArray {
    pub name: &'static str,
    pub shape: [usize; 3],
    pub double: bool,
}

impl From<StateArray> for CheckpointArray {
    fn from(StateArray { name, shape, double }: StateArray) -> Self {
        CheckpointArray { name, shape, float_type: if double { FloatType::F64 } else { FloatType::F32 } }
    }
}

// SEAM: give `write_dataset` a slice of `output::DatasetColumn { name, cells }`, not of tuples.
impl From<(&str, Vec<Cell>)> for DatasetColumn {
    fn from((name, cells): (&str, Vec<Cell>)) -> Self {
        DatasetColumn { name: name.to_owned(), cells }
    }
}

impl FieldsWriter {
    // SEAM: `FieldsWriter::repair(path, plan.grid(), plan.units)`
    pub fn mend(path: &Path, description: Description) -> Result<()> {
        FieldsWriter::repair(path, description.grid, description.units)
    }
}

impl Folder {
    // SEAM: `folder.line_file(name)` or `folder.surface_file(name)`
    pub fn table(&self, kind: &str, name: &str) -> PathBuf {
        if kind == "lines" { self.line_file(name) } else { self.surface_file(name) }
    }
}

// SEAM: resume's own `read_array` should be `checkpoint.read_into(name, &mut array)`, which copes with fewer components.
fn use_read_into(checkpoint: &Checkpoint, array: &mut ndarray::Array3<f64>) -> Result<()> {
    checkpoint.read_into("", array)
}

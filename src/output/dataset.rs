//! `dataset.h5`: the fields of a sweep's variants, side by side.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::raw_h5::{H5Format, H5Layout, HeadSize, RawArray, write_mask};
use super::table::Cell;
use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::h5::{self, FloatType, NamedDimensions};
use crate::physics::quantities::{FieldQuantity, Quantities};
use crate::solver::transfer_bands;
use crate::stored_fields::StoredFields;
use crate::units::Units;

const FORMAT_VERSION: u32 = 1;

/// A generous bound on what one dataset adds to the head's tables, and again to its values.
const HEAD_BYTES_PER_DATASET: usize = 1024;
/// A bound on what a text takes beside its characters: a reference, an entry in the heap, and padding.
const HEAD_BYTES_PER_TEXT: usize = 48;
/// `x`, `y`, `case`, `snapshot`, `time` and `solid`.
const FIXED_DATASETS: usize = 6;

/// One value for each variant. It becomes a coordinate along `case`.
pub struct DatasetColumn {
    pub name: String,
    pub cells: Vec<Cell>,
}

/// `files` has each variant's `fields.h5`, if it has one. Whatever a variant lacks is NaN.
pub fn write_dataset(
    path: &Path,
    grid: Grid,
    units: Units,
    columns: &[DatasetColumn],
    files: &[Option<PathBuf>],
) -> Result<()> {
    let shape = DatasetShape::to_hold(grid, files)?;
    let draft = Draft::of(path);
    let describe = |file: &hdf5::File| shape.describe(file, units, columns);
    let layout = H5Layout::new(&draft, H5Format::Earliest, shape.head_size(columns), &shape.arrays(), &describe)?;
    let mut writer = DatasetWriter { file: layout.create(&draft)?, draft: &draft, shape, layout };
    for (case, path) in files.iter().enumerate() {
        let stored = path.as_deref().map(StoredFields::open).transpose()?;
        writer.write_variant(case, stored.as_ref())?;
    }
    draft.close(writer.file)?;
    draft.publish()
}

/// The array of all of a quantity's snapshots. That of the last ones has the quantity's own name.
fn series_name(quantity: &FieldQuantity) -> String {
    format!("{}_series", quantity.name)
}

struct DatasetShape {
    grid: Grid,
    cases: usize,
    /// The most that any variant has.
    snapshots: usize,
    /// All that any variant has.
    quantities: Vec<FieldQuantity>,
    /// The widest that any variant has.
    float_type: FloatType,
}

impl DatasetShape {
    fn to_hold(grid: Grid, files: &[Option<PathBuf>]) -> Result<DatasetShape> {
        let mut shape = DatasetShape {
            grid,
            cases: files.len(),
            snapshots: 1,
            quantities: Quantities::of_fluid().fields,
            float_type: FloatType::F32,
        };
        for path in files.iter().flatten() {
            let stored = StoredFields::open(path)?;
            if stored.grid.cells() != grid.cells() {
                return Err(h5::damaged(path, "its arrays are not on the grid of its case"));
            }
            shape.snapshots = shape.snapshots.max(stored.steps.len());
            shape.float_type = shape.float_type.max(stored.float_type);
            for quantity in stored.quantities {
                if !shape.quantities.contains(&quantity) {
                    shape.quantities.push(quantity);
                }
            }
        }
        Ok(shape)
    }

    fn has_series(&self) -> bool {
        self.snapshots > 1
    }

    fn arrays(&self) -> Vec<RawArray> {
        let DatasetShape { grid: Grid { nx, ny, .. }, cases, snapshots, float_type, .. } = *self;
        let mut arrays = vec![RawArray::of::<u8>("solid", &[cases, ny, nx])];
        for quantity in &self.quantities {
            arrays.push(RawArray::of_floats(quantity.name, &[cases, ny, nx], float_type));
        }
        if self.has_series() {
            arrays.push(RawArray::of::<f64>("time", &[cases, snapshots]));
            for quantity in &self.quantities {
                arrays.push(RawArray::of_floats(&series_name(quantity), &[cases, snapshots, ny, nx], float_type));
            }
        }
        arrays
    }

    fn head_size(&self, columns: &[DatasetColumn]) -> HeadSize {
        let datasets = FIXED_DATASETS + 2 * self.quantities.len() + columns.len();
        let dataset_bytes = HEAD_BYTES_PER_DATASET * datasets;
        let axis_bytes = size_of::<f64>() * (self.grid.nx + self.grid.ny + self.cases + self.snapshots);
        let name_bytes: usize = columns.iter().map(|column| column.name.len() + 1).sum();
        // Each quantity lists the columns' names in an attribute.
        let mut text_bytes = self.quantities.len() * name_bytes;
        for cell in columns.iter().flat_map(|column| &column.cells) {
            text_bytes += HEAD_BYTES_PER_TEXT + text_of(cell).len();
        }
        // A heap grows by doubling, and that of names leaves its smaller copies behind.
        HeadSize { tables: dataset_bytes + 4 * name_bytes, values: dataset_bytes + axis_bytes + 2 * text_bytes }
    }

    fn describe(&self, file: &hdf5::File, units: Units, columns: &[DatasetColumn]) -> hdf5::Result<()> {
        h5::write_coordinates(file, self.grid, units)?;
        write_indices(file, "case", self.cases)?;
        let mut dimensions = vec![NamedDimensions::new("solid", &["case", "y", "x"])];
        if self.has_series() {
            write_indices(file, "snapshot", self.snapshots)?;
            dimensions.push(NamedDimensions::new("time", &["case", "snapshot"]));
            for quantity in &self.quantities {
                dimensions.push(NamedDimensions::new(&series_name(quantity), &["case", "snapshot", "y", "x"]));
            }
        }
        for column in columns {
            write_column(file, column)?;
            dimensions.push(NamedDimensions::new(&column.name, &["case"]));
        }
        let column_names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
        for quantity in &self.quantities {
            let dataset = file.dataset(quantity.name)?;
            h5::write_attribute(&dataset, "coordinates", h5::text(&column_names.join(" "))?)?;
            dimensions.push(NamedDimensions::new(quantity.name, &["case", "y", "x"]));
        }
        h5::write_attribute(file, "format_version", FORMAT_VERSION)?;
        h5::attach_scales(file, &dimensions)
    }

    /// Where `row` starts in the `index`th grid of an array, counted in elements.
    fn first_element(&self, index: usize, row: usize) -> u64 {
        index as u64 * self.grid.sites() as u64 + (row * self.grid.nx) as u64
    }

    fn missing_band(&self, rows: Range<usize>) -> FieldSet {
        let mut band = FieldSet::zeros(&self.quantities, rows.len(), self.grid.nx);
        for plane in band.planes_mut() {
            plane.fill(f64::NAN);
        }
        band
    }
}

fn text_of(cell: &Cell) -> String {
    match cell {
        Cell::Number(value) => value.to_string(),
        Cell::Text(text) => text.clone(),
    }
}

/// As numbers if all its cells are, and otherwise as texts.
fn write_column(file: &hdf5::File, column: &DatasetColumn) -> hdf5::Result<()> {
    let mut numbers = Vec::new();
    let mut texts = Vec::new();
    for cell in &column.cells {
        if let Cell::Number(value) = cell {
            numbers.push(*value);
        }
        texts.push(h5::text(&text_of(cell))?);
    }
    if numbers.len() == column.cells.len() {
        h5::write_list(file, &column.name, &numbers)
    } else {
        h5::write_list(file, &column.name, &texts)
    }
}

fn write_indices(file: &hdf5::File, name: &str, count: usize) -> hdf5::Result<()> {
    let indices: Vec<i64> = (0..count as i64).collect();
    h5::write_list(file, name, &indices)
}

struct DatasetWriter<'a> {
    file: File,
    draft: &'a Draft,
    shape: DatasetShape,
    layout: H5Layout,
}

impl DatasetWriter<'_> {
    fn write_variant(&mut self, case: usize, stored: Option<&StoredFields>) -> Result<()> {
        let grid = self.shape.grid;
        let times = stored.map_or(&[][..], |stored| &stored.times);
        let last = times.len().saturating_sub(1);
        for index in 0..self.shape.snapshots {
            for rows in transfer_bands(grid.nx, 0..grid.ny) {
                let first_row = rows.start;
                let band = match stored {
                    Some(stored) if index <= last => stored.band(&self.shape.quantities, index, rows)?,
                    _ => self.shape.missing_band(rows),
                };
                if self.shape.has_series() {
                    self.write_series_band(case, index, first_row, &band).map_err(|cause| self.draft.failure(cause))?;
                }
                if index == last {
                    self.write_last_band(case, first_row, &band).map_err(|cause| self.draft.failure(cause))?;
                }
            }
        }
        if self.shape.has_series() {
            self.write_times(case, times).map_err(|cause| self.draft.failure(cause))?;
        }
        Ok(())
    }

    fn write_series_band(&mut self, case: usize, index: usize, first_row: usize, band: &FieldSet) -> io::Result<()> {
        let first = self.shape.first_element(case * self.shape.snapshots + index, first_row);
        for field in &band.fields {
            let array = self.layout.float_array(&series_name(&field.quantity), self.shape.float_type);
            array.write_rows(&mut self.file, first, &field.values)?;
        }
        Ok(())
    }

    fn write_last_band(&mut self, case: usize, first_row: usize, band: &FieldSet) -> io::Result<()> {
        let first = self.shape.first_element(case, first_row);
        for field in &band.fields {
            let array = self.layout.float_array(field.quantity.name, self.shape.float_type);
            array.write_rows(&mut self.file, first, &field.values)?;
        }
        write_mask(&mut self.file, self.layout.address("solid") + first, &band.solid)
    }

    fn write_times(&mut self, case: usize, times: &[f64]) -> io::Result<()> {
        let mut padded = times.to_vec();
        padded.resize(self.shape.snapshots, f64::NAN);
        let first = (case * self.shape.snapshots) as u64;
        self.layout.float_array("time", FloatType::F64).write(&mut self.file, first, &padded)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_head_has_room_for_any_table_and_missing_variants_are_not_numbers() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("dataset.h5");
        let grid = Grid { nx: 3, ny: 2, periodic: [false; 2] };
        let units = Units::LATTICE;
        for (cases, keys, text_bytes) in [(1, 1, 0), (2, 60, 5), (10_000, 3, 1), (300, 4, 70), (40, 2, 2100)] {
            let column = |key: usize| DatasetColumn {
                name: format!("boundary.left.{key}.velocity"),
                cells: vec![Cell::Text("t".repeat(text_bytes)); cases],
            };
            let columns: Vec<DatasetColumn> = (0..keys).map(column).collect();
            write_dataset(&path, grid, units, &columns, &vec![None; cases]).unwrap();
            let ux: Vec<f32> = h5::open_unlocked(&path).unwrap().dataset("ux").unwrap().read_raw().unwrap();
            assert!(ux.len() == 6 * cases && ux.iter().all(|value| value.is_nan()));
        }
    }
}

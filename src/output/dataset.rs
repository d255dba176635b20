//! `dataset.h5`: the fields of a sweep's variants, side by side.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::blueprint::{Allowance, Array, Blueprint, Format, write_at, write_reals};
use super::files::{Cell, Draft};
use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::h5;
use crate::physics::quantities::FieldQuantity;
use crate::solver::transfer_bands;
use crate::stored_fields::StoredFields;
use crate::units::Units;

const FORMAT_VERSION: u32 = 1;
const PLANES: [&str; 3] = ["ux", "uy", "pressure"];
const SERIES: [&str; 3] = ["ux_series", "uy_series", "pressure_series"];

type Column<'a> = (&'a str, Vec<Cell>);

#[derive(Clone, Copy)]
struct Layout {
    grid: Grid,
    cases: usize,
    /// The most that any variant has.
    snapshots: usize,
    double: bool,
}

fn text_of(cell: &Cell) -> String {
    match cell {
        Cell::Number(value) => value.to_string(),
        Cell::Text(text) => text.clone(),
    }
}

fn write_column(file: &hdf5::File, name: &str, cells: &[Cell]) -> hdf5::Result<()> {
    let number = |cell: &Cell| if let Cell::Number(value) = cell { Some(*value) } else { None };
    if let Some(numbers) = cells.iter().map(number).collect::<Option<Vec<f64>>>() {
        return file.new_dataset_builder().with_data(&numbers).create(name).map(drop);
    }
    let texts = cells.iter().map(|cell| h5::text(&text_of(cell))).collect::<hdf5::Result<Vec<_>>>()?;
    file.new_dataset_builder().with_data(&texts).create(name).map(drop)
}

fn write_counting(file: &hdf5::File, name: &str, count: usize) -> hdf5::Result<()> {
    let numbers: Vec<i64> = (0..count as i64).collect();
    file.new_dataset_builder().with_data(&numbers).create(name).map(drop)
}

impl Layout {
    fn has_series(self) -> bool {
        self.snapshots > 1
    }

    fn arrays(self) -> Vec<Array> {
        let Layout { grid: Grid { nx, ny, .. }, cases, snapshots, double } = self;
        let mut arrays = vec![Array::of::<u8>("solid", &[cases, ny, nx])];
        arrays.extend(PLANES.map(|name| Array::of_reals(name, &[cases, ny, nx], double)));
        if self.has_series() {
            arrays.push(Array::of::<f64>("time", &[cases, snapshots]));
            arrays.extend(SERIES.map(|name| Array::of_reals(name, &[cases, snapshots, ny, nx], double)));
        }
        arrays
    }

    fn allowance(self, columns: &[Column]) -> Allowance {
        const FOR_A_DATASET: usize = 1024;
        const FOR_A_TEXT: usize = 48;
        let axes = 8 * (self.grid.nx + self.grid.ny + self.cases + self.snapshots);
        let names: usize = columns.iter().map(|(name, _)| name.len() + 1).sum();
        let cells = columns.iter().flat_map(|(_, cells)| cells);
        let texts: usize = cells.map(|cell| FOR_A_TEXT + text_of(cell).len()).sum();
        let datasets = FOR_A_DATASET * (12 + columns.len());
        // A heap of texts grows by doubling.
        Allowance { tables: datasets + 4 * names, values: datasets + axes + 2 * (texts + 3 * names) }
    }

    fn describe(self, file: &hdf5::File, units: Units, columns: &[Column]) -> hdf5::Result<()> {
        h5::write_coordinates(file, self.grid, units)?;
        write_counting(file, "case", self.cases)?;
        let mut scales: Vec<(&str, &[&str])> = vec![("solid", &["case", "y", "x"])];
        if self.has_series() {
            write_counting(file, "snapshot", self.snapshots)?;
            scales.push(("time", &["case", "snapshot"]));
            scales.extend(SERIES.map(|name| (name, &["case", "snapshot", "y", "x"][..])));
        }
        for (name, cells) in columns {
            write_column(file, name, cells)?;
            scales.push((name, &["case"]));
        }
        let coordinates: Vec<&str> = columns.iter().map(|(name, _)| *name).collect();
        for name in PLANES {
            let dataset = file.dataset(name)?;
            h5::write_attribute(&dataset, "coordinates", h5::text(&coordinates.join(" "))?)?;
            scales.push((name, &["case", "y", "x"]));
        }
        h5::write_attribute(file, "format_version", FORMAT_VERSION)?;
        h5::attach_scales(file, &scales)
    }
}

struct Writer {
    layout: Layout,
    blueprint: Blueprint,
    file: File,
}

impl Writer {
    /// Writes `band` into the three arrays called `names`, in the grid that is their `index`th.
    fn write_planes(&mut self, names: [&str; 3], index: usize, first_row: usize, band: &FieldSet) -> io::Result<()> {
        let first = self.first_site(index, first_row);
        for (name, plane) in names.into_iter().zip(band.planes()) {
            let values = plane.as_standard_layout();
            let values = values.as_slice().unwrap_or_default();
            write_reals(&mut self.file, self.blueprint.address(name), first, values, self.layout.double)?;
        }
        Ok(())
    }

    fn first_site(&self, index: usize, first_row: usize) -> u64 {
        index as u64 * self.layout.grid.sites() as u64 + (first_row * self.layout.grid.nx) as u64
    }

    fn write_last(&mut self, case: usize, first_row: usize, band: &FieldSet) -> io::Result<()> {
        self.write_planes(PLANES, case, first_row, band)?;
        let mask: Vec<u8> = band.solid.iter().map(|solid| u8::from(*solid)).collect();
        let address = self.blueprint.address("solid") + self.first_site(case, first_row);
        write_at(&mut self.file, address, &mask)
    }

    /// What the variant lacks is NaN.
    fn write_variant(&mut self, draft: &Draft, case: usize, stored: Option<&StoredFields>) -> Result<()> {
        let Layout { grid, snapshots, .. } = self.layout;
        let mut times = stored.map_or(Vec::new(), |stored| stored.times.clone());
        let count = times.len();
        for index in 0..snapshots {
            for rows in transfer_bands(grid.nx, 0..grid.ny) {
                let band = match stored.filter(|_| index < count) {
                    Some(stored) => stored.band(index, rows.clone())?,
                    None => not_a_number(rows.len(), grid.nx),
                };
                if self.layout.has_series() {
                    self.write_planes(SERIES, case * snapshots + index, rows.start, &band)
                        .map_err(|cause| draft.failure(cause))?;
                }
                if index == count.saturating_sub(1) {
                    self.write_last(case, rows.start, &band).map_err(|cause| draft.failure(cause))?;
                }
            }
        }
        if self.layout.has_series() {
            times.resize(snapshots, f64::NAN);
            write_reals(&mut self.file, self.blueprint.address("time"), (case * snapshots) as u64, &times, true)
                .map_err(|cause| draft.failure(cause))?;
        }
        Ok(())
    }
}

fn not_a_number(rows: usize, columns: usize) -> FieldSet {
    let mut band = FieldSet::zeros(FieldQuantity::ALL, rows, columns);
    band.planes_mut().for_each(|plane| plane.fill(f64::NAN));
    band
}

/// `columns` become coordinates along `case`. A variant without a file gets NaN.
pub fn write_dataset(
    path: &Path,
    grid: Grid,
    units: Units,
    columns: &[(&str, Vec<Cell>)],
    files: &[Option<PathBuf>],
) -> Result<()> {
    let mut layout = Layout { grid, cases: files.len(), snapshots: 1, double: false };
    for path in files.iter().flatten() {
        let stored = StoredFields::open(path)?;
        if stored.grid.cells() != grid.cells() {
            return Err(h5::damaged(path, "its arrays are not on the grid of its case"));
        }
        layout.snapshots = layout.snapshots.max(stored.steps.len());
        layout.double |= stored.double;
    }
    let draft = Draft::of(path);
    let describe = |file: &hdf5::File| layout.describe(file, units, columns);
    let blueprint = Blueprint::draw(&draft, Format::Earliest, layout.allowance(columns), &layout.arrays(), describe)?;
    let mut writer = Writer { layout, file: blueprint.create(&draft)?, blueprint };
    for (case, path) in files.iter().enumerate() {
        let stored = path.as_deref().map(StoredFields::open).transpose()?;
        writer.write_variant(&draft, case, stored.as_ref())?;
    }
    draft.close_and_publish(writer.file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_head_has_room_for_any_table_and_missing_variants_are_not_numbers() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("dataset.h5");
        let grid = Grid { nx: 3, ny: 2, periodic: [false; 2] };
        let units = Units { dx: 1.0, dt: 1.0, density: 1.0, origin: [0.0; 2] };
        for (cases, keys, text_bytes) in [(1, 1, 0), (2, 60, 5), (10_000, 3, 1), (300, 4, 70), (40, 2, 2100)] {
            let names: Vec<String> = (0..keys).map(|key| format!("boundary.left.{key}.velocity")).collect();
            let cells = vec![Cell::Text("t".repeat(text_bytes)); cases];
            let columns: Vec<Column> = names.iter().map(|name| (name.as_str(), cells.clone())).collect();
            write_dataset(&path, grid, units, &columns, &vec![None; cases]).unwrap();
            let ux: Vec<f32> = h5::builder().open(&path).unwrap().dataset("ux").unwrap().read_raw().unwrap();
            assert!(ux.len() == 6 * cases && ux.iter().all(|value| value.is_nan()));
        }
    }
}

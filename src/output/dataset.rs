//! `dataset.h5`: the fields of a sweep's variants, side by side.

use std::path::{Path, PathBuf};

use hdf5::H5Type;
use ndarray::s;

use super::fields_reader::StoredFields;
use super::fields_writer::PLANES;
use super::files::{Cell, Draft};
use super::h5;
use crate::error::Result;
use crate::grid::Grid;
use crate::solver::transfer_bands;
use crate::units::Units;

const FORMAT_VERSION: u32 = 1;
const SERIES: [&str; 3] = ["ux_series", "uy_series", "pressure_series"];

fn write_column(file: &hdf5::File, name: &str, cells: &[Cell]) -> hdf5::Result<()> {
    let number = |cell: &Cell| if let Cell::Number(value) = cell { Some(*value) } else { None };
    let text = |cell: &Cell| match cell {
        Cell::Number(value) => h5::text(&value.to_string()),
        Cell::Text(text) => h5::text(text),
    };
    match cells.iter().map(number).collect::<Option<Vec<f64>>>() {
        Some(numbers) => file.new_dataset_builder().with_data(&numbers).create(name),
        None => file
            .new_dataset_builder()
            .with_data(&cells.iter().map(text).collect::<hdf5::Result<Vec<_>>>()?)
            .create(name),
    }
    .map(drop)
}

/// Values that are never written read as `nan`.
fn lay_out<T: H5Type + Copy>(
    file: &hdf5::File,
    nan: T,
    [cases, snapshots, ny, nx]: [usize; 4],
    columns: &[(&str, Vec<Cell>)],
) -> hdf5::Result<()> {
    let counting = |name: &str, count: usize| {
        file.new_dataset_builder().with_data(&(0..count as i64).collect::<Vec<_>>()).create(name).map(drop)
    };
    let coordinates: Vec<&str> = columns.iter().map(|(name, _)| *name).collect();
    let mut scales: Vec<(&str, &[&str])> = vec![("solid", &["case", "y", "x"])];
    counting("case", cases)?;
    file.new_dataset::<u8>().shape([cases, ny, nx]).create("solid")?;
    for name in PLANES {
        let dataset = file.new_dataset::<T>().fill_value(nan).shape([cases, ny, nx]).create(name)?;
        h5::write_attribute(&dataset, "coordinates", h5::text(&coordinates.join(" "))?)?;
        scales.push((name, &["case", "y", "x"]));
    }
    for (name, cells) in columns {
        write_column(file, name, cells)?;
        scales.push((name, &["case"]));
    }
    if snapshots > 1 {
        counting("snapshot", snapshots)?;
        file.new_dataset::<f64>().fill_value(f64::NAN).shape([cases, snapshots]).create("time")?;
        scales.push(("time", &["case", "snapshot"]));
        for name in SERIES {
            file.new_dataset::<T>().fill_value(nan).shape([cases, snapshots, ny, nx]).create(name)?;
            scales.push((name, &["case", "snapshot", "y", "x"]));
        }
    }
    h5::write_attribute(file, "format_version", FORMAT_VERSION)?;
    h5::attach_scales(file, &scales)
}

/// `columns` become coordinates along `case`. A variant without a file gets NaN.
pub fn write_dataset(
    path: &Path,
    grid: Grid,
    units: Units,
    columns: &[(&str, Vec<Cell>)],
    files: &[Option<PathBuf>],
) -> Result<()> {
    let draft = Draft::of(path);
    let failure = |error: hdf5::Error| draft.failure(h5::cause(&error));
    let (mut snapshots, mut double) = (1, false);
    for stored in files.iter().flatten().map(|path| StoredFields::open(path)) {
        (snapshots, double) = stored.map(|stored| (snapshots.max(stored.steps.len()), double || stored.double))?;
    }
    let (file, shape) =
        (h5::builder().create(&draft.path).map_err(failure)?, [files.len(), snapshots, grid.ny, grid.nx]);
    h5::write_coordinates(&file, grid, units).map_err(failure)?;
    if double { lay_out(&file, f64::NAN, shape, columns) } else { lay_out(&file, f32::NAN, shape, columns) }
        .map_err(failure)?;
    for (case, path) in files.iter().enumerate().filter_map(|(case, path)| Some((case, path.as_ref()?))) {
        let stored = StoredFields::open(path)?;
        let count = stored.steps.len();
        for (index, rows) in
            (0..count).flat_map(|index| transfer_bands(grid.nx, 0..grid.ny).map(move |rows| (index, rows)))
        {
            let band = stored.band(index, rows.clone())?;
            let write = || {
                for (plane, values) in band.planes().into_iter().enumerate() {
                    if snapshots > 1 {
                        file.dataset(SERIES[plane])?.write_slice(values, s![case, index, rows.clone(), ..])?;
                        file.dataset("time")?.write_slice(&stored.times, s![case, ..count])?;
                    }
                    if index + 1 == count {
                        file.dataset(PLANES[plane])?.write_slice(values, s![case, rows.clone(), ..])?;
                    }
                }
                file.dataset("solid")?.write_slice(&band.solid.mapv(u8::from), s![case, rows.clone(), ..])
            };
            write().map_err(failure)?;
        }
    }
    file.close().map_err(failure)?;
    draft.publish()
}

//! The datasets and attributes of a file of snapshots.

use super::description::FieldsDescription;
use super::first_page::PAGE_BYTES;
use super::views::{XdmfField, write_views};
use crate::error::Result;
use crate::grid::Grid;
use crate::h5::{self, NamedDimensions};
use crate::output::draft::Draft;
use crate::output::raw_h5::{H5Format, H5Layout, HeadSize, RawArray};
use crate::stored_fields::FORMAT_VERSION;

/// What one virtual dataset adds to the head's tables, with half as much again to spare.
const TABLE_BYTES_PER_VIEW: usize = 640;
/// What each quantity that a virtual dataset points to adds to the head's values, with the same margin.
const VALUE_BYTES_PER_SOURCE: usize = 256;

/// The arrays whose first axis is time.
pub fn arrays_over_time(description: &FieldsDescription, capacity: usize) -> Vec<RawArray> {
    let Grid { nx, ny, .. } = description.grid;
    let mut arrays = Vec::new();
    for quantity in &description.quantities {
        arrays.push(RawArray::of_floats(quantity.name, &[capacity, ny, nx], description.float_type));
    }
    arrays.push(RawArray::of::<i64>("step", &[capacity]));
    arrays.push(RawArray::of::<f64>("time", &[capacity]));
    arrays
}

pub fn solid_array(grid: Grid) -> RawArray {
    RawArray::of::<u8>("solid", &[grid.ny, grid.nx])
}

/// Lays out a file with space for `capacity` snapshots.
pub fn lay_out(draft: &Draft, description: &FieldsDescription, capacity: usize) -> Result<H5Layout> {
    // Those over time come first, so that their headers lie in the first page.
    let mut arrays = arrays_over_time(description, capacity);
    arrays.push(solid_array(description.grid));
    let size = head_size(description, capacity);
    H5Layout::new(draft, H5Format::Earliest, size, &arrays, &|file| describe(file, description, capacity))
}

fn head_size(description: &FieldsDescription, capacity: usize) -> HeadSize {
    let views = capacity * XdmfField::all_of(&description.quantities).len();
    let sources = capacity * description.quantities.len();
    let coordinate_bytes = size_of::<f64>() * (description.grid.nx + description.grid.ny);
    // A heap of texts grows by doubling.
    let case_bytes = 2 * description.case.len();
    HeadSize {
        tables: PAGE_BYTES + views * TABLE_BYTES_PER_VIEW,
        values: PAGE_BYTES + sources * VALUE_BYTES_PER_SOURCE + coordinate_bytes + case_bytes,
    }
}

fn describe(file: &hdf5::File, description: &FieldsDescription, capacity: usize) -> hdf5::Result<()> {
    let mut dimensions = Vec::new();
    for quantity in &description.quantities {
        dimensions.push(NamedDimensions::new(quantity.name, &["time", "y", "x"]));
    }
    dimensions.push(NamedDimensions::new("solid", &["y", "x"]));
    dimensions.push(NamedDimensions::new("step", &["time"]));

    h5::write_coordinates(file, description.grid, description.units)?;
    h5::write_attribute(file, "case", h5::text(&description.case)?)?;
    h5::attach_scales(file, &dimensions)?;
    h5::write_attribute(file, "format_version", FORMAT_VERSION)?;
    h5::write_attribute(file, "spacing", description.units.dx)?;
    write_views(file, description, capacity)
}

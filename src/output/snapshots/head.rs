//! The datasets and attributes of a file of snapshots.

use super::description::FieldsDescription;
use super::first_page::PAGE_BYTES;
use super::views::{XdmfField, write_views};
use crate::error::Result;
use crate::grid::Grid;
use crate::h5::{self, NamedDimensions};
use crate::output::draft::Draft;
use crate::output::raw_h5::{H5Format, H5Layout, HeadSize, RawArray};
use crate::stored_fields::{POSE_COORDINATES, VERSION_AT_REST, VERSION_WITH_MOTION};

/// What one virtual dataset adds to the head's tables, with half as much again to spare.
const TABLE_BYTES_PER_VIEW: usize = 640;
/// What each quantity that a virtual dataset points to adds to the head's values, with the same margin.
const VALUE_BYTES_PER_SOURCE: usize = 256;
/// A bound on what a name takes beside its characters: a reference, an entry in the heap, and padding.
const VALUE_BYTES_PER_NAME: usize = 48;

/// The arrays whose first axis is time.
pub fn arrays_over_time(description: &FieldsDescription, capacity: usize) -> Vec<RawArray> {
    let Grid { nx, ny, .. } = description.grid;
    let mut arrays = Vec::new();
    for quantity in &description.quantities {
        arrays.push(RawArray::of_floats(quantity.name, &[capacity, ny, nx], description.float_type));
    }
    arrays.push(RawArray::of::<i64>("step", &[capacity]));
    arrays.push(RawArray::of::<f64>("time", &[capacity]));
    if description.has_motion() {
        arrays.push(RawArray::of::<u8>("solid", &[capacity, ny, nx]));
        arrays.push(RawArray::of::<f64>("pose", &[capacity, description.moving_bodies.len(), POSE_COORDINATES.len()]));
    }
    arrays
}

/// The one mask of all the snapshots, where no body moves.
pub fn lasting_mask(description: &FieldsDescription) -> Option<RawArray> {
    let Grid { nx, ny, .. } = description.grid;
    (!description.has_motion()).then(|| RawArray::of::<u8>("solid", &[ny, nx]))
}

/// Lays out a file with space for `capacity` snapshots.
pub fn lay_out(draft: &Draft, description: &FieldsDescription, capacity: usize) -> Result<H5Layout> {
    // Those over time come first, so that their headers lie in the first page.
    let mut arrays = arrays_over_time(description, capacity);
    arrays.extend(lasting_mask(description));
    let size = head_size(description, capacity);
    H5Layout::new(draft, H5Format::Earliest, size, &arrays, &|file| describe(file, description, capacity))
}

fn head_size(description: &FieldsDescription, capacity: usize) -> HeadSize {
    let masks = usize::from(description.has_motion());
    let views = capacity * (XdmfField::all_of(&description.quantities).len() + masks);
    let sources = capacity * (description.quantities.len() + masks);
    let coordinate_bytes = size_of::<f64>() * (description.grid.nx + description.grid.ny);
    let name_bytes: usize = description.moving_bodies.iter().map(|name| VALUE_BYTES_PER_NAME + name.len()).sum();
    // A heap of texts grows by doubling.
    let text_bytes = 2 * (description.case.len() + name_bytes);
    HeadSize {
        tables: (1 + masks) * PAGE_BYTES + views * TABLE_BYTES_PER_VIEW,
        values: PAGE_BYTES + sources * VALUE_BYTES_PER_SOURCE + coordinate_bytes + text_bytes,
    }
}

fn describe(file: &hdf5::File, description: &FieldsDescription, capacity: usize) -> hdf5::Result<()> {
    let mut dimensions = Vec::new();
    for quantity in &description.quantities {
        dimensions.push(NamedDimensions::new(quantity.name, &["time", "y", "x"]));
    }
    if description.has_motion() {
        write_names(file, "body", description.moving_bodies.iter().map(String::as_str))?;
        write_names(file, "coordinate", POSE_COORDINATES.into_iter())?;
        dimensions.push(NamedDimensions::new("pose", &["time", "body", "coordinate"]));
        dimensions.push(NamedDimensions::new("solid", &["time", "y", "x"]));
    } else {
        dimensions.push(NamedDimensions::new("solid", &["y", "x"]));
    }
    dimensions.push(NamedDimensions::new("step", &["time"]));

    h5::write_coordinates(file, description.grid, description.units)?;
    h5::write_attribute(file, "case", h5::text(&description.case)?)?;
    h5::attach_scales(file, &dimensions)?;
    let version = if description.has_motion() { VERSION_WITH_MOTION } else { VERSION_AT_REST };
    h5::write_attribute(file, "format_version", version)?;
    h5::write_attribute(file, "spacing", description.units.dx)?;
    write_views(file, description, capacity)
}

fn write_names<'a>(file: &hdf5::File, list: &str, names: impl Iterator<Item = &'a str>) -> hdf5::Result<()> {
    h5::write_list(file, list, &names.map(h5::text).collect::<hdf5::Result<Vec<_>>>()?)
}

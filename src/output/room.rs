//! A `fields.h5` with room for more snapshots than it shows.
//!
//! HDF5 updates its tables in several writes, and a kill between two of them can lose the whole
//! file. So the library lays out a file with room for every snapshot, and is then done with it.
//! A snapshot is written into its room, and made visible by raising the length of the time axis.
//! The five datasets that state that length have their headers in the file's first page, so one
//! write changes all. Every address here is one that the library gave.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use hdf5::{Dataset, H5Type, Selection};
use ndarray::s;

use super::blueprint::{Allowance, Array, Blueprint, Format, write_at, write_reals};
use super::fields_writer::Description;
use super::files::Draft;
use super::system;
use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::h5;
use crate::stored_fields::FORMAT_VERSION;

/// A write that stays within one of these is never cut short by a kill.
const PAGE: usize = 4096;
/// What the virtual datasets of one snapshot add to the head, with half as much again to spare.
const VIEWS: Allowance = Allowance { tables: 1280, values: 768 };

/// Where the values of each dataset start.
struct Addresses {
    planes: Vec<u64>,
    step: u64,
    time: u64,
    solid: u64,
}

pub struct Room {
    file: File,
    pub capacity: u64,
    grid: Grid,
    double: bool,
    addresses: Addresses,
    first_page: Vec<u8>,
    /// The places in `first_page` that hold the length of the time axis.
    lengths: Vec<usize>,
}

fn arrays(description: &Description, capacity: usize) -> Vec<Array> {
    let Grid { nx, ny, .. } = description.grid;
    let mut arrays: Vec<Array> = description
        .quantities
        .iter()
        .map(|quantity| Array::of_reals(quantity.name, &[capacity, ny, nx], description.double))
        .collect();
    arrays.push(Array::of::<i64>("step", &[capacity]));
    arrays.push(Array::of::<f64>("time", &[capacity]));
    arrays.push(Array::of::<u8>("solid", &[ny, nx]));
    arrays
}

fn describe(file: &hdf5::File, description: &Description, capacity: usize) -> hdf5::Result<()> {
    h5::write_coordinates(file, description.grid, description.units)?;
    let mut dimensions: Vec<_> =
        description.quantities.iter().map(|quantity| (quantity.name, &["time", "y", "x"][..])).collect();
    dimensions.push(("solid", &["y", "x"]));
    dimensions.push(("step", &["time"]));
    h5::write_attribute(file, "case", h5::text(&description.case)?)?;
    h5::attach_scales(file, &dimensions)?;
    h5::write_attribute(file, "format_version", FORMAT_VERSION)?;
    h5::write_attribute(file, "spacing", description.units.dx)?;
    let write_views = if description.double { write_views::<f64> } else { write_views::<f32> };
    write_views(file, description.grid, capacity)
}

/// XDMF readers cannot take one snapshot out of a dataset, so each gets virtual ones.
fn write_views<T: H5Type>(file: &hdf5::File, grid: Grid, capacity: usize) -> hdf5::Result<()> {
    let Grid { nx, ny, .. } = grid;
    let views = file.create_group("xdmf")?;
    views
        .new_dataset::<u8>()
        .virtual_map(".", "/solid", [ny, nx], Selection::All, [1, ny, nx], Selection::All)
        .shape([1, ny, nx])
        .create("solid")?;
    let all = [capacity, ny, nx];
    let scalar = [1, ny, nx];
    let vector = [1, ny, nx, 3];
    for index in 0..capacity {
        views
            .new_dataset::<T>()
            .virtual_map(".", "/pressure", all, (index, .., ..), scalar, Selection::All)
            .shape(scalar)
            .create(format!("pressure_{index:06}").as_str())?;
        views
            .new_dataset::<T>()
            .virtual_map(".", "/ux", all, (index, .., ..), vector, Selection::try_from(s![.., .., .., 0])?)
            .virtual_map(".", "/uy", all, (index, .., ..), vector, Selection::try_from(s![.., .., .., 1])?)
            .shape(vector)
            .create(format!("velocity_{index:06}").as_str())?;
    }
    Ok(())
}

/// The little-endian number of `size` bytes at `at`.
fn number(page: &[u8], at: usize, size: usize) -> Option<usize> {
    let bytes = page.get(at..at.checked_add(size)?)?;
    Some(bytes.iter().rev().fold(0, |sum, byte| sum << 8 | usize::from(*byte)))
}

/// Where the header at `header` states its dataset's first dimension, and that dimension's maximum.
///
/// This follows "Version 1 Data Object Header Prefix" and "The Dataspace Message" in the HDF5 File
/// Format Specification. It gives `None` unless the header lies in `page` and states exactly `shape`.
fn places_of_length(page: &[u8], header: usize, shape: &[usize]) -> Option<[usize; 2]> {
    const HEADER_PREFIX: usize = 16;
    const MESSAGE_PREFIX: usize = 8;
    const DATASPACE: usize = 1;
    const DATASPACE_PREFIX: usize = 8;
    const VERSION: usize = 1;
    const HAS_MAXIMA: usize = 1;

    if number(page, header, 1)? != VERSION {
        return None;
    }
    let mut message = header + HEADER_PREFIX;
    let end = message + number(page, header + 8, 4)?;
    while number(page, message, 2)? != DATASPACE {
        message += MESSAGE_PREFIX + number(page, message + 2, 2)?;
    }
    let dataspace = message + MESSAGE_PREFIX;
    let sizes = dataspace + DATASPACE_PREFIX;
    let maxima = sizes + 8 * shape.len();
    let states_shape =
        |start: usize| shape.iter().enumerate().all(|(axis, size)| number(page, start + 8 * axis, 8) == Some(*size));
    let is_as_specified = message < end
        && number(page, dataspace, 1)? == VERSION
        && number(page, dataspace + 1, 1)? == shape.len()
        && number(page, dataspace + 2, 1)? == HAS_MAXIMA;
    (is_as_specified && states_shape(sizes) && states_shape(maxima)).then_some([sizes, maxima])
}

/// Whether `array` can be written at the address of `dataset`, whatever length that shows.
fn has_room_for(dataset: &Dataset, array: &Array) -> bool {
    let bytes = array.shape.iter().map(|size| *size as u64).product::<u64>() * array.element.size() as u64;
    let is_native = dataset.dtype().ok() == hdf5::Datatype::from_descriptor(&array.element).ok();
    is_native && dataset.storage_size() == bytes && dataset.shape().get(1..) == array.shape.get(1..)
}

impl Room {
    /// Makes the file of `draft`. It must be told how many snapshots to show before it is published.
    pub fn create(draft: &Draft, description: &Description, capacity: u64) -> Result<Room> {
        let capacity = capacity as usize;
        let coordinates = 8 * (description.grid.nx + description.grid.ny);
        let allowance = Allowance {
            tables: PAGE + capacity * VIEWS.tables,
            values: PAGE + capacity * VIEWS.values + coordinates + 2 * description.case.len(),
        };
        let arrays = arrays(description, capacity);
        let blueprint =
            Blueprint::draw(draft, Format::Earliest, allowance, &arrays, |file| describe(file, description, capacity))?;
        system::close(blueprint.create(draft)?).map_err(|cause| draft.failure(cause))?;
        let room = Room::open(&draft.path, description).map_err(|cause| draft.failure(cause))?;
        room.ok_or_else(|| draft.failure("HDF5 laid it out in an unknown way"))
    }

    /// `None` unless the file is laid out as `create` does it. Another program may have saved it again.
    pub fn open(path: &Path, description: &Description) -> io::Result<Option<Room>> {
        let file = File::options().read(true).write(true).open(path)?;
        let mut first_page = Vec::new();
        (&file).take(PAGE as u64).read_to_end(&mut first_page)?;
        let library = h5::builder().open(path).map_err(|error| io::Error::other(h5::cause(&error)))?;
        Ok(Room::locate(&library, file, first_page, description))
    }

    fn locate(library: &hdf5::File, file: File, first_page: Vec<u8>, description: &Description) -> Option<Room> {
        let time = library.dataset("time").ok()?;
        let capacity = time.storage_size() / 8;
        let mut lengths = Vec::new();
        for array in arrays(description, capacity as usize) {
            let dataset = library.dataset(array.name).ok()?;
            if !has_room_for(&dataset, &array) || library.userblock() != 0 {
                return None;
            }
            if array.name != "solid" {
                let header = usize::try_from(h5::header_address(library, array.name).ok()?).ok()?;
                lengths.extend(places_of_length(&first_page, header, &dataset.shape())?);
            }
        }
        // Values in the first page would be put back to what they were by each `show`.
        let address = |name: &str| library.dataset(name).ok()?.offset().filter(|address| *address >= PAGE as u64);
        let addresses = Addresses {
            planes: description.quantities.iter().map(|quantity| address(quantity.name)).collect::<Option<_>>()?,
            step: address("step")?,
            time: address("time")?,
            solid: address("solid")?,
        };
        Some(Room {
            file,
            capacity,
            grid: description.grid,
            double: description.double,
            addresses,
            first_page,
            lengths,
        })
    }

    pub fn snapshot_bytes(&self) -> u64 {
        self.addresses.planes.len() as u64 * self.plane_bytes()
    }

    fn plane_bytes(&self) -> u64 {
        self.grid.sites() as u64 * if self.double { 8 } else { 4 }
    }

    /// Writes some rows of snapshot `index`. The first snapshot brings the mask.
    pub fn write_band(&mut self, index: u64, first_row: usize, band: &FieldSet) -> io::Result<()> {
        let first_site = (first_row * self.grid.nx) as u64;
        let first = index * self.grid.sites() as u64 + first_site;
        for (address, plane) in self.addresses.planes.iter().copied().zip(band.planes()) {
            let values = plane.as_standard_layout();
            write_reals(&mut self.file, address, first, values.as_slice().unwrap_or_default(), self.double)?;
        }
        if index == 0 {
            let mask: Vec<u8> = band.solid.iter().map(|solid| u8::from(*solid)).collect();
            write_at(&mut self.file, self.addresses.solid + first_site, &mask)?;
        }
        Ok(())
    }

    /// Takes over whatever `other` has of snapshot `index`, which it does not show yet.
    pub fn copy_hidden(&mut self, other: &mut Room, index: u64) -> io::Result<()> {
        let bytes = self.plane_bytes();
        for (to, from) in self.addresses.planes.iter().zip(&other.addresses.planes) {
            other.file.seek(SeekFrom::Start(from + index * bytes))?;
            self.file.seek(SeekFrom::Start(to + index * bytes))?;
            io::copy(&mut (&other.file).take(bytes), &mut self.file)?;
        }
        Ok(())
    }

    pub fn write_stamp(&mut self, index: u64, step: u64, time: f64) -> io::Result<()> {
        write_at(&mut self.file, self.addresses.step + 8 * index, &step.to_ne_bytes())?;
        write_at(&mut self.file, self.addresses.time + 8 * index, &time.to_ne_bytes())
    }

    /// Makes the first `count` snapshots the ones that readers see.
    pub fn show(&mut self, count: u64) -> io::Result<()> {
        for place in &self.lengths {
            self.first_page[*place..][..8].copy_from_slice(&count.to_le_bytes());
        }
        write_at(&mut self.file, 0, &self.first_page)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    pub fn close(self) -> io::Result<()> {
        system::close(self.file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stored_fields::StoredFields;
    use crate::units::Units;

    fn description(nx: usize, ny: usize, case_bytes: usize) -> Description {
        Description {
            grid: Grid { nx, ny, periodic: [false; 2] },
            units: Units { dx: 0.5, dt: 0.25, density: 1.0, origin: [0.0; 2] },
            quantities: crate::physics::quantities::FieldQuantity::ALL.to_vec(),
            double: nx.is_multiple_of(2),
            case: "#".repeat(case_bytes),
        }
    }

    /// Lengths of 1, 2 and 3 are also those of attributes that lie between the datasets' own.
    #[test]
    fn a_room_that_is_opened_again_at_any_length_shows_any_other() {
        let folder = tempfile::tempdir().unwrap();
        let draft = Draft::of(&folder.path().join("fields.h5"));
        for description in [description(1, 1, 0), description(2, 3, 10), description(3, 2, 5000)] {
            let mut room = Room::create(&draft, &description, 4).unwrap();
            (0..4).for_each(|index| room.write_stamp(index, 10 * index, index as f64).unwrap());
            for shown in [1, 4, 2, 1, 3, 2, 4, 3, 1] {
                Room::open(&draft.path, &description).unwrap().unwrap().show(shown).unwrap();
                let stored = StoredFields::open(&draft.path).unwrap();
                assert!(!stored.is_spoilt);
                assert_eq!(stored.steps, [0, 10, 20, 30][..shown as usize]);
            }
        }
    }

    #[test]
    fn the_head_has_room_for_any_grid_case_and_number_of_snapshots() {
        let folder = tempfile::tempdir().unwrap();
        let draft = Draft::of(&folder.path().join("fields.h5"));
        for capacity in [1, 2, 5, 9, 17, 40, 130, 2100] {
            Room::create(&draft, &description(7, 5, 900), capacity).unwrap();
        }
        for case_bytes in [3000, 4000, 4100, 8100, 30_000, 66_000, 2_000_000] {
            for capacity in [1, 12] {
                Room::create(&draft, &description(3001, 2, case_bytes), capacity).unwrap();
            }
        }
    }
}

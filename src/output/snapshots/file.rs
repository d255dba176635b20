//! One file on the disk, with space for more snapshots than it shows.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::description::FieldsDescription;
use super::first_page::{FirstPage, PAGE_BYTES};
use super::head::{arrays_over_time, lasting_mask, lay_out};
use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::h5;
use crate::output::draft::Draft;
use crate::output::raw_h5::{FloatArray, RawArray, write_at, write_mask};
use crate::output::system;
use crate::physics::quantities::FieldQuantity;
use crate::stored_fields::StoredPose;

/// Of one entry of `/step` or `/time`.
const STAMP_BYTES: u64 = 8;

pub struct SnapshotFile {
    file: File,
    /// How many snapshots it has space for.
    pub capacity: u64,
    grid: Grid,
    first_page: FirstPage,
    fields: Vec<QuantityArray>,
    step_address: u64,
    time_address: u64,
    solid_address: u64,
    /// `None` if no body moves.
    pose_address: Option<u64>,
}

/// Where the snapshots of one quantity lie.
struct QuantityArray {
    quantity: FieldQuantity,
    array: FloatArray,
}

impl SnapshotFile {
    /// Makes the file of `draft`. It must be told how many snapshots to show before it is published.
    pub fn create(draft: &Draft, description: &FieldsDescription, capacity: u64) -> Result<SnapshotFile> {
        let layout = lay_out(draft, description, capacity as usize)?;
        draft.close(layout.create(draft)?)?;
        let opened = SnapshotFile::open(&draft.path, description).map_err(|cause| draft.failure(cause))?;
        opened.ok_or_else(|| draft.failure("HDF5 laid it out in an unknown way"))
    }

    /// `None` unless the file is laid out as `create` does it. Another program may have saved it again,
    /// and an earlier release may have given it fewer quantities.
    pub fn open(path: &Path, description: &FieldsDescription) -> io::Result<Option<SnapshotFile>> {
        let file = File::options().read(true).write(true).open(path)?;
        let first_page = FirstPage::read(&file)?;
        let tables = h5::open_unlocked(path).map_err(|error| io::Error::other(h5::cause(&error)))?;
        Ok(SnapshotFile::locate(&tables, file, first_page, description))
    }

    /// Finds every address in `tables`, which is the same file as the library reads it.
    fn locate(
        tables: &hdf5::File,
        file: File,
        mut first_page: FirstPage,
        description: &FieldsDescription,
    ) -> Option<SnapshotFile> {
        // Such a block would shift the addresses of the headers.
        if tables.userblock() != 0 {
            return None;
        }
        let capacity = tables.dataset("time").ok()?.storage_size() / STAMP_BYTES;
        for array in arrays_over_time(description, capacity as usize) {
            let dataset = dataset_for(tables, &array)?;
            let header = h5::header_address(tables, &array.name).ok()?;
            first_page.find_lengths(usize::try_from(header).ok()?, &dataset.shape())?;
        }
        if let Some(mask) = lasting_mask(description) {
            dataset_for(tables, &mask)?;
        }

        let mut fields = Vec::new();
        for &quantity in &description.quantities {
            let address = address_of_values(tables, quantity.name)?;
            fields.push(QuantityArray { quantity, array: FloatArray { address, float_type: description.float_type } });
        }
        Some(SnapshotFile {
            file,
            capacity,
            grid: description.grid,
            first_page,
            fields,
            step_address: address_of_values(tables, "step")?,
            time_address: address_of_values(tables, "time")?,
            solid_address: address_of_values(tables, "solid")?,
            pose_address: if description.has_motion() { Some(address_of_values(tables, "pose")?) } else { None },
        })
    }

    pub fn snapshot_bytes(&self) -> u64 {
        let bytes_per_site: u64 = self.fields.iter().map(|field| field.array.float_type.bytes()).sum();
        (bytes_per_site + u64::from(self.has_mask_in_each())) * self.grid.sites() as u64
    }

    fn has_mask_in_each(&self) -> bool {
        self.pose_address.is_some()
    }

    /// Writes some rows of snapshot `index`. Where no body moves, the first snapshot brings the mask of all.
    pub fn write_band(&mut self, index: u64, first_row: usize, band: &FieldSet) -> io::Result<()> {
        let first_site = (first_row * self.grid.nx) as u64;
        let first_element = index * self.grid.sites() as u64 + first_site;
        for field in &self.fields {
            field.array.write_rows(&mut self.file, first_element, &band[field.quantity])?;
        }
        if index == 0 || self.has_mask_in_each() {
            write_mask(&mut self.file, self.solid_address + first_element, &band.solid)?;
        }
        Ok(())
    }

    /// Takes over whatever `other` has of snapshot `index`, which it does not show yet. Both files have the
    /// same description.
    pub fn copy_hidden(&mut self, other: &mut SnapshotFile, index: u64) -> io::Result<()> {
        let sites = self.grid.sites() as u64;
        let first = index * sites;
        let copy = |from: u64, to: u64, bytes: u64| {
            (&other.file).seek(SeekFrom::Start(from))?;
            (&self.file).seek(SeekFrom::Start(to))?;
            io::copy(&mut (&other.file).take(bytes), &mut &self.file)
        };
        for (target, source) in self.fields.iter().zip(&other.fields) {
            let bytes = sites * source.array.float_type.bytes();
            copy(source.array.address_of(first), target.array.address_of(first), bytes)?;
        }
        if self.has_mask_in_each() {
            copy(other.solid_address + first, self.solid_address + first, sites)?;
        }
        Ok(())
    }

    /// All of snapshot `index` that is not on the grid. There is a pose for each body that moves.
    pub fn write_moment(&mut self, index: u64, step: u64, time: f64, poses: &[StoredPose]) -> io::Result<()> {
        if let Some(address) = self.pose_address {
            let bytes: &[u8] = bytemuck::cast_slice(poses);
            write_at(&mut self.file, address + bytes.len() as u64 * index, bytes)?;
        }
        write_at(&mut self.file, self.step_address + STAMP_BYTES * index, &step.to_ne_bytes())?;
        write_at(&mut self.file, self.time_address + STAMP_BYTES * index, &time.to_ne_bytes())
    }

    /// Makes the first `count` snapshots the ones that readers see.
    pub fn show(&mut self, count: u64) -> io::Result<()> {
        self.first_page.write_length(&mut self.file, count)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    pub fn close(self) -> io::Result<()> {
        system::close(self.file)
    }
}

/// The dataset of `array`'s name, if `array` can be written at its address, whatever length it shows.
fn dataset_for(tables: &hdf5::File, array: &RawArray) -> Option<hdf5::Dataset> {
    let dataset = tables.dataset(&array.name).ok()?;
    let has_same_type = dataset.dtype().ok() == hdf5::Datatype::from_descriptor(&array.element).ok();
    let has_same_space = dataset.storage_size() == array.bytes();
    let has_same_grid = dataset.shape().get(1..) == array.shape.get(1..);
    (has_same_type && has_same_space && has_same_grid).then_some(dataset)
}

/// `None` for values in the first page, which each `show` would put back to what they were.
fn address_of_values(tables: &hdf5::File, name: &str) -> Option<u64> {
    let address = tables.dataset(name).ok()?.offset()?;
    (address >= PAGE_BYTES as u64).then_some(address)
}

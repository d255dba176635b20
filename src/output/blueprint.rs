//! HDF5 files that the library lays out in memory, and that we write to the disk ourselves.
//!
//! The library cannot be trusted with a disk that fails. It holds writes back until a handle is
//! closed, where their errors are lost, and some of its versions crash after a failed close. So it
//! only draws up a file's *head*: the tables, the attributes and the small datasets. The large
//! arrays get addresses after the head, and take no memory, because the library never writes to them.

use std::collections::BTreeMap;
use std::ffi::{CString, c_void};
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use hdf5::dataset::{AllocTime, FillTime};
use hdf5::plist::FileAccess;
use hdf5::plist::file_access::{FileCloseDegree, LibraryVersion};
use hdf5::types::TypeDescriptor;
use hdf5::{H5Type, h5check};
use hdf5_sys::h5fd::{H5FD_file_image_callbacks_t, H5FD_file_image_op_t};
use hdf5_sys::{h5f, h5p};

use super::files::Draft;
use super::system;
use crate::error::Result;
use crate::h5;

/// What any head may take for its tables, and again for its values, on top of its own `Allowance`.
const BASIC_ALLOWANCE: usize = 6 * 1024;
/// The library's buffer grows by this much at a time.
const INCREMENT: usize = 1024;

/// A dataset whose values are written straight to the disk.
pub struct Array {
    pub name: &'static str,
    pub element: TypeDescriptor,
    pub shape: Vec<usize>,
}

impl Array {
    pub fn of<T: H5Type>(name: &'static str, shape: &[usize]) -> Array {
        Array { name, element: T::type_descriptor(), shape: shape.to_vec() }
    }

    pub fn of_reals(name: &'static str, shape: &[usize], double: bool) -> Array {
        if double { Array::of::<f64>(name, shape) } else { Array::of::<f32>(name, shape) }
    }
}

/// Upper bounds on the bytes of a head. What is not used stays as zeros.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// For the headers of datasets and groups.
    pub tables: usize,
    /// For texts, small datasets and the maps of virtual datasets.
    pub values: usize,
}

#[derive(Clone, Copy)]
pub enum Format {
    /// Its tables have no checksums, so a length in them can be changed in place.
    Earliest,
    /// That of HDF5 1.8, whose tables have checksums.
    Checksummed,
}

pub struct Blueprint {
    head: Vec<u8>,
    length: u64,
    addresses: BTreeMap<&'static str, u64>,
}

impl Blueprint {
    /// `describe` adds all that is not in `arrays`. It must not write to those, nor flush the file.
    pub fn draw(
        draft: &Draft,
        format: Format,
        allowance: Allowance,
        arrays: &[Array],
        describe: impl FnOnce(&hdf5::File) -> hdf5::Result<()>,
    ) -> Result<Blueprint> {
        // The library tells its open files apart by name, and would read one that exists.
        let name = format!("{}.in-memory", draft.path.display());
        let tables = BASIC_ALLOWANCE + allowance.tables;
        let values = BASIC_ALLOWANCE + allowance.values;
        h5::probe_memory(4 * (tables + values));
        let mut addresses = BTreeMap::new();
        let mut length = 0;
        let drawn = in_memory(&name, format, tables, |file| {
            // This holds a place before the arrays. The library frees it when it is dropped, and
            // takes what it needs from freed space before it goes to the file's end.
            let placeholder = reserve(file, &Array::of::<u8>("", &[values]), None)?;
            for array in arrays {
                let address = reserve(file, array, Some(array.name))?.offset();
                addresses.insert(array.name, address.ok_or("an array was given no address")?);
            }
            drop(placeholder);
            describe(file)?;
            length = file.size();
            Ok(())
        });
        let mut head = drawn.map_err(|error| draft.failure(h5::cause(&error)))?;

        let first_array = addresses.values().copied().min().unwrap_or(length);
        let beyond = head.split_off(head.len().min(first_array as usize));
        if beyond.iter().any(|byte| *byte != 0) {
            return Err(draft.failure("HDF5's tables outgrew the room that was kept for them"));
        }
        Ok(Blueprint { head, length, addresses })
    }

    /// Where the values of one of the arrays start.
    pub fn address(&self, array: &str) -> u64 {
        self.addresses[array]
    }

    pub fn has_the_layout_of(&self, other: &Blueprint) -> bool {
        self.addresses == other.addresses && self.length == other.length && self.head.len() == other.head.len()
    }

    /// Makes the file, at its full length. Its arrays read as zeros, and take no space until they are written.
    pub fn create(&self, draft: &Draft) -> Result<File> {
        let mut file = draft.create()?;
        system::allow_holes(&file);
        self.write_head(&mut file).map_err(|cause| draft.failure(cause))?;
        file.set_len(self.length).map_err(|cause| draft.failure(cause))?;
        Ok(file)
    }

    pub fn write_head(&self, file: &mut File) -> io::Result<()> {
        write_at(file, 0, &self.head)
    }
}

pub fn write_at(file: &mut File, address: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(address))?;
    file.write_all(bytes)
}

/// Writes `values` from element `first` on, into an array of f64 or f32 that starts at `address`.
pub fn write_reals(file: &mut File, address: u64, first: u64, values: &[f64], double: bool) -> io::Result<()> {
    if double {
        return write_at(file, address + 8 * first, bytemuck::cast_slice(values));
    }
    let singles: Vec<f32> = values.iter().map(|value| *value as f32).collect();
    write_at(file, address + 4 * first, bytemuck::cast_slice(&singles))
}

/// A contiguous dataset that has its address, and nothing written there.
fn reserve(file: &hdf5::File, array: &Array, name: Option<&str>) -> hdf5::Result<hdf5::Dataset> {
    file.new_dataset_builder()
        .empty_as(&array.element)
        .alloc_time(Some(AllocTime::Early))
        .fill_time(FillTime::Never)
        .shape(array.shape.as_slice())
        .create(name)
}

/// Lets `fill` make a file in memory, and gives its bytes as far as the last that was written.
///
/// The library's own call for those bytes would give the whole file, unwritten arrays and all. So it
/// is lent a buffer of ours, which is left when the file has been closed.
fn in_memory(
    name: &str,
    format: Format,
    table_bytes: usize,
    fill: impl FnOnce(&hdf5::File) -> hdf5::Result<()>,
) -> hdf5::Result<Vec<u8>> {
    extern "C" fn resize(_: *mut c_void, size: usize, _: H5FD_file_image_op_t, buffer: *mut c_void) -> *mut c_void {
        // SAFETY: this is `buffer` below, which nothing else touches while the file is open.
        let buffer = unsafe { &mut *buffer.cast::<Vec<u8>>() };
        buffer.resize(size, 0);
        buffer.as_mut_ptr().cast()
    }
    extern "C" fn keep_bytes(_: *mut c_void, _: H5FD_file_image_op_t, _: *mut c_void) -> i32 {
        0
    }
    extern "C" fn share_buffer(buffer: *mut c_void) -> *mut c_void {
        buffer
    }
    extern "C" fn keep_buffer(_: *mut c_void) -> i32 {
        0
    }

    let mut buffer: Vec<u8> = Vec::new();
    let mut callbacks = H5FD_file_image_callbacks_t {
        image_realloc: Some(resize),
        image_free: Some(keep_bytes),
        udata_copy: Some(share_buffer),
        udata_free: Some(keep_buffer),
        udata: (&raw mut buffer).cast(),
        ..Default::default()
    };
    let oldest = match format {
        Format::Earliest => LibraryVersion::Earliest,
        Format::Checksummed => LibraryVersion::V18,
    };
    let access = FileAccess::build()
        .core_options(INCREMENT, false)
        .libver_bounds(oldest, LibraryVersion::latest())
        .meta_block_size(table_bytes as u64)
        .fclose_degree(FileCloseDegree::Strong)
        .finish()?;
    let name = CString::new(name).map_err(|cause| cause.to_string())?;
    // SAFETY: the pointers outlive the calls, which hold the library's lock. The file is closed before
    // `buffer` is moved or dropped, and its strong close leaves no other handle that could write there.
    let file: hdf5::File = hdf5::sync::sync(|| unsafe {
        h5check(h5p::H5Pset_file_image_callbacks(access.id(), &mut callbacks))?;
        hdf5::from_id(h5check(h5f::H5Fcreate(name.as_ptr(), h5f::H5F_ACC_TRUNC, h5p::H5P_DEFAULT, access.id()))?)
    })?;
    fill(&file)?;
    file.close()?;
    Ok(buffer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_of_a_terabyte_takes_no_memory() {
        let draft = Draft::of(&tempfile::tempdir().unwrap().path().join("large.h5"));
        let arrays = [Array::of::<u8>("large", &[1 << 20, 1 << 20])];
        let allowance = Allowance { tables: 0, values: 0 };
        for format in [Format::Earliest, Format::Checksummed] {
            let describe = |file: &hdf5::File| h5::write_attribute(file, "case", h5::text("a text")?);
            let blueprint = Blueprint::draw(&draft, format, allowance, &arrays, describe).unwrap();
            assert!(blueprint.head.len() <= 2 * BASIC_ALLOWANCE);
            assert_eq!(blueprint.length, blueprint.address("large") + (1 << 40));
        }
    }
}

//! A file's head, and the addresses of the arrays that follow it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;

use hdf5::H5Type;
use hdf5::dataset::{AllocTime, FillTime};
use hdf5::types::TypeDescriptor;

use super::in_memory::{H5Format, build_in_memory};
use super::write::{FloatArray, write_at};
use crate::error::Result;
use crate::h5::{self, FloatType};
use crate::output::draft::Draft;
use crate::output::system;

/// What any head may take for its tables, and again for its values, on top of its own `HeadSize`. It covers
/// the root group, a few headers and the first heap of texts, which is 4 KiB however little it holds.
const BASIC_BYTES: usize = 6 * 1024;
/// The library holds a head in its caches as well as in our buffer, which is copied as it grows.
const MEMORY_PER_HEAD_BYTE: usize = 4;

/// A dataset whose values are written straight to the disk.
pub struct RawArray {
    pub name: String,
    pub element: TypeDescriptor,
    pub shape: Vec<usize>,
}

impl RawArray {
    pub fn of<T: H5Type>(name: &str, shape: &[usize]) -> RawArray {
        RawArray { name: name.to_owned(), element: T::type_descriptor(), shape: shape.to_vec() }
    }

    pub fn of_floats(name: &str, shape: &[usize], float_type: FloatType) -> RawArray {
        RawArray { name: name.to_owned(), element: float_type.descriptor(), shape: shape.to_vec() }
    }

    pub fn bytes(&self) -> u64 {
        let elements: u64 = self.shape.iter().map(|size| *size as u64).product();
        elements * self.element.size() as u64
    }

    /// Makes a contiguous dataset that has its address, and nothing written there.
    fn reserve(&self, file: &hdf5::File, name: Option<&str>) -> hdf5::Result<hdf5::Dataset> {
        file.new_dataset_builder()
            .empty_as(&self.element)
            .alloc_time(Some(AllocTime::Early))
            .fill_time(FillTime::Never)
            .shape(self.shape.as_slice())
            .create(name)
    }
}

/// Upper bounds on the bytes of a head. What is not used stays as zeros.
#[derive(Clone, Copy)]
pub struct HeadSize {
    /// For the headers of datasets and groups.
    pub tables: usize,
    /// For texts, small datasets and the maps of virtual datasets.
    pub values: usize,
}

pub struct H5Layout {
    head: Vec<u8>,
    file_length: u64,
    /// Where the values of each raw array start, by its name.
    addresses: BTreeMap<String, u64>,
}

impl H5Layout {
    /// `describe` adds all that is not in `arrays`. It must not write to those, nor flush the file.
    pub fn new(
        draft: &Draft,
        format: H5Format,
        head_size: HeadSize,
        arrays: &[RawArray],
        describe: &dyn Fn(&hdf5::File) -> hdf5::Result<()>,
    ) -> Result<H5Layout> {
        // The library tells its open files apart by name, and would read one that exists.
        let name = format!("{}.in-memory", draft.path.display());
        let table_bytes = BASIC_BYTES + head_size.tables;
        let value_bytes = BASIC_BYTES + head_size.values;
        h5::probe_memory(MEMORY_PER_HEAD_BYTE * (table_bytes + value_bytes));

        let mut addresses = BTreeMap::new();
        let mut file_length = 0;
        let built = build_in_memory(&name, format, table_bytes, &mut |file| {
            addresses = place_arrays(file, arrays, value_bytes)?;
            describe(file)?;
            file_length = file.size();
            Ok(())
        });
        let mut head = built.map_err(|error| draft.failure(h5::cause(&error)))?;

        let first_array = addresses.values().copied().min().unwrap_or(file_length);
        let beyond_head = head.split_off(head.len().min(first_array as usize));
        if beyond_head.iter().any(|byte| *byte != 0) {
            return Err(draft.failure("HDF5's tables outgrew the room that was kept for them"));
        }
        Ok(H5Layout { head, file_length, addresses })
    }

    /// Where the values of one of the arrays start.
    pub fn address(&self, array: &str) -> u64 {
        self.addresses[array]
    }

    pub fn float_array(&self, array: &str, float_type: FloatType) -> FloatArray {
        FloatArray { address: self.address(array), float_type }
    }

    /// Whether its head can be written over that of `other`.
    pub fn has_the_addresses_of(&self, other: &H5Layout) -> bool {
        self.addresses == other.addresses
            && self.file_length == other.file_length
            && self.head.len() == other.head.len()
    }

    /// Makes the file, at its full length. Its arrays read as zeros, and take no space until they are written.
    pub fn create(&self, draft: &Draft) -> Result<File> {
        let mut file = draft.create()?;
        system::allow_holes(&file);
        self.write_head(&mut file).map_err(|cause| draft.failure(cause))?;
        file.set_len(self.file_length).map_err(|cause| draft.failure(cause))?;
        Ok(file)
    }

    pub fn write_head(&self, file: &mut File) -> io::Result<()> {
        write_at(file, 0, &self.head)
    }
}

/// Gives `arrays` their addresses, and leaves `free_bytes` before the first for the rest of the head.
fn place_arrays(file: &hdf5::File, arrays: &[RawArray], free_bytes: usize) -> hdf5::Result<BTreeMap<String, u64>> {
    // The library frees a dataset without a name when that is dropped, and takes what it needs from freed
    // space before it goes to the file's end.
    let placeholder = RawArray::of::<u8>("", &[free_bytes]).reserve(file, None)?;
    let mut addresses = BTreeMap::new();
    for array in arrays {
        let dataset = array.reserve(file, Some(&array.name))?;
        let address = dataset.offset().ok_or("an array was given no address")?;
        addresses.insert(array.name.clone(), address);
    }
    drop(placeholder);
    Ok(addresses)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_of_a_terabyte_takes_no_memory() {
        let draft = Draft::of(&tempfile::tempdir().unwrap().path().join("large.h5"));
        let arrays = [RawArray::of::<u8>("large", &[1 << 20, 1 << 20])];
        let head_size = HeadSize { tables: 0, values: 0 };
        for format in [H5Format::Earliest, H5Format::Checksummed] {
            let describe = |file: &hdf5::File| h5::write_attribute(file, "case", h5::text("a text")?);
            let layout = H5Layout::new(&draft, format, head_size, &arrays, &describe).unwrap();
            assert!(layout.head.len() <= 2 * BASIC_BYTES);
            assert_eq!(layout.file_length, layout.address("large") + (1 << 40));
        }
    }
}

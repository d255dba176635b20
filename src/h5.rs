//! What all of our HDF5 files share.

use std::path::Path;

use hdf5::types::{FixedAscii, VarLenArray, VarLenUnicode};
use hdf5::{Dataset, File, FileBuilder, H5Type, Location, ObjectReference1};
use hdf5_sys::{h5a, h5p, h5t};

use crate::error::{Error, Result};
use crate::grid::{Grid, centres};
use crate::units::Units;

/// The library may crash when it is refused memory. So some is asked for first, where a refusal is reported.
pub fn probe_memory(bytes: usize) {
    const FOR_ANY_FILE: usize = 4 << 20;
    drop(std::hint::black_box(Vec::<u8>::with_capacity(FOR_ANY_FILE + bytes)));
}

/// For reading. It is without HDF5's own lock, so that a run can go on while its files are read.
pub fn builder() -> FileBuilder {
    probe_memory(0);
    let mut builder = File::with_options();
    builder.fapl().file_locking(false);
    builder
}

/// HDF5 buries the system's own words in a long account of its call.
pub fn cause(error: &hdf5::Error) -> String {
    let text = error.to_string();
    let quoted = text.split("error message = '").nth(1).and_then(|rest| rest.split('\'').next());
    quoted.map_or(text.clone(), str::to_owned)
}

pub fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("{} is damaged, or is not one of this program's files: {cause}", path.display()))
        .help("put back a good copy, or run the case again")
}

/// Opens a file whose `format_version` is at most `newest`.
pub fn open(path: &Path, newest: u32) -> Result<File> {
    if !path.is_file() {
        return Err(
            Error::input(format!("there is no file {}", path.display())).help("give the folder of a run that wrote it")
        );
    }
    let file = builder().open(path).map_err(|error| damaged(path, cause(&error)))?;
    let version: u32 = read_attribute(&file, "format_version").map_err(|error| damaged(path, cause(&error)))?;
    if version > newest {
        return Err(Error::input(format!(
            "{} has format version {version}, which is newer than this program's {newest}",
            path.display()
        ))
        .help("use the release of lbm that wrote it, or a later one"));
    }
    Ok(file)
}

/// The resolved case in a file, if that is one of ours.
pub fn stored_case(path: &Path) -> Option<String> {
    let file = open(path, u32::MAX).ok()?;
    read_attribute::<VarLenUnicode>(&file, "case").ok().map(|case| case.to_string())
}

/// Where the header of the dataset called `name` lies in the file.
pub fn header_address(file: &File, name: &str) -> hdf5::Result<u64> {
    let reference = file.reference::<ObjectReference1>(name)?;
    // SAFETY: this type is a transparent `hobj_ref_t`, which the library defines as the object's address.
    Ok(unsafe { std::mem::transmute::<ObjectReference1, u64>(reference) })
}

pub fn read_attribute<T: H5Type>(location: &Location, name: &str) -> hdf5::Result<T> {
    location.attr(name)?.read_scalar()
}

pub fn write_attribute<T: H5Type>(location: &Location, name: &str, value: T) -> hdf5::Result<()> {
    location.new_attr::<T>().create(name)?.write_scalar(&value)
}

pub fn text(value: &str) -> hdf5::Result<VarLenUnicode> {
    value.replace('\0', "").parse().map_err(|_| "a text cannot be stored".into())
}

/// `/x` and `/y`: the centres of the cells.
pub fn write_coordinates(file: &File, grid: Grid, units: Units) -> hdf5::Result<()> {
    [("x", 0), ("y", 1)].into_iter().try_for_each(|(name, axis)| {
        let values: Vec<f64> = centres(grid.cells()[axis]).into_iter().map(|at| units.to_case([at; 2])[axis]).collect();
        file.new_dataset_builder().with_data(&values).create(name).map(drop)
    })
}

/// The library's test for a dimension scale accepts only a string that ends in a null, and the
/// crate makes only padded ones.
fn write_terminated(dataset: &Dataset, name: &std::ffi::CStr, value: &str) -> hdf5::Result<()> {
    let (datatype, space) = (hdf5::Datatype::from_type::<FixedAscii<1>>()?, hdf5::Dataspace::try_new(())?);
    let bytes = [value.as_bytes(), &[0]].concat();
    // SAFETY: the handles outlive the calls, the datatype is our own copy, `bytes` has its size,
    // and the closure holds the library's lock.
    let statuses = hdf5::sync::sync(|| unsafe {
        let typed = h5t::H5Tset_size(datatype.id(), bytes.len())
            .min(h5t::H5Tset_strpad(datatype.id(), h5t::H5T_str_t::H5T_STR_NULLTERM));
        let attribute =
            h5a::H5Acreate2(dataset.id(), name.as_ptr(), datatype.id(), space.id(), h5p::H5P_DEFAULT, h5p::H5P_DEFAULT);
        [typed, h5a::H5Awrite(attribute, datatype.id(), bytes.as_ptr().cast()), h5a::H5Aclose(attribute)]
    });
    if statuses.iter().all(|status| *status >= 0) { Ok(()) } else { Err("a dimension cannot be named".into()) }
}

#[derive(H5Type, Clone, Copy)]
#[repr(C)]
struct BackReference {
    dataset: ObjectReference1,
    dimension: i32,
}

/// Names the dimensions of each dataset after the coordinate datasets, as netCDF and xarray expect.
pub fn attach_scales(file: &File, datasets: &[(&str, &[&str])]) -> hdf5::Result<()> {
    let mut users: std::collections::BTreeMap<&str, Vec<BackReference>> = Default::default();
    for (name, scales) in datasets {
        let mut list = Vec::new();
        for (dimension, scale) in (0..).zip(*scales) {
            list.push(VarLenArray::from_slice(&[file.reference::<ObjectReference1>(scale)?]));
            users.entry(scale).or_default().push(BackReference { dataset: file.reference(name)?, dimension });
        }
        file.dataset(name)?.new_attr_builder().with_data(&list).create("DIMENSION_LIST")?;
    }
    for (name, list) in users {
        let scale = file.dataset(name)?;
        write_terminated(&scale, c"CLASS", "DIMENSION_SCALE")?;
        write_terminated(&scale, c"NAME", name)?;
        scale.new_attr_builder().with_data(&list).create("REFERENCE_LIST")?;
    }
    Ok(())
}

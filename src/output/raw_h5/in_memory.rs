//! Has the HDF5 library make a file in a buffer of ours.

use std::ffi::{CString, c_void};

use hdf5::h5check;
use hdf5::plist::FileAccess;
use hdf5::plist::file_access::{FileCloseDegree, LibraryVersion};
use hdf5_sys::h5fd::{H5FD_file_image_callbacks_t, H5FD_file_image_op_t};
use hdf5_sys::{h5f, h5p};

/// The buffer grows by this many bytes at a time. It is small, so that the buffer ends near the last byte written.
const BUFFER_INCREMENT: usize = 1024;

#[derive(Clone, Copy)]
pub enum H5Format {
    /// Its tables have no checksums, so a length in them can be changed in place.
    Earliest,
    /// That of HDF5 1.8, whose tables have checksums.
    Checksummed,
}

/// Lets `fill` make a file in memory, and gives its bytes as far as the last that was written.
///
/// The library's own call for those bytes would give the whole file, unwritten arrays and all. So it
/// is lent a buffer of ours, which is left when the file has been closed.
pub fn build_in_memory(
    name: &str,
    format: H5Format,
    table_bytes: usize,
    fill: &mut dyn FnMut(&hdf5::File) -> hdf5::Result<()>,
) -> hdf5::Result<Vec<u8>> {
    // A file that fails to close stays open, and the library may write to it as late as the exit. So only a
    // clean close takes the buffer back.
    let buffer: *mut Vec<u8> = Box::into_raw(Box::default());
    let mut callbacks = H5FD_file_image_callbacks_t {
        image_realloc: Some(resize),
        image_free: Some(keep_bytes),
        udata_copy: Some(share_buffer),
        udata_free: Some(keep_buffer),
        udata: buffer.cast(),
        ..Default::default()
    };
    let oldest = match format {
        H5Format::Earliest => LibraryVersion::Earliest,
        H5Format::Checksummed => LibraryVersion::V18,
    };
    let access = FileAccess::build()
        .core_options(BUFFER_INCREMENT, false)
        .libver_bounds(oldest, LibraryVersion::latest())
        .meta_block_size(table_bytes as u64)
        .fclose_degree(FileCloseDegree::Strong)
        .finish()?;
    let name = CString::new(name).map_err(|cause| cause.to_string())?;
    // SAFETY: the pointers outlive the calls, which hold the library's lock, and `buffer` outlives the file.
    let file: hdf5::File = hdf5::sync::sync(|| unsafe {
        h5check(h5p::H5Pset_file_image_callbacks(access.id(), &mut callbacks))?;
        hdf5::from_id(h5check(h5f::H5Fcreate(name.as_ptr(), h5f::H5F_ACC_TRUNC, h5p::H5P_DEFAULT, access.id()))?)
    })?;
    let filled = fill(&file);
    file.close()?;
    // SAFETY: it is the box from above, and a strong close leaves no other handle that could write there.
    let bytes = unsafe { Box::from_raw(buffer) };
    filled?;
    Ok(*bytes)
}

// The library calls these in place of its own allocator. It may resize the buffer, but never copies or frees it.

extern "C" fn resize(_: *mut c_void, size: usize, _: H5FD_file_image_op_t, buffer: *mut c_void) -> *mut c_void {
    // SAFETY: this is the buffer of `build_in_memory`, which nothing else touches while the file is open.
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

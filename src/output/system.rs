//! Where the systems differ about files.

use std::fs::File;
use std::io;

/// Whether a write or a rename failed because another program has the file open. That happens on
/// Windows and on its shares, where a reader's lock binds everyone.
pub fn is_held(error: &io::Error) -> bool {
    // Access denied, a sharing violation, a lock violation, and a part that is mapped into memory.
    const ON_WINDOWS: [i32; 4] = [5, 32, 33, 1224];
    let is_windows_code = error.raw_os_error().is_some_and(|code| ON_WINDOWS.contains(&code));
    error.kind() == io::ErrorKind::ResourceBusy || (cfg!(windows) && is_windows_code)
}

/// Closes a file and hears the answer. A network file system may only now say that the disk is full.
#[cfg(unix)]
pub fn close(file: File) -> io::Result<()> {
    use std::os::fd::IntoRawFd;

    // SAFETY: the descriptor is ours, and is not used again.
    if unsafe { libc::close(file.into_raw_fd()) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(not(unix))]
pub fn close(file: File) -> io::Result<()> {
    drop(file);
    Ok(())
}

/// NTFS fills all that lies before a write with zeros, unless the file is marked as sparse.
#[cfg(windows)]
pub fn allow_holes(file: &File) {
    use std::ffi::c_void;
    use std::os::windows::io::AsRawHandle;
    use std::ptr::{null, null_mut};

    const FSCTL_SET_SPARSE: u32 = 0x0009_00C4;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn DeviceIoControl(
            device: *mut c_void,
            code: u32,
            input: *const c_void,
            input_bytes: u32,
            output: *mut c_void,
            output_bytes: u32,
            returned_bytes: *mut u32,
            overlapped: *mut c_void,
        ) -> i32;
    }
    let mut returned = 0;
    // A file system without sparse files refuses, and the file is then merely larger.
    // SAFETY: the handle is open and synchronous, and this request takes no buffers.
    unsafe {
        DeviceIoControl(file.as_raw_handle(), FSCTL_SET_SPARSE, null(), 0, null_mut(), 0, &mut returned, null_mut());
    }
}

#[cfg(not(windows))]
pub fn allow_holes(_: &File) {}

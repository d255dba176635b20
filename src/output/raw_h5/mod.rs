//! HDF5 files that the library lays out in memory, and that we write to the disk ourselves.
//!
//! The library cannot be trusted with a disk that fails. It holds writes back until a handle is
//! closed, where their errors are lost, and some of its versions crash after a failed close. So it
//! only makes a file's *head*: the tables, the attributes and the small datasets. The large
//! arrays get addresses after the head, and take no memory, because the library never writes to them.

mod in_memory;
mod layout;
mod write;

pub use in_memory::H5Format;
pub use layout::{H5Layout, HeadSize, RawArray};
pub use write::{FloatArray, write_at, write_mask};

//! `checkpoint.h5`: named arrays of rows and a JSON record, all under one checksum.
//!
//! What the arrays and the record hold is the caller's affair.

mod format;
mod reader;
mod write_behind;
mod writer;

pub use reader::Checkpoint;
pub use writer::{CheckpointArray, CheckpointWriter};

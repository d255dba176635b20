//! The files of a run. Nothing outside this module names hdf5.

mod animation;
mod blueprint;
mod checkpoint;
mod dataset;
mod fields_writer;
mod files;
mod folder;
mod manifest;
mod mp4;
mod room;
mod system;
mod worker;
mod xdmf;

pub use animation::{animate, read_frame};
pub use checkpoint::{Checkpoint, CheckpointWriter, StateArray};
pub use dataset::write_dataset;
pub use fields_writer::{Description, FieldsWriter};
pub use files::{Cell, csv_row, file_stem, write_csv, write_png, write_whole};
pub use folder::Folder;
pub use manifest::Manifest;
pub use mp4::require_ffmpeg;
pub use worker::Worker;

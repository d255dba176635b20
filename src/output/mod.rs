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
pub mod report;
mod room;
mod series;
mod summary;
mod system;
mod worker;
mod xdmf;

pub use animation::animate;
pub use checkpoint::{Checkpoint, CheckpointWriter, StateArray};
pub use dataset::write_dataset;
pub use fields_writer::{Description, FieldsWriter};
pub use files::{Cell, file_stem, write_csv, write_png, write_whole};
pub use folder::Folder;
pub use manifest::Manifest;
pub use mp4::require_ffmpeg;
pub use series::{Series, SeriesFile};
pub use summary::{
    BodySummary, Divergence, Lattice, LineSummary, ProbeSummary, Reference, SideSummary, Status, Summary,
};
pub use worker::Worker;

//! Joins frames into a film. They are read back from the disk a few at a time, so memory does not
//! grow with their number, and a resumed run's film is whole.

mod animate;
mod frames;
mod gif;
mod mp4;

pub use animate::animate;
pub use mp4::require_ffmpeg;

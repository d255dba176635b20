//! Joins frames into a film. They come a few at a time, so memory does not grow with their number: to a GIF as they
//! are drawn, or else back from the disk, so that a resumed run's film is whole.

mod animate;
mod frames;
mod gif;
mod gif_colours;
mod mp4;

pub use animate::animate;
pub use gif::GifFilm;
pub use gif_colours::{GifColours, GifFrame};
pub use mp4::require_ffmpeg;

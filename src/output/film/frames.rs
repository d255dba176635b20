//! The frames of a film, all at one size.

use std::path::{Path, PathBuf};

use image::{RgbImage, imageops};

use crate::error::Result;
use crate::output::png::read_frame;

/// A GIF counts time in hundredths of a second, so this must divide 100.
pub const FRAMES_PER_SECOND: u16 = 25;

pub struct FilmFrames<'a> {
    pub paths: &'a [PathBuf],
    pub width: u32,
    pub height: u32,
}

impl FilmFrames<'_> {
    /// The film has the size of its last frame. `None` if there are no frames.
    pub fn open(paths: &[PathBuf]) -> Result<Option<FilmFrames<'_>>> {
        let Some(last) = paths.last() else { return Ok(None) };
        let (width, height) = read_frame(last)?.dimensions();
        Ok(Some(FilmFrames { paths, width, height }))
    }

    /// A frame from before a change of size is scaled to the present one.
    pub fn read(&self, path: &Path) -> Result<RgbImage> {
        let frame = read_frame(path)?;
        if frame.dimensions() == (self.width, self.height) {
            return Ok(frame);
        }
        Ok(imageops::resize(&frame, self.width, self.height, imageops::Triangle))
    }
}

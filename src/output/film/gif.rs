//! Writes a GIF, frame by frame.

use std::path::Path;

use rayon::prelude::*;

use super::frames::FilmFrames;
use super::gif_colours::{GifColours, GifFrame};
use crate::error::{Error, Result};
use crate::output::draft::Draft;

/// Frames are compressed side by side, this many a thread. More would even out the load, and take more memory.
const FRAMES_PER_THREAD: usize = 4;
/// Bytes are gathered up to this many. The file is open only while they are added, since a sweep has hundreds of films
/// under way.
const BYTES_AT_ONCE: usize = 1 << 19;

/// A GIF on its way. Dropping it unpublished deletes it.
pub struct GifFilm {
    draft: Draft,
    /// It holds the bytes that the draft does not have yet.
    encoder: gif::Encoder<Vec<u8>>,
    frame_count: u64,
}

impl GifFilm {
    /// The film has the size of its `first` frame.
    pub fn begin(path: &Path, colours: &GifColours, first: &GifFrame) -> Result<GifFilm> {
        let draft = Draft::with_contents(path, &[])?;
        let mut encoder = gif::Encoder::new(Vec::new(), first.0.width, first.0.height, colours.palette.as_flattened())
            .map_err(|cause| draft.failure(cause))?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(|cause| draft.failure(cause))?;
        let mut film = GifFilm { draft, encoder, frame_count: 0 };
        film.add(first)?;
        Ok(film)
    }

    pub fn add(&mut self, frame: &GifFrame) -> Result<()> {
        self.encoder.write_lzw_pre_encoded_frame(&frame.0).map_err(|cause| self.draft.failure(cause))?;
        self.frame_count += 1;
        let gathered = self.encoder.get_mut();
        if gathered.len() >= BYTES_AT_ONCE {
            self.draft.append(gathered)?;
            gathered.clear();
        }
        Ok(())
    }

    pub fn frame_count(&self) -> u64 {
        self.frame_count
    }

    pub fn publish(self) -> Result<()> {
        let GifFilm { draft, encoder, .. } = self;
        let rest = encoder.into_inner().map_err(|cause| draft.failure(cause))?;
        draft.append(&rest)?;
        draft.publish()
    }
}

/// Makes the GIF at `path` from frames on the disk.
pub fn write_gif(path: &Path, frames: &FilmFrames, palette: &[[u8; 3]]) -> Result<()> {
    let colours = GifColours::new(palette);
    let compress = |file: &Path| {
        let compressed = colours.compress(&frames.read(file)?);
        compressed.ok_or_else(|| Error::writing(path, "a GIF has at most 65535 pixels a side"))
    };
    let mut film: Option<GifFilm> = None;
    for batch in frames.paths.chunks(FRAMES_PER_THREAD * rayon::current_num_threads()) {
        let compressed: Result<Vec<GifFrame>> = batch.par_iter().map(|file| compress(file)).collect();
        for frame in compressed? {
            match &mut film {
                Some(film) => film.add(&frame)?,
                None => film = Some(GifFilm::begin(path, &colours, &frame)?),
            }
        }
    }
    film.map_or(Ok(()), GifFilm::publish)
}

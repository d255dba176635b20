//! Encodes frames as a GIF, with one palette for all of them.

use std::io::BufWriter;

use image::RgbImage;
use rayon::prelude::*;

use super::frames::{FRAMES_PER_SECOND, FilmFrames};
use crate::error::Result;
use crate::output::draft::Draft;

/// The highest bits of each channel that choose a colour of the palette. Each more makes the table of
/// nearest colours eight times larger.
const CHANNEL_BITS: usize = 6;
const HIGHEST_LEVEL: usize = (1 << CHANNEL_BITS) - 1;
/// Frames are compressed side by side, this many a thread. More would even out the load, and take more memory.
const FRAMES_PER_THREAD: usize = 4;

pub fn write_gif(draft: &Draft, frames: &FilmFrames, palette: &[[u8; 3]]) -> Result<()> {
    let too_large = |_| draft.failure("a GIF has at most 65535 pixels a side");
    let width = u16::try_from(frames.width).map_err(too_large)?;
    let height = u16::try_from(frames.height).map_err(too_large)?;
    let buffered = BufWriter::new(draft.create()?);
    let mut encoder =
        gif::Encoder::new(buffered, width, height, palette.as_flattened()).map_err(|cause| draft.failure(cause))?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(|cause| draft.failure(cause))?;

    let colours = NearestColours::new(palette);
    for batch in frames.paths.chunks(FRAMES_PER_THREAD * rayon::current_num_threads()) {
        let compressed: Result<Vec<gif::Frame>> =
            batch.par_iter().map(|path| Ok(compress(&frames.read(path)?, &colours))).collect();
        for frame in compressed? {
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(|cause| draft.failure(cause))?;
        }
    }
    let buffered = encoder.into_inner().map_err(|cause| draft.failure(cause))?;
    let file = buffered.into_inner().map_err(|cause| draft.failure(cause))?;
    draft.close(file)
}

/// The size of `picture` is known to fit a GIF.
fn compress(picture: &RgbImage, colours: &NearestColours) -> gif::Frame<'static> {
    let (pixels, _) = picture.as_chunks();
    let indices: Vec<u8> = pixels.iter().map(|pixel| colours.index_for(*pixel)).collect();
    let mut frame = gif::Frame {
        width: picture.width() as u16,
        height: picture.height() as u16,
        delay: 100 / FRAMES_PER_SECOND,
        buffer: indices.into(),
        ..Default::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}

/// The index in a palette of the nearest to each colour. Its key is the highest bits of red, green and blue.
struct NearestColours(Vec<u8>);

impl NearestColours {
    fn new(palette: &[[u8; 3]]) -> NearestColours {
        let keys = 0..1 << (3 * CHANNEL_BITS);
        NearestColours(keys.into_par_iter().map(|key| nearest(palette, colour_of_key(key))).collect())
    }

    fn index_for(&self, colour: [u8; 3]) -> u8 {
        let [red, green, blue] = colour.map(|channel| usize::from(channel) >> (8 - CHANNEL_BITS));
        self.0[red << (2 * CHANNEL_BITS) | green << CHANNEL_BITS | blue]
    }
}

fn colour_of_key(key: usize) -> [i32; 3] {
    let levels = [key >> (2 * CHANNEL_BITS), key >> CHANNEL_BITS, key];
    levels.map(|level| ((level & HIGHEST_LEVEL) * 255 / HIGHEST_LEVEL) as i32)
}

fn nearest(palette: &[[u8; 3]], colour: [i32; 3]) -> u8 {
    let squared_distance =
        |other: [u8; 3]| -> i32 { (0..3).map(|channel| (colour[channel] - i32::from(other[channel])).pow(2)).sum() };
    (0..palette.len()).min_by_key(|index| squared_distance(palette[*index])).unwrap_or(0) as u8
}

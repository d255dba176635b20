//! Joins frames into a film. They are read back from the disk a few at a time, so memory does not
//! grow with their number, and a resumed run's film is whole.

use std::path::{Path, PathBuf};

use image::RgbImage;
use rayon::prelude::*;

use super::files::Draft;
use super::mp4::write_mp4;
use super::system;
use crate::error::{Error, Result};
use crate::picture::Animation;

pub const FRAMES_A_SECOND: u16 = 25;

pub fn read_frame(path: &Path) -> Result<RgbImage> {
    let unreadable = |cause| {
        Error::machine(format!("cannot read {}: {cause}", path.display())).help("draw the frames again with lbm render")
    };
    let mut reader = image::ImageReader::open(path).map_err(|cause| unreadable(cause.into()))?;
    reader.no_limits();
    Ok(reader.decode().map_err(unreadable)?.into_rgb8())
}

/// Frames from before a change of size are scaled to the present one.
fn read_sized(path: &Path, (width, height): (u32, u32)) -> Result<RgbImage> {
    let frame = read_frame(path)?;
    Ok(if frame.dimensions() == (width, height) {
        frame
    } else {
        image::imageops::resize(&frame, width, height, image::imageops::Triangle)
    })
}

/// `palette` has the 256 colours of a GIF. Without frames, there is no film.
pub fn animate(path: &Path, kind: Animation, frames: &[PathBuf], palette: &[[u8; 3]]) -> Result<()> {
    let Some(last) = frames.last() else { return Ok(()) };
    let size = read_frame(last)?.dimensions();
    let read = |index: usize| read_sized(&frames[index], size);
    let draft = Draft::of(path);
    match kind {
        Animation::Gif => write_gif(&draft, size, frames.len(), read, palette)?,
        Animation::Mp4 => write_mp4(&draft, size, (0..frames.len()).map(read))?,
    }
    draft.publish()
}

/// The nearest of `palette` for each colour of six bits a channel.
fn nearest_colours(palette: &[[u8; 3]]) -> Vec<u8> {
    let nearest = |key: i32| {
        let colour = [key >> 12, key >> 6 & 63, key & 63].map(|level| level * 255 / 63);
        let distance = |index: &usize| (0..3).map(|k| (colour[k] - i32::from(palette[*index][k])).pow(2)).sum::<i32>();
        (0..palette.len()).min_by_key(distance).unwrap_or(0) as u8
    };
    (0..1 << 18).into_par_iter().map(nearest).collect()
}

fn write_gif(
    draft: &Draft,
    size: (u32, u32),
    count: usize,
    read: impl Fn(usize) -> Result<RgbImage> + Sync,
    palette: &[[u8; 3]],
) -> Result<()> {
    let [Ok(width), Ok(height)] = [size.0, size.1].map(u16::try_from) else {
        return Err(draft.failure("a GIF has at most 65535 pixels a side"));
    };
    let file = draft.create()?;
    let mut encoder = gif::Encoder::new(std::io::BufWriter::new(file), width, height, palette.as_flattened())
        .map_err(|cause| draft.failure(cause))?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(|cause| draft.failure(cause))?;
    let nearest = nearest_colours(palette);
    let compress = |index: usize| {
        let key = |[red, green, blue]: &[u8; 3]| {
            usize::from(red >> 2) << 12 | usize::from(green >> 2) << 6 | usize::from(blue >> 2)
        };
        let indices: Vec<u8> = read(index)?.as_chunks().0.iter().map(|pixel| nearest[key(pixel)]).collect();
        let mut frame =
            gif::Frame { width, height, delay: 100 / FRAMES_A_SECOND, buffer: indices.into(), ..Default::default() };
        frame.make_lzw_pre_encoded();
        Ok(frame)
    };
    let batch = 4 * rayon::current_num_threads();
    for first in (0..count).step_by(batch) {
        for frame in (first..count.min(first + batch)).into_par_iter().map(compress).collect::<Result<Vec<_>>>()? {
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(|cause| draft.failure(cause))?;
        }
    }
    let buffered = encoder.into_inner().map_err(|cause| draft.failure(cause))?;
    let file = buffered.into_inner().map_err(|cause| draft.failure(cause))?;
    system::close(file).map_err(|cause| draft.failure(cause))
}

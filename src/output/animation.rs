//! Joins frames into a film. They are read back from the disk a few at a time, so memory does not
//! grow with their number, and a resumed run's film is whole.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use image::RgbImage;
use rayon::prelude::*;

use super::files::Draft;
use crate::error::{Error, Result};
use crate::render::Animation;

const FRAMES_A_SECOND: u16 = 25;

pub fn require_ffmpeg() -> Result<()> {
    let found = Command::new("ffmpeg")
        .arg("-version")
        .stdin(Stdio::null())
        .output()
        .is_ok_and(|output| output.status.success());
    if found {
        return Ok(());
    }
    Err(Error::input("an MP4 needs ffmpeg, which was not found")
        .help("install ffmpeg and put it on the PATH, or use animation = \"gif\""))
}

pub(super) fn read_frame(path: &Path) -> Result<RgbImage> {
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

/// `palette` has the 256 colours of a GIF. There is at least one frame.
pub fn animate(
    path: &Path,
    kind: Animation,
    count: u64,
    frame: impl Fn(u64) -> PathBuf + Sync,
    palette: &[[u8; 3]],
) -> Result<()> {
    let (draft, size) = (Draft::of(path), read_frame(&frame(count - 1))?.dimensions());
    let read = |index: u64| read_sized(&frame(index), size);
    match kind {
        Animation::Gif => write_gif(&draft, size, count, read, palette)?,
        Animation::Mp4 => write_mp4(&draft, size, count, read)?,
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
    count: u64,
    read: impl Fn(u64) -> Result<RgbImage> + Sync,
    palette: &[[u8; 3]],
) -> Result<()> {
    let [Ok(width), Ok(height)] = [size.0, size.1].map(u16::try_from) else {
        return Err(draft.failure("a GIF has at most 65535 pixels a side"));
    };
    let file = std::fs::File::create(&draft.path).map_err(|cause| draft.failure(cause))?;
    let mut encoder = gif::Encoder::new(std::io::BufWriter::new(file), width, height, palette.as_flattened())
        .map_err(|cause| draft.failure(cause))?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(|cause| draft.failure(cause))?;
    let nearest = nearest_colours(palette);
    let compress = |index: u64| {
        let key = |[red, green, blue]: &[u8; 3]| {
            usize::from(red >> 2) << 12 | usize::from(green >> 2) << 6 | usize::from(blue >> 2)
        };
        let indices: Vec<u8> = read(index)?.as_chunks().0.iter().map(|pixel| nearest[key(pixel)]).collect();
        let mut frame =
            gif::Frame { width, height, delay: 100 / FRAMES_A_SECOND, buffer: indices.into(), ..Default::default() };
        frame.make_lzw_pre_encoded();
        Ok(frame)
    };
    let batch = 4 * rayon::current_num_threads() as u64;
    for first in (0..count).step_by(batch as usize) {
        for frame in (first..count.min(first + batch)).into_par_iter().map(compress).collect::<Result<Vec<_>>>()? {
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(|cause| draft.failure(cause))?;
        }
    }
    encoder.into_inner().map_err(|cause| draft.failure(cause))?.flush().map_err(|cause| draft.failure(cause))
}

fn write_mp4(
    draft: &Draft,
    (width, height): (u32, u32),
    count: u64,
    read: impl Fn(u64) -> Result<RgbImage>,
) -> Result<()> {
    // With this prefix, ffmpeg takes no part of the path for an option or a protocol.
    let mut output = std::ffi::OsString::from("file:");
    output.push(&draft.path);
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-y", "-loglevel", "error", "-xerror", "-f", "rawvideo", "-pixel_format", "rgb24"])
        .args(["-video_size", &format!("{width}x{height}"), "-framerate", &FRAMES_A_SECOND.to_string(), "-i", "pipe:0"])
        .args([
            "-vf",
            "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white",
            "-pix_fmt",
            "yuv420p",
            "-movflags",
            "+faststart",
            "-f",
            "mp4",
        ])
        .arg(output)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|cause| draft.failure(format!("ffmpeg did not start: {cause}")))?;
    let feed = |mut pipe: std::process::ChildStdin| {
        (0..count).try_for_each(|index| pipe.write_all(&read(index)?).map_err(|cause| draft.failure(cause)))
    };
    let fed = ffmpeg.stdin.take().map_or(Ok(()), feed);
    let outcome = ffmpeg.wait_with_output().map_err(|cause| draft.failure(cause))?;
    if outcome.status.success() {
        fed
    } else {
        Err(draft.failure(format!("ffmpeg failed: {}", String::from_utf8_lossy(&outcome.stderr).trim())))
    }
}

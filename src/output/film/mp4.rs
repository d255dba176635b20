//! Has ffmpeg encode frames as an MP4, with the best encoder that it was built with.

use std::ffi::OsString;
use std::io::Write;
use std::process::{ChildStdin, Command, Stdio};

use image::RgbImage;

use super::frames::{FRAMES_PER_SECOND, FilmFrames};
use crate::error::{Error, Result};
use crate::output::draft::Draft;

/// In bits a second. The bounds keep a small film sharp and a huge one playable.
const MIN_BIT_RATE: u64 = 1_000_000;
const MAX_BIT_RATE: u64 = 100_000_000;

pub fn require_ffmpeg() -> Result<()> {
    let answer = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output();
    if answer.is_ok_and(|answer| answer.status.success()) {
        return Ok(());
    }
    Err(Error::input("an MP4 needs ffmpeg, which was not found")
        .help("install ffmpeg and put it on the PATH, or use animation = \"gif\""))
}

pub fn write_mp4(draft: &Draft, frames: &FilmFrames) -> Result<()> {
    let preferred = [VideoEncoder::X264, VideoEncoder::OpenH264];
    let encoder = preferred.into_iter().find(|encoder| encoder.works(draft, frames)).unwrap_or(VideoEncoder::Mpeg4);
    // With this prefix, ffmpeg takes no part of the path for an option or a protocol.
    let mut output = OsString::from("file:");
    output.push(&draft.path);
    let mut command = encoder.command(frames);
    command.args(["-movflags", "+faststart", "-f", "mp4"]).arg(output);
    run_ffmpeg(draft, command, frames.paths.iter().map(|path| frames.read(path)))
}

#[derive(Clone, Copy)]
enum VideoEncoder {
    X264,
    /// Fedora's H.264. It may be listed and still be a stub, so each encoder is tried, not looked up.
    OpenH264,
    /// MPEG-4 part 2, which every ffmpeg has, but which browsers do not play.
    Mpeg4,
}

impl VideoEncoder {
    /// The command that reads raw frames from its input. It still needs its output.
    fn command(self, frames: &FilmFrames) -> Command {
        let mut command = Command::new("ffmpeg");
        command.args(["-y", "-loglevel", "error", "-xerror", "-f", "rawvideo", "-pixel_format", "rgb24"]);
        command.args(["-video_size", &format!("{}x{}", frames.width, frames.height)]);
        command.args(["-framerate", &FRAMES_PER_SECOND.to_string(), "-i", "pipe:0"]);
        // This format keeps one colour for each square of four pixels, so the sides must be even.
        command.args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white", "-pix_fmt", "yuv420p"]);
        // Left to itself, an ffmpeg without libx264 aims at 200 kbit/s, whatever the film's size.
        match self {
            VideoEncoder::X264 => command.args(["-c:v", "libx264"]),
            VideoEncoder::OpenH264 => command.args(["-c:v", "libopenh264", "-b:v", &bit_rate(frames).to_string()]),
            VideoEncoder::Mpeg4 => command.args(["-c:v", "mpeg4", "-q:v", "2"]),
        };
        command
    }

    /// Whether it encodes a blank frame of the film's size.
    fn works(self, draft: &Draft, frames: &FilmFrames) -> bool {
        let mut command = self.command(frames);
        command.args(["-f", "null", "-"]);
        let blank = RgbImage::new(frames.width, frames.height);
        run_ffmpeg(draft, command, std::iter::once(Ok(blank))).is_ok()
    }
}

/// Half a bit a pixel, for an encoder that has no setting for quality.
fn bit_rate(frames: &FilmFrames) -> u64 {
    let pixels_per_second = u64::from(frames.width) * u64::from(frames.height) * u64::from(FRAMES_PER_SECOND);
    (pixels_per_second / 2).clamp(MIN_BIT_RATE, MAX_BIT_RATE)
}

fn run_ffmpeg(draft: &Draft, mut command: Command, pictures: impl Iterator<Item = Result<RgbImage>>) -> Result<()> {
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut ffmpeg = command.spawn().map_err(|cause| draft.failure(format!("ffmpeg did not start: {cause}")))?;
    let sent = match ffmpeg.stdin.take() {
        Some(pipe) => send_pictures(draft, pipe, pictures),
        None => Ok(()),
    };
    // If ffmpeg has failed, its own complaint says more than the broken pipe does.
    let outcome = ffmpeg.wait_with_output().map_err(|cause| draft.failure(cause))?;
    if !outcome.status.success() {
        let complaint = String::from_utf8_lossy(&outcome.stderr);
        return Err(draft.failure(format!("ffmpeg failed ({}): {}", outcome.status, complaint.trim())));
    }
    sent
}

/// Closes `pipe` at the end, which tells ffmpeg that the film is over.
fn send_pictures(draft: &Draft, mut pipe: ChildStdin, pictures: impl Iterator<Item = Result<RgbImage>>) -> Result<()> {
    for picture in pictures {
        pipe.write_all(&picture?).map_err(|cause| draft.failure(cause))?;
    }
    Ok(())
}

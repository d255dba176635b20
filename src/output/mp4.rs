//! Has ffmpeg encode frames as an MP4, with the best encoder that it was built with.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::process::{Command, Stdio};

use image::RgbImage;

use super::animation::FRAMES_A_SECOND;
use super::files::Draft;
use crate::error::{Error, Result};

/// Left to itself, an ffmpeg without libx264 aims at 200 kbit/s, whatever the film's size.
#[derive(Clone, Copy)]
enum Encoder {
    X264,
    /// Fedora's H.264. It may be listed and still be a stub, so each encoder is tried, not looked up.
    OpenH264,
    /// MPEG-4 part 2, which every ffmpeg has, but which browsers do not play.
    Mpeg4,
}

impl Encoder {
    fn options(self, (width, height): (u32, u32)) -> Vec<String> {
        let options = match self {
            Encoder::X264 => "-c:v libx264".to_owned(),
            Encoder::OpenH264 => {
                // It has no setting for quality, so it gets half a bit a pixel.
                let pixels_a_second = u64::from(width) * u64::from(height) * u64::from(FRAMES_A_SECOND);
                format!("-c:v libopenh264 -b:v {}", (pixels_a_second / 2).clamp(1_000_000, 100_000_000))
            }
            Encoder::Mpeg4 => "-c:v mpeg4 -q:v 2".to_owned(),
        };
        options.split(' ').map(str::to_owned).collect()
    }

    /// Whether it encodes a blank frame of that size.
    fn works(self, draft: &Draft, size: (u32, u32)) -> bool {
        let blank = std::iter::once(Ok(RgbImage::new(size.0, size.1)));
        self.encode(draft, size, blank, &["-f", "null", "-"].map(OsStr::new)).is_ok()
    }

    fn encode(
        self,
        draft: &Draft,
        size: (u32, u32),
        mut frames: impl Iterator<Item = Result<RgbImage>>,
        output: &[&OsStr],
    ) -> Result<()> {
        let mut ffmpeg = Command::new("ffmpeg")
            .args(["-y", "-loglevel", "error", "-xerror", "-f", "rawvideo", "-pixel_format", "rgb24"])
            .args(["-video_size", &format!("{}x{}", size.0, size.1)])
            .args(["-framerate", &FRAMES_A_SECOND.to_string(), "-i", "pipe:0"])
            .args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white", "-pix_fmt", "yuv420p"])
            .args(self.options(size))
            .args(output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|cause| draft.failure(format!("ffmpeg did not start: {cause}")))?;
        let feed = |mut pipe: std::process::ChildStdin| {
            frames.try_for_each(|frame| pipe.write_all(&frame?).map_err(|cause| draft.failure(cause)))
        };
        let fed = ffmpeg.stdin.take().map_or(Ok(()), feed);
        let outcome = ffmpeg.wait_with_output().map_err(|cause| draft.failure(cause))?;
        if outcome.status.success() {
            return fed;
        }
        let complaint = String::from_utf8_lossy(&outcome.stderr);
        Err(draft.failure(format!("ffmpeg failed ({}): {}", outcome.status, complaint.trim())))
    }
}

pub fn require_ffmpeg() -> Result<()> {
    let answer = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output();
    if answer.is_ok_and(|answer| answer.status.success()) {
        return Ok(());
    }
    Err(Error::input("an MP4 needs ffmpeg, which was not found")
        .help("install ffmpeg and put it on the PATH, or use animation = \"gif\""))
}

pub fn write_mp4(draft: &Draft, size: (u32, u32), frames: impl Iterator<Item = Result<RgbImage>>) -> Result<()> {
    let preferred = [Encoder::X264, Encoder::OpenH264];
    let encoder = preferred.into_iter().find(|encoder| encoder.works(draft, size)).unwrap_or(Encoder::Mpeg4);
    // With this prefix, ffmpeg takes no part of the path for an option or a protocol.
    let mut file = OsString::from("file:");
    file.push(&draft.path);
    let mut output = Vec::from(["-movflags", "+faststart", "-f", "mp4"].map(OsStr::new));
    output.push(&file);
    encoder.encode(draft, size, frames, &output)
}

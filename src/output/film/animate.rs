//! Makes a film of either kind.

use std::path::{Path, PathBuf};

use super::frames::FilmFrames;
use super::gif::write_gif;
use super::mp4::write_mp4;
use crate::error::Result;
use crate::output::draft::Draft;
use crate::picture::Animation;

/// `palette` has the 256 colours of a GIF. Without frames, there is no film.
pub fn animate(path: &Path, kind: Animation, frames: &[PathBuf], palette: &[[u8; 3]]) -> Result<()> {
    let Some(frames) = FilmFrames::open(frames)? else { return Ok(()) };
    match kind {
        Animation::Gif => write_gif(path, &frames, palette),
        Animation::Mp4 => {
            let draft = Draft::of(path);
            write_mp4(&draft, &frames)?;
            draft.publish()
        }
    }
}

//! The report's pictures: a choice of each film's frames, within a fixed size.

use std::path::{Path, PathBuf};

use base64::Engine;
use image::codecs::jpeg::JpegEncoder;
use rayon::prelude::*;

use super::escaped;
use crate::error::{Error, Result};
use crate::output::Folder;
use crate::output::read_frame;

const MAX_FILMS: usize = 6;
const MAX_FRAMES: usize = 36;
const MAX_SIDE: u32 = 1400;
/// Of the encoded frames of all the films.
const MAX_BYTES: usize = 13_000_000;

fn jpeg(path: &Path) -> Result<String> {
    let mut frame = image::DynamicImage::from(read_frame(path)?);
    if frame.width().max(frame.height()) > MAX_SIDE {
        frame = frame.thumbnail(MAX_SIDE, MAX_SIDE);
    }
    let mut bytes = Vec::new();
    frame
        .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 85))
        .map_err(|cause| Error::writing(path, cause))?;
    Ok(base64::engine::general_purpose::STANDARD.encode(bytes))
}

fn figure(picture: &str, files: &[PathBuf], budget: usize) -> Result<String> {
    let count = files.len();
    let most = count.min(MAX_FRAMES).min(budget / jpeg(&files[count - 1])?.len()).max(1);
    let indices: Vec<usize> = (0..most).map(|k| count - 1 - k * (count - 1) / (most - 1).max(1)).rev().collect();
    let mut frames =
        indices.into_par_iter().map(|index| Ok((index, jpeg(&files[index])?))).collect::<Result<Vec<_>>>()?;
    while frames.len() > 1 && frames.iter().map(|(_, data)| data.len()).sum::<usize>() > budget {
        frames = frames.into_iter().rev().step_by(2).rev().collect();
    }
    let image = |(index, data): &(usize, String)| {
        let (hidden, caption) =
            (if index + 1 == count { "" } else { " hidden" }, format!("frame {} of {count}", index + 1));
        format!(
            r#"<img alt="{}, {caption}" data-caption="{caption}" src="data:image/jpeg;base64,{data}"{hidden}>"#,
            escaped(picture)
        )
    };
    let last = frames.len() - 1;
    let slider = format!(
        r#"<figcaption><button type="button">Play</button><input type="range" aria-label="Time" min="0" max="{last}" value="{last}"><output></output></figcaption>"#
    );
    Ok(format!(
        "<figure>{}{}</figure>\n",
        frames.iter().map(image).collect::<String>(),
        if last > 0 { &slider } else { "" }
    ))
}

pub fn figures(folder: &Folder, pictures: &[String]) -> Result<String> {
    let listed = pictures.iter().map(|picture| (picture, folder.frames(picture)));
    let films: Vec<_> = listed.filter(|(_, files)| !files.is_empty()).take(MAX_FILMS).collect();
    films.iter().map(|(picture, files)| figure(picture, files, MAX_BYTES / films.len())).collect()
}

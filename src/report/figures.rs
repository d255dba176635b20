//! The report's pictures: a choice of each film's frames, within a fixed size.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base64::Engine;
use image::RgbImage;
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use rayon::prelude::*;

use crate::case::{Every, Plan};
use crate::error::{Error, Result};
use crate::output::{Folder, read_frame};

/// These limits keep the page small enough to send by mail.
const MAX_FILMS: usize = 6;
const MAX_FRAMES: usize = 36;
const MAX_SIDE: u32 = 1400;
/// Of the encoded frames of all the films.
const MAX_BYTES: usize = 13_000_000;
const JPEG_QUALITY: u8 = 85;

pub struct ReportFigure {
    pub name: String,
    /// In the order of time. The last is the film's own last.
    pub frames: Vec<ReportFrame>,
}

pub struct ReportFrame {
    pub caption: String,
    /// In base 64.
    pub jpeg: String,
}

/// Frames as the report holds them, by their files. Those that were encoded as they were drawn need not be read back.
pub type ReportJpegs = BTreeMap<PathBuf, String>;

/// In base 64. `path` is the frame's file.
pub fn report_jpeg(path: &Path, frame: RgbImage) -> Result<String> {
    let mut frame = image::DynamicImage::from(frame);
    if frame.width().max(frame.height()) > MAX_SIDE {
        frame = frame.thumbnail(MAX_SIDE, MAX_SIDE);
    }
    let mut bytes = Vec::new();
    // This encoder is several times as fast as that of `image`, which would take longer than drawing the frame.
    let mut encoder = Encoder::new(&mut bytes, JPEG_QUALITY);
    // Thin coloured lines need their colour at every pixel.
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    let frame = frame.into_rgb8();
    encoder
        .encode(frame.as_raw(), frame.width() as u16, frame.height() as u16, ColorType::Rgb)
        .map_err(|cause| Error::writing(path, cause))?;
    Ok(base64::engine::general_purpose::STANDARD.encode(bytes))
}

/// The files of the frames that the report will show, if the run of `plan` goes to its end and they all fit.
pub fn frames_for_report(folder: &Folder, plan: &Plan) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    if !plan.outputs.report {
        return files;
    }
    for picture in plan.outputs.pictures.iter().take(MAX_FILMS) {
        let may_end_early = plan.steady.is_some() && picture.every.is_some();
        if !may_end_early {
            let count = Every::entries(picture.every, plan.steps) as usize;
            let numbers = spread_indices(count.min(MAX_FRAMES), count - 1);
            files.extend(numbers.into_iter().map(|number| folder.frame(&picture.name, number as u64)));
        }
    }
    files
}

/// `count` indices that are evenly spread from 0 to `last`, in rising order. A lone one is the last.
fn spread_indices(count: usize, last: usize) -> Vec<usize> {
    let intervals = (count - 1).max(1);
    (0..count).rev().map(|from_end| last - from_end * last / intervals).collect()
}

/// As many of `files`, of which there is at least one, as fit into `budget` bytes.
fn choose_frames(files: &[PathBuf], budget: usize, ready: &ReportJpegs) -> Result<Vec<ReportFrame>> {
    let jpeg = |file: &Path| match ready.get(file) {
        Some(jpeg) => Ok(jpeg.clone()),
        None => report_jpeg(file, read_frame(file)?),
    };
    let last = files.len() - 1;
    let frames_for = |count: usize| -> Result<Vec<ReportFrame>> {
        let frame = |index: usize| {
            let caption = format!("frame {} of {}", index + 1, files.len());
            Ok(ReportFrame { caption, jpeg: jpeg(&files[index])? })
        };
        spread_indices(count, last).into_par_iter().with_max_len(1).map(frame).collect()
    };
    // Nearly always the most frames fit, so they do not wait for the last one to tell how many do.
    let mut frames = frames_for(files.len().min(MAX_FRAMES))?;
    let last_bytes = frames.last().map_or(1, |frame| frame.jpeg.len());
    let affordable = (budget / last_bytes).max(1);
    if affordable < frames.len() {
        frames = frames_for(affordable)?;
    }
    // The other frames may be larger than the last. Every second one goes, counting back from the end.
    while frames.len() > 1 && frames.iter().map(|frame| frame.jpeg.len()).sum::<usize>() > budget {
        frames = frames.into_iter().rev().step_by(2).rev().collect();
    }
    Ok(frames)
}

/// Those of `pictures` that have frames in `folder`.
pub fn figures(folder: &Folder, pictures: &[String], ready: &ReportJpegs) -> Result<Vec<ReportFigure>> {
    let listed = pictures.iter().map(|name| (name, folder.frames(name)));
    let films: Vec<_> = listed.filter(|(_, files)| !files.is_empty()).take(MAX_FILMS).collect();
    let mut figures = Vec::new();
    for (name, files) in &films {
        let frames = choose_frames(files, MAX_BYTES / films.len(), ready)?;
        figures.push(ReportFigure { name: (*name).clone(), frames });
    }
    Ok(figures)
}

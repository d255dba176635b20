//! A segmented picture's solid pixels, by the numbers that its file holds for them.

use std::collections::BTreeSet;
use std::io::Cursor;

use image::ImageFormat;
use ndarray::Array2;

use super::limits::{check_size, unreadable};
use super::picture::{GreyPicture, format_of};
use super::tiff::{self, SampleLayout, unpacked};
use crate::error::{Error, Result};
use crate::shapes::reading::{ShapeReading, doubt};

/// Of the labels that a picture has, a message lists so many.
const MOST_LISTED: usize = 16;

/// Indexed `[y, x]` with the picture's bottom row first. With a palette, a pixel's label is its index there.
pub fn decode_labels(contents: &[u8], solid: &[i64]) -> Result<ShapeReading<Array2<bool>>> {
    let picture = labelled_picture(contents)?;
    let label_of =
        |level: f32| Some(picture.stored(level)).filter(|label| label.fract() == 0.0).map(|label| label as i64);
    let present: BTreeSet<i64> = picture.levels.iter().filter_map(|level| label_of(*level)).collect();
    let absent: BTreeSet<i64> = solid.iter().copied().filter(|label| !present.contains(label)).collect();

    let finding =
        format!("no pixel has the label {}; its labels are {}", listed(&absent, " or "), listed(&present, ", "));
    if solid.iter().all(|label| absent.contains(label)) {
        return Err(Error::input(finding).help("give --solid-labels some of those"));
    }
    let doubts = Vec::from_iter((!absent.is_empty()).then(|| doubt(finding, "check --solid-labels")));
    let shape = picture.levels.mapv(|level| label_of(level).is_some_and(|label| solid.contains(&label)));
    Ok(ShapeReading { shape, doubts })
}

fn labelled_picture(contents: &[u8]) -> Result<GreyPicture> {
    let indices = match format_of(contents)? {
        ImageFormat::Tiff => tiff::palette_indices(contents)?,
        ImageFormat::Png => png_indices(contents)?,
        _ => None,
    };
    match indices {
        Some(indices) => GreyPicture::of_samples(&indices),
        None => GreyPicture::load(contents),
    }
}

/// `None` unless it has a palette, which the `image` crate would turn into colours.
fn png_indices(contents: &[u8]) -> Result<Option<image::DynamicImage>> {
    let mut reader = png::Decoder::new(Cursor::new(contents)).read_info().map_err(unreadable)?;
    let info = reader.info();
    if info.color_type != png::ColorType::Indexed {
        return Ok(None);
    }
    let layout = SampleLayout { width: info.width, height: info.height, bits: info.bit_depth as u16 };
    check_size(layout.width, layout.height)?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
    reader.next_frame(&mut bytes).map_err(unreadable)?;
    layout.picture(unpacked(&bytes, layout)).map(Some)
}

fn listed(labels: &BTreeSet<i64>, separator: &str) -> String {
    let mut words: Vec<String> = labels.iter().take(MOST_LISTED).map(i64::to_string).collect();
    if labels.len() > MOST_LISTED {
        words.push(format!("and {} more", labels.len() - MOST_LISTED));
    }
    words.join(separator)
}

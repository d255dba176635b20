//! A picture's solid pixels, and a warning if it has more than two kinds of pixel.

use ndarray::Array2;

use super::picture::{GreyPicture, PixelStorage};
use super::threshold::Threshold;
use crate::error::{Error, Result};
use crate::shapes::reading::{ShapeReading, doubt};
use crate::shapes::tone::Tone;
use crate::text::significant;
use crate::warning::Warning;

/// A segmented scan has a few phases. More values than this are shades.
const MAX_LABELS: usize = 16;
/// The share of a picture that may lie in patches between dark and light, as the noise of a JPEG may leave some.
const MAX_UNDECIDED: f64 = 0.01;
/// A patch is at least this many pixels each way, and so is wider than a smoothed edge.
const PATCH_SIDE: usize = 3;
/// Enough to show any value of 16 bits in full.
const SHOWN_DIGITS: usize = 5;
const TWO_VALUES: &str = "save it with two values, for solid and fluid";
const TWO_VALUES_OR_LABELS: &str =
    "save it with two values, for solid and fluid; lbm permeability also takes --solid-labels";

/// Indexed `[y, x]` with the picture's bottom row first. Transparent pixels are never solid.
pub fn decode(contents: &[u8], solid: Tone) -> Result<ShapeReading<Array2<bool>>> {
    let picture = GreyPicture::load(contents)?;
    let threshold = Threshold::of(&picture, solid);
    let doubt = match labels_of(&picture) {
        Some(labels) if labels.len() <= 2 => None,
        Some(labels) if threshold.has_low_labels && picture.storage == PixelStorage::GreyBytes => {
            let labels = listed(&picture, &labels);
            let cause = format!("it is a scan with the labels {labels}, and which are solid is ambiguous");
            return Err(Error::input(cause).help(TWO_VALUES_OR_LABELS));
        }
        Some(labels) => labels_in_doubt(&picture, &labels, threshold),
        None => shades_in_doubt(&picture, threshold),
    };
    let mask = picture.levels.mapv(|level| threshold.is_solid(level));
    Ok(ShapeReading { shape: mask, doubts: doubt.into_iter().collect() })
}

/// The levels that the picture holds, in rising order, unless they are too many to be labels.
fn labels_of(picture: &GreyPicture) -> Option<Vec<f32>> {
    let mut labels: Vec<f32> = Vec::new();
    for level in picture.levels.iter().filter(|level| !level.is_nan()) {
        if !labels.contains(level) {
            labels.push(*level);
        }
        if labels.len() > MAX_LABELS {
            return None;
        }
    }
    labels.sort_by(f32::total_cmp);
    labels.dedup_by_key(|level| picture.stored(*level));
    Some(labels)
}

/// There are three or more `labels`. They may be phases, or only the shades of a smoothed edge.
fn labels_in_doubt(picture: &GreyPicture, labels: &[f32], threshold: Threshold) -> Option<Warning> {
    // The labels of phases count up from about 0, though the last may be white.
    let all_but_last = &labels[..labels.len() - 1];
    let are_counted = all_but_last.iter().all(|label| picture.stored(*label).abs() <= MAX_LABELS as f64);
    if !are_counted && undecided_share(picture, threshold) <= MAX_UNDECIDED {
        return None;
    }
    let solid: Vec<f32> = labels.iter().copied().filter(|label| threshold.is_solid(*label)).collect();
    let finding = format!(
        "it holds the labels {}, and a threshold makes {} solid",
        listed(picture, labels),
        listed(picture, &solid)
    );
    Some(doubt(finding, TWO_VALUES_OR_LABELS).measured(labels.len() as f64))
}

fn shades_in_doubt(picture: &GreyPicture, threshold: Threshold) -> Option<Warning> {
    let undecided = undecided_share(picture, threshold);
    if undecided <= MAX_UNDECIDED {
        return None;
    }
    let level = shown(picture, threshold.level());
    let finding = format!("it has wide patches of shades between dark and light, which are parted at {level}");
    Some(doubt(finding, TWO_VALUES).measured(undecided))
}

/// The share of the picture that lies in patches which are neither dark nor light.
fn undecided_share(picture: &GreyPicture, threshold: Threshold) -> f64 {
    let is_undecided = picture.levels.mapv(|level| threshold.is_undecided(level));
    let patches = is_undecided.windows((PATCH_SIDE, PATCH_SIDE)).into_iter();
    let undecided_patches = patches.filter(|patch| patch.iter().all(|pixel| *pixel)).count();
    undecided_patches as f64 / picture.levels.len() as f64
}

/// A level as the number that the file holds.
fn shown(picture: &GreyPicture, level: f32) -> String {
    significant(picture.stored(level), SHOWN_DIGITS)
}

fn listed(picture: &GreyPicture, levels: &[f32]) -> String {
    let words: Vec<String> = levels.iter().map(|level| shown(picture, *level)).collect();
    match &words[..] {
        [] => "none".to_owned(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

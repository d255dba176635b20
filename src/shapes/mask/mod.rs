//! Pictures as masks of solid pixels.

mod picture;
mod tiff;

use ndarray::Array2;

use super::{ShapeReading, Tone, doubt};
use crate::error::{Error, Result};
use crate::text::significant;
use crate::warning::Warning;
use picture::{GreyPicture, Storage};

pub const MAX_BYTES: u64 = 1 << 30;
/// Levels this low, of 255, are the labels of a segmented scan rather than shades.
const LABELS_BELOW: f32 = 8.0 / 255.0;
/// More values than this are shades.
const MAX_LABELS: usize = 16;
/// The share of a picture that may lie in patches between dark and light.
const MAX_UNDECIDED: f64 = 0.01;
const TWO_VALUES: &str = "save it with two values, for solid and fluid";

/// Indexed `[y, x]` with the picture's bottom row first. Transparent pixels are never solid.
pub fn decode(contents: &[u8], solid: Tone) -> Result<ShapeReading<Array2<bool>>> {
    let picture = GreyPicture::load(contents)?;
    let levels = &picture.levels;
    let darkest = levels.iter().copied().fold(f32::INFINITY, f32::min);
    let lightest = levels.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let has_low_labels = lightest < LABELS_BELOW && darkest < lightest;
    // A drawing on a transparent ground has no second tone to compare with.
    let has_clear_ground =
        !has_low_labels && picture.storage != Storage::Samples && levels.iter().any(|level| level.is_nan());
    let [dark, light] = if darkest >= lightest || has_clear_ground { [0.0, 1.0] } else { [darkest, lightest] };
    let threshold = (dark + light) / 2.0;
    let is_solid = |level: f32| !level.is_nan() && Tone::of(level, threshold) == solid;

    let values = few_levels(&picture);
    let mut doubts = Vec::new();
    if values.as_ref().is_none_or(|values| values.len() > 2) {
        if let (Some(labels), true) = (&values, has_low_labels && picture.storage == Storage::GreyBytes) {
            let labels = listed(&picture, labels);
            let cause = format!("it is a scan with the labels {labels}, and which are solid is ambiguous");
            return Err(Error::input(cause).help(TWO_VALUES));
        }
        let undecided = share_in_patches(levels, dark + 0.2 * (light - dark), light - 0.2 * (light - dark));
        doubts.extend(match values {
            Some(values) => labels_in_doubt(&picture, &values, undecided, is_solid),
            None => (undecided > MAX_UNDECIDED).then(|| {
                let threshold = significant(picture.stored(threshold), 5);
                let finding =
                    format!("it has wide patches of shades between dark and light, which are parted at {threshold}");
                doubt(finding, TWO_VALUES).measured(undecided)
            }),
        });
    }
    Ok(ShapeReading { shape: levels.mapv(is_solid), doubts })
}

/// The levels that the picture holds, in rising order, unless they are too many to be labels.
fn few_levels(picture: &GreyPicture) -> Option<Vec<f32>> {
    let mut levels: Vec<f32> = Vec::new();
    for level in picture.levels.iter().filter(|level| !level.is_nan()) {
        if !levels.contains(level) {
            levels.push(*level);
        }
        if levels.len() > MAX_LABELS {
            return None;
        }
    }
    levels.sort_by(f32::total_cmp);
    levels.dedup_by_key(|level| picture.stored(*level));
    Some(levels)
}

/// The share of the picture that lies between `low` and `high`, but for lines as thin as a smoothed edge.
fn share_in_patches(levels: &Array2<f32>, low: f32, high: f32) -> f64 {
    let is_between = levels.mapv(|level| low < level && level < high);
    let patches = is_between.windows((3, 3)).into_iter().filter(|patch| patch.iter().all(|between| *between));
    patches.count() as f64 / levels.len() as f64
}

fn labels_in_doubt(
    picture: &GreyPicture,
    labels: &[f32],
    undecided: f64,
    is_solid: impl Fn(f32) -> bool,
) -> Option<Warning> {
    // Labels count up from about 0, though the last may be white.
    let are_counted = labels[..labels.len() - 1].iter().all(|label| picture.stored(*label).abs() <= MAX_LABELS as f64);
    let solid: Vec<f32> = labels.iter().copied().filter(|label| is_solid(*label)).collect();
    let finding = format!(
        "it holds the labels {}, and a threshold makes {} solid",
        listed(picture, labels),
        listed(picture, &solid)
    );
    (are_counted || undecided > MAX_UNDECIDED).then(|| doubt(finding, TWO_VALUES).measured(labels.len() as f64))
}

fn listed(picture: &GreyPicture, levels: &[f32]) -> String {
    let words: Vec<String> = levels.iter().map(|level| significant(picture.stored(*level), 5)).collect();
    match &words[..] {
        [] => "none".to_owned(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use ::tiff::encoder::{TiffEncoder, TiffKind, TiffValue, colortype};
    use ::tiff::tags::Tag;
    use image::{DynamicImage, GrayImage, ImageBuffer, ImageFormat, Luma, Rgb, RgbImage, Rgba, RgbaImage};

    use super::*;

    fn saved(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut contents = Cursor::new(Vec::new());
        picture.into().write_to(&mut contents, format).unwrap();
        contents.into_inner()
    }

    fn dark(x: u32, y: u32) -> bool {
        x < 8 && y < 8
    }

    fn samples_tiff<C: colortype::ColorType<Inner: Copy>>(low: C::Inner, high: C::Inner) -> Vec<u8>
    where
        [C::Inner]: TiffValue,
    {
        let samples: Vec<_> = (0..24 * 16).map(|at| if dark(at % 24, at / 24) { low } else { high }).collect();
        let mut contents = Cursor::new(Vec::new());
        TiffEncoder::new(&mut contents).unwrap().write_image::<C>(24, 16, &samples).unwrap();
        contents.into_inner()
    }

    /// Its palette runs from white to black, as that of a binary picture from ImageJ does.
    fn write_palette_tiff(mut encoder: TiffEncoder<&mut Cursor<Vec<u8>>, impl TiffKind>) {
        let indices: Vec<u8> = (0..24 * 16).map(|at| if dark(at % 24, at / 24) { 255 } else { 0 }).collect();
        let palette: Vec<u16> = (0..3 * 256).map(|entry| (255 - entry % 256) << 8).collect();
        let mut picture = encoder.new_image::<colortype::Gray8>(24, 16).unwrap();
        picture.encoder().write_tag(Tag::PhotometricInterpretation, 3u16).unwrap();
        picture.encoder().write_tag(Tag::ColorMap, &palette[..]).unwrap();
        picture.write_data(&indices).unwrap();
    }

    #[test]
    fn a_dark_top_left_corner_is_found_however_it_is_saved() {
        let [mut palette, mut big_palette] = [(); 2].map(|()| Cursor::new(Vec::new()));
        write_palette_tiff(TiffEncoder::new(&mut palette).unwrap());
        write_palette_tiff(TiffEncoder::new_big(&mut big_palette).unwrap());
        let grey = |low: u8, high: u8| GrayImage::from_fn(24, 16, |x, y| Luma([if dark(x, y) { low } else { high }]));
        let files = [
            palette.into_inner(),
            big_palette.into_inner(),
            samples_tiff::<colortype::Gray32Float>(0.0, 1.0),
            samples_tiff::<colortype::Gray32Float>(100.0, 255.0),
            samples_tiff::<colortype::Gray64Float>(-3.5, -1.0),
            samples_tiff::<colortype::GrayI16>(-1000, 400),
            samples_tiff::<colortype::Gray32>(1, 2),
            saved(grey(0, 255), ImageFormat::Jpeg),
            saved(grey(0, 253), ImageFormat::Bmp),
            saved(grey(0, 1), ImageFormat::Tiff),
            saved(ImageBuffer::from_fn(24, 16, |x, y| Luma([u16::from(!dark(x, y))])), ImageFormat::Png),
            saved(
                RgbaImage::from_fn(24, 16, |x, y| Rgba([0, 0, 0, if dark(x, y) { 255 } else { 0 }])),
                ImageFormat::Png,
            ),
        ];
        for file in files {
            let read = decode(&file, Tone::Dark).unwrap();
            assert_eq!(read.shape, Array2::from_shape_fn((16, 24), |(y, x)| x < 8 && y >= 8));
            assert_eq!(read.doubts, []);
        }
    }

    #[test]
    fn several_labels_are_ambiguous() {
        let labels = saved(GrayImage::from_fn(3, 1, |x, _| Luma([x as u8])), ImageFormat::Png);
        assert!(decode(&labels, Tone::Light).unwrap_err().to_string().contains("labels"));
    }

    #[test]
    fn labels_that_are_thresholded_are_named() {
        let finding = |picture: DynamicImage| {
            let read = decode(&saved(picture, ImageFormat::Png), Tone::Dark).unwrap();
            read.doubts.first().map(|doubt| doubt.finding.clone()).unwrap_or_default()
        };
        let bands = |values: [u8; 3]| RgbImage::from_fn(12, 6, |x, _| Rgb([values[x as usize / 4]; 3])).into();
        assert!(finding(ImageBuffer::from_fn(4, 1, |x, _| Luma([x as u16 + 1])).into()).contains("1, 2, 3 and 4"));
        assert!(finding(bands([0, 1, 2])).contains("labels 0, 1 and 2"));
        assert!(finding(bands([0, 1, 255])).contains("labels 0, 1 and 255"));
        assert!(finding(bands([0, 128, 255])).contains("labels 0, 128 and 255"));
        assert!(finding(GrayImage::from_fn(256, 6, |x, _| Luma([x as u8])).into()).contains("shades"));
        // Neither a smoothed edge nor a second dark colour leaves any doubt.
        let edge = GrayImage::from_fn(12, 6, |x, _| Luma([(x.saturating_sub(4) * 90).min(255) as u8]));
        assert_eq!([finding(edge.into()), finding(bands([0, 30, 255]))], ["", ""]);
    }
}

//! Pictures as masks of solid pixels.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use ndarray::Array2;

use crate::error::{Error, Result};
use crate::text::named_enum;

pub const MAX_BYTES: u64 = 1 << 30;
const MAX_PIXELS: u64 = 1 << 28;
/// Levels this low, of 255, are the labels of a segmented scan rather than shades.
const LABELS_BELOW: f32 = 8.0 / 255.0;

named_enum! {
    Tone { Dark = "dark", Light = "light" }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("it cannot be read as a picture: {cause}")).help("save it as PNG, TIFF, JPEG or BMP")
}

fn load(contents: &[u8]) -> Result<DynamicImage> {
    let mut reader = ImageReader::new(Cursor::new(contents)).with_guessed_format().map_err(unreadable)?;
    let is_stack = || tiff::decoder::Decoder::new(Cursor::new(contents)).is_ok_and(|tiff| tiff.more_images());
    if reader.format() == Some(ImageFormat::Tiff) && is_stack() {
        return Err(Error::input("it is a stack of several pictures, and which one is meant is ambiguous")
            .help("save one slice as a file of its own"));
    }
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(16 * MAX_PIXELS);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(Error::input(format!("it has {width} x {height} pixels; the limit is {MAX_PIXELS} in all"))
            .help("scale it down"));
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// Each pixel's brightness from 0 to 1, and NaN where it is mostly transparent.
fn brightness(picture: &DynamicImage) -> Vec<f32> {
    let of = |[red, green, blue, alpha]: [f32; 4]| {
        if alpha < 0.5 { f32::NAN } else { 0.2126 * red + 0.7152 * green + 0.0722 * blue }
    };
    let row = |y: u32| {
        picture.crop_imm(0, y, picture.width(), 1).into_rgba32f().pixels().map(|pixel| of(pixel.0)).collect::<Vec<_>>()
    };
    (0..picture.height()).rev().flat_map(row).collect()
}

/// Indexed `[y, x]` with the picture's bottom row first. Transparent pixels are never solid.
pub fn decode(contents: &[u8], solid: Tone) -> Result<Array2<bool>> {
    let picture = load(contents)?;
    let levels = brightness(&picture);
    let (darkest, lightest) = levels
        .iter()
        .fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), level| (low.min(*level), high.max(*level)));
    let has_labels = lightest < LABELS_BELOW && darkest < lightest;
    if has_labels
        && picture.color().bytes_per_pixel() == 1
        && levels.iter().any(|level| darkest < *level && *level < lightest)
    {
        return Err(Error::input("it is a scan with three or more labels, and which are solid is ambiguous")
            .help("save it with two values, for solid and fluid"));
    }
    // A drawing on a transparent ground has no second tone to compare with.
    let one_tone = darkest >= lightest || (!has_labels && levels.iter().any(|level| level.is_nan()));
    let threshold = if one_tone { 0.5 } else { (darkest + lightest) / 2.0 };
    let is_solid = |level: &f32| if solid == Tone::Dark { *level < threshold } else { *level >= threshold };
    let shape = (picture.height() as usize, picture.width() as usize);
    Array2::from_shape_vec(shape, levels.iter().map(is_solid).collect()).map_err(unreadable)
}

#[cfg(test)]
mod tests {
    use image::{GrayImage, ImageBuffer, Luma, Rgba, RgbaImage};

    use super::*;

    fn saved(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut contents = Cursor::new(Vec::new());
        picture.into().write_to(&mut contents, format).unwrap();
        contents.into_inner()
    }

    #[test]
    fn a_dark_top_left_corner_is_found_however_it_is_saved() {
        let dark = |x: u32, y: u32| x < 8 && y < 8;
        let grey = |low: u8, high: u8| GrayImage::from_fn(24, 16, |x, y| Luma([if dark(x, y) { low } else { high }]));
        let files = [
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
            assert_eq!(decode(&file, Tone::Dark).unwrap(), Array2::from_shape_fn((16, 24), |(y, x)| x < 8 && y >= 8));
        }
    }

    #[test]
    fn several_labels_are_ambiguous() {
        let labels = saved(GrayImage::from_fn(3, 1, |x, _| Luma([x as u8])), ImageFormat::Png);
        assert!(decode(&labels, Tone::Light).unwrap_err().to_string().contains("labels"));
    }
}

//! A picture's file as the brightness of each pixel.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use ndarray::Array2;

use super::tiff::{self, Tiff};
use crate::error::{Error, Result};
use crate::shapes::tone::brightness;

pub const MAX_PIXELS: u64 = 1 << 28;

pub struct GreyPicture {
    /// Indexed `[y, x]` with the bottom row first, and NaN where a pixel is mostly transparent.
    pub levels: Array2<f32>,
    pub storage: Storage,
}

/// Levels run from 0 for black to 1 for white, except for `Samples`.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    GreyBytes,
    ColourBytes,
    Words,
    /// Levels are the file's own numbers.
    Samples,
}

impl GreyPicture {
    pub fn load(contents: &[u8]) -> Result<GreyPicture> {
        // The `image` crate reads a BigTIFF, but does not recognise one.
        let is_big_tiff = contents.starts_with(b"II+\0") || contents.starts_with(b"MM\0+");
        let format = if is_big_tiff { ImageFormat::Tiff } else { image::guess_format(contents).map_err(unreadable)? };
        let is_tiff = format == ImageFormat::Tiff;
        let (pixels, storage) = match if is_tiff { tiff::load(contents)? } else { Tiff::Ordinary } {
            Tiff::Palette(pixels) => (pixels, Storage::ColourBytes),
            Tiff::Samples(pixels) => (pixels, Storage::Samples),
            Tiff::Ordinary => {
                let pixels = decode(contents, format)?;
                let storage = match pixels.color() {
                    colour if colour.bytes_per_pixel() == 1 => Storage::GreyBytes,
                    colour if colour.bytes_per_pixel() == 2 * colour.channel_count() => Storage::Words,
                    _ => Storage::ColourBytes,
                };
                (pixels, storage)
            }
        };
        Ok(GreyPicture { levels: levels(&pixels)?, storage })
    }

    /// `level` as the number that the file holds for a grey pixel.
    pub fn stored(&self, level: f32) -> f64 {
        match self.storage {
            Storage::GreyBytes | Storage::ColourBytes => (255.0 * f64::from(level)).round(),
            Storage::Words => (65_535.0 * f64::from(level)).round(),
            Storage::Samples => f64::from(level),
        }
    }
}

pub fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("it cannot be read as a picture: {cause}")).help("save it as PNG, TIFF, JPEG or BMP")
}

pub fn check_size(width: u32, height: u32) -> Result<()> {
    if (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Ok(());
    }
    Err(Error::input(format!("it has {width} x {height} pixels; the limit is {MAX_PIXELS} in all"))
        .help("scale it down"))
}

fn decode(contents: &[u8], format: ImageFormat) -> Result<DynamicImage> {
    let mut reader = ImageReader::with_format(Cursor::new(contents), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(16 * MAX_PIXELS);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut pixels = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    pixels.apply_orientation(orientation);
    Ok(pixels)
}

fn levels(pixels: &DynamicImage) -> Result<Array2<f32>> {
    let level = |[red, green, blue, alpha]: [f32; 4]| {
        let level = brightness(red, green, blue);
        if alpha >= 0.5 && level.is_finite() { level } else { f32::NAN }
    };
    let row = |y: u32| {
        let row = pixels.crop_imm(0, y, pixels.width(), 1).into_rgba32f();
        row.pixels().map(|pixel| level(pixel.0)).collect::<Vec<_>>()
    };
    let shape = (pixels.height() as usize, pixels.width() as usize);
    Array2::from_shape_vec(shape, (0..pixels.height()).rev().flat_map(row).collect()).map_err(unreadable)
}

//! A picture's file as the brightness of each pixel.

use std::io::Cursor;

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgba};
use ndarray::Array2;

use super::limits::{MAX_PIXELS, check_size, unreadable};
use super::tiff::{self, TiffPixels};
use crate::error::Result;
use crate::shapes::tone::brightness;

/// Four channels of 32 bits, the widest pixel that the `image` crate decodes.
const MAX_PIXEL_BYTES: u64 = 16;
/// A pixel that is more than half transparent shows mostly what lies behind it.
const MIN_OPACITY: f32 = 0.5;

pub struct GreyPicture {
    /// Indexed `[y, x]` with the bottom row first, and NaN where a pixel is mostly transparent.
    pub levels: Array2<f32>,
    pub storage: PixelStorage,
}

/// How the file holds its pixels. Levels run from 0 for black to 1 for white, except for `Samples`.
#[derive(Clone, Copy, PartialEq)]
pub enum PixelStorage {
    GreyBytes,
    ColourBytes,
    /// 16 bits a channel.
    Words,
    /// Levels are the file's own numbers.
    Samples,
}

impl PixelStorage {
    fn of(colour: ColorType) -> PixelStorage {
        if colour.bytes_per_pixel() == 1 {
            PixelStorage::GreyBytes
        } else if colour.bytes_per_pixel() == 2 * colour.channel_count() {
            PixelStorage::Words
        } else {
            PixelStorage::ColourBytes
        }
    }
}

impl GreyPicture {
    pub fn load(contents: &[u8]) -> Result<GreyPicture> {
        let format = format_of(contents)?;
        if format == ImageFormat::Tiff {
            match tiff::load(contents)? {
                TiffPixels::Palette(pixels) => return GreyPicture::of(&pixels, PixelStorage::ColourBytes),
                TiffPixels::Samples(pixels) => return GreyPicture::of_samples(&pixels),
                TiffPixels::Ordinary => {}
            }
        }
        let pixels = decode_upright(contents, format)?;
        GreyPicture::of(&pixels, PixelStorage::of(pixels.color()))
    }

    /// Of a grey picture whose floats are the numbers that its file holds.
    pub fn of_samples(pixels: &DynamicImage) -> Result<GreyPicture> {
        GreyPicture::of(pixels, PixelStorage::Samples)
    }

    fn of(pixels: &DynamicImage, storage: PixelStorage) -> Result<GreyPicture> {
        let width = pixels.width() as usize;
        let height = pixels.height() as usize;
        let mut levels = Vec::with_capacity(width * height);
        // A row at a time, as the whole picture in floats would take four times the memory of its levels.
        for y in (0..pixels.height()).rev() {
            let row = pixels.crop_imm(0, y, pixels.width(), 1).into_rgba32f();
            levels.extend(row.pixels().map(level_of));
        }
        let levels = Array2::from_shape_vec((height, width), levels).map_err(unreadable)?;
        Ok(GreyPicture { levels, storage })
    }

    /// `level` as the number that the file holds for a grey pixel.
    pub fn stored(&self, level: f32) -> f64 {
        match self.storage {
            PixelStorage::GreyBytes | PixelStorage::ColourBytes => (f64::from(u8::MAX) * f64::from(level)).round(),
            PixelStorage::Words => (f64::from(u16::MAX) * f64::from(level)).round(),
            PixelStorage::Samples => f64::from(level),
        }
    }
}

pub fn format_of(contents: &[u8]) -> Result<ImageFormat> {
    // The `image` crate reads a BigTIFF, but does not recognise one.
    if contents.starts_with(b"II+\0") || contents.starts_with(b"MM\0+") {
        return Ok(ImageFormat::Tiff);
    }
    image::guess_format(contents).map_err(unreadable)
}

fn decode_upright(contents: &[u8], format: ImageFormat) -> Result<DynamicImage> {
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MAX_PIXEL_BYTES * MAX_PIXELS);
    let mut reader = ImageReader::with_format(Cursor::new(contents), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut pixels = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    pixels.apply_orientation(orientation);
    Ok(pixels)
}

fn level_of(pixel: &Rgba<f32>) -> f32 {
    let [red, green, blue, opacity] = pixel.0;
    let level = brightness(red, green, blue);
    if opacity >= MIN_OPACITY && level.is_finite() { level } else { f32::NAN }
}

//! Pictures on the disk.

use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageError, ImageReader, RgbImage};

use super::draft::Draft;
use crate::error::{Error, Result};

pub fn write_png(path: &Path, picture: &RgbImage) -> Result<()> {
    draft_png(path, picture)?.publish()
}

/// Writes all of the file, and leaves it to the caller to give it its name.
pub fn draft_png(path: &Path, picture: &RgbImage) -> Result<Draft> {
    let bytes = encode_png(picture).map_err(|cause| Error::writing(path, cause))?;
    Draft::with_contents(path, &bytes)
}

pub fn encode_png(picture: &RgbImage) -> Result<Vec<u8>, ImageError> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Up);
    encoder.write_image(picture, picture.width(), picture.height(), ExtendedColorType::Rgb8)?;
    Ok(bytes)
}

/// Reads back a frame that a run has drawn.
pub fn read_frame(path: &Path) -> Result<RgbImage> {
    decode(path).map_err(|cause| {
        Error::machine(format!("cannot read {}: {cause}", path.display())).help("draw the frames again with lbm render")
    })
}

fn decode(path: &Path) -> Result<RgbImage, ImageError> {
    let mut reader = ImageReader::open(path)?;
    reader.no_limits();
    Ok(reader.decode()?.into_rgb8())
}

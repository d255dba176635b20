//! The pictures that are refused: those too large, and those that cannot be decoded.

use std::fmt::Display;

use crate::error::{Error, Result};

/// A square of 16384 pixels a side, whose levels take 1 GiB. A small file may claim any size, so this is checked first.
pub const MAX_PIXELS: u64 = 1 << 28;
/// The longest file of a picture: four bytes for each of [`MAX_PIXELS`].
pub const MAX_BYTES: u64 = 1 << 30;

pub fn check_size(width: u32, height: u32) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    if (1..=MAX_PIXELS).contains(&pixels) {
        return Ok(());
    }
    let cause = format!("it has {width} x {height} pixels; the limit is {MAX_PIXELS} in all");
    Err(Error::input(cause).help("scale it down"))
}

pub fn unreadable(cause: impl Display) -> Error {
    Error::input(format!("it cannot be read as a picture: {cause}")).help("save it as PNG, TIFF, JPEG or BMP")
}

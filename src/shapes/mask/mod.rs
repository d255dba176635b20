//! Pictures as masks of solid pixels.
//!
//! `picture` and `tiff` give each pixel's brightness, `threshold` parts dark from light, and `solid` makes the mask.

mod limits;
mod picture;
mod solid;
#[cfg(test)]
mod tests;
mod threshold;
mod tiff;

pub use limits::MAX_BYTES;
pub use solid::decode;

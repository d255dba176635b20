//! Pictures as masks of solid pixels.
//!
//! `picture` and `tiff` give each pixel's brightness, `threshold` parts dark from light, and `solid` makes the mask.
//! `labels` makes it from the numbers of a segmented picture instead.

mod labels;
mod limits;
mod picture;
mod solid;
#[cfg(test)]
mod tests;
mod threshold;
mod tiff;

pub use labels::decode_labels;
pub use limits::{MAX_BYTES, MAX_PIXELS};
pub use solid::decode;

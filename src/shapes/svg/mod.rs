//! The solid parts of an SVG drawing, as outlines on a page that runs from 0 to 1, upright.
//!
//! 1. `document` parses the text, once `expansion` has bounded the work. `omission` finds what the parser drops.
//! 2. `layers` turns each fill and stroke into an outline with its `paint`, through `curves`, `clip` and `cutter`.
//! 3. `drawing` picks the solid ones: all but the `ground` (`any_tone`), or those of `one_tone`.

mod any_tone;
mod clip;
mod curves;
mod cutter;
mod document;
mod drawing;
mod expansion;
mod ground;
mod layers;
mod limits;
mod omission;
mod one_tone;
mod paint;
#[cfg(test)]
mod tests;

pub use document::SvgDocument;
pub use drawing::{DrawingOptions, read};

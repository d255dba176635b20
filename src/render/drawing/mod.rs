//! A figure as a list of lines, areas, texts and rasters, from which its PNG, its SVG and its PDF are all made.

mod elements;
mod encode;
mod pdf;
mod pdf_font;
mod raster;
mod svg;

pub use elements::{Drawing, Label, Outline, Pen, TextAnchor, TextFit, Tint};

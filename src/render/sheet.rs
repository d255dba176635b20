//! A contact sheet: many small pictures in one.

use image::RgbImage;

use super::canvas::{Canvas, TextAnchor, fitted};
use super::colours::PAPER;

// These are in pixels.
const GAP: usize = 8;
const CAPTION_HEIGHT: usize = 20;
const CAPTION_SIZE: f32 = 14.0;

/// The sheet's width over its height comes near this, which is that of a page on its side.
const SHEET_SHAPE: f64 = 1.4;

pub struct CaptionedPicture {
    pub caption: String,
    pub picture: RgbImage,
}

/// Pictures in rows, each under its caption.
pub fn contact_sheet(pictures: &[CaptionedPicture]) -> RgbImage {
    let widest = pictures.iter().map(|entry| entry.picture.width() as usize).max().unwrap_or(1);
    let tallest = pictures.iter().map(|entry| entry.picture.height() as usize).max().unwrap_or(1);
    let column_width = widest + GAP;
    let row_height = tallest + CAPTION_HEIGHT + GAP;

    let ideal_columns = ((pictures.len() * row_height) as f64 * SHEET_SHAPE / column_width as f64).sqrt();
    let columns = (ideal_columns.round() as usize).clamp(1, pictures.len().max(1));
    let rows = pictures.len().div_ceil(columns);

    let mut canvas = Canvas::filled([columns * column_width + GAP, rows * row_height + GAP], PAPER);
    for (index, entry) in pictures.iter().enumerate() {
        let left = GAP + index % columns * column_width;
        let top = GAP + index / columns * row_height;
        let caption = fitted(&entry.caption, CAPTION_SIZE, widest as f32);
        canvas.text(&caption, [left as f32, (top + CAPTION_HEIGHT / 2) as f32], TextAnchor::Start, CAPTION_SIZE);
        canvas.overlay(&Canvas::from_image(&entry.picture), [left, top + CAPTION_HEIGHT]);
    }
    canvas.into_image()
}

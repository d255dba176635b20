//! A contact sheet: many small pictures in one.

use image::RgbImage;

use super::canvas::Canvas;
use super::colours::PAPER;
use super::drawing::{Drawing, Label, TextAnchor, TextFit};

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

    let mut sheet = Drawing::filled([columns * column_width + GAP, rows * row_height + GAP], PAPER);
    for (index, entry) in pictures.iter().enumerate() {
        let left = GAP + index % columns * column_width;
        let top = GAP + index / columns * row_height;
        let middle = [left as f32, (top + CAPTION_HEIGHT / 2) as f32];
        let caption = Label::new(&entry.caption, middle, TextAnchor::Start, CAPTION_SIZE);
        sheet.label(caption.within(widest as f32, TextFit::Cut));
        sheet.raster(Canvas::from_image(&entry.picture), [left, top + CAPTION_HEIGHT]);
    }
    sheet.to_canvas().into_image()
}

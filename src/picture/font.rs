//! The font of all pictures and charts. It has Latin, Greek and Cyrillic letters, and the signs of formulas.
//!
//! The *size* of a text is its height from the font's descent to its ascent.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};

pub const FONT_FILE: &[u8] = include_bytes!("../../assets/DejaVuSans.ttf");

pub static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(FONT_FILE).expect("the built-in font is valid"));

pub fn text_width(text: &str, size: f32) -> f32 {
    let font = FONT.as_scaled(size);
    text.chars().map(|character| font.h_advance(font.glyph_id(character))).sum()
}

/// What SVG and PDF call the size of such a text: the side of the square that its letters were designed in.
pub fn nominal_size(size: f32) -> f32 {
    size * FONT.units_per_em().expect("the built-in font has an em") / FONT.height_unscaled()
}

/// The first character of `text` that the font cannot draw.
pub fn missing_character(text: &str) -> Option<char> {
    text.chars().find(|character| FONT.glyph_id(*character).0 == 0)
}

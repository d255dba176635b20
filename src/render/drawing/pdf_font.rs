//! Embeds the font in a PDF, with the way back from its glyphs to their characters.

use std::collections::BTreeMap;
use std::io::Write;

use ab_glyph::{Font, GlyphId};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str};

use crate::picture::{FONT, FONT_FILE};

/// The six capitals say that it is a subset.
const BASE_FONT: Name = Name(b"NINEFO+DejaVuSans");
/// The codes in a text are the numbers of its glyphs.
const GLYPH_NUMBERS: SystemInfo = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

// A PDF gives a font's measures in thousandths of its nominal size. A reader needs these only if it cannot use the file.
const BOUNDS: Rect = Rect { x1: -510.0, y1: -250.0, x2: 1681.0, y2: 978.0 };
const CAPITAL_HEIGHT: f32 = 729.0;
const STEM_WIDTH: f32 = 95.0;

/// The character of each, by its number.
#[derive(Default)]
pub struct UsedGlyphs(BTreeMap<u16, char>);

pub fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}

fn in_thousandths(font_units: f32) -> f32 {
    1000.0 * font_units / FONT.units_per_em().expect("the built-in font has an em")
}

impl UsedGlyphs {
    /// The string that shows `text`.
    pub fn encode(&mut self, text: &str) -> Vec<u8> {
        let mut codes = Vec::new();
        for character in text.chars() {
            let GlyphId(glyph) = FONT.glyph_id(character);
            // Glyph 0 stands for all that the font lacks.
            self.0.insert(glyph, if glyph == 0 { char::REPLACEMENT_CHARACTER } else { character });
            codes.extend(glyph.to_be_bytes());
        }
        codes
    }

    pub fn write_font(&self, pdf: &mut Pdf, ids: &mut Ref) -> Ref {
        let [font_id, glyphs_id, descriptor_id, file_id, characters_id] = std::array::from_fn(|_| ids.bump());
        pdf.type0_font(font_id)
            .base_font(BASE_FONT)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs_id)
            .to_unicode(characters_id);

        let mut glyphs = pdf.cid_font(glyphs_id);
        glyphs.subtype(CidFontType::Type2).base_font(BASE_FONT).system_info(GLYPH_NUMBERS);
        glyphs.font_descriptor(descriptor_id).cid_to_gid_map_predefined(Name(b"Identity"));
        let mut widths = glyphs.widths();
        for &glyph in self.0.keys() {
            widths.consecutive(glyph, [in_thousandths(FONT.h_advance_unscaled(GlyphId(glyph)))]);
        }
        widths.finish();
        glyphs.finish();

        pdf.font_descriptor(descriptor_id)
            .name(BASE_FONT)
            .flags(FontFlags::SYMBOLIC)
            .bbox(BOUNDS)
            .italic_angle(0.0)
            .ascent(in_thousandths(FONT.ascent_unscaled()))
            .descent(in_thousandths(FONT.descent_unscaled()))
            .cap_height(CAPITAL_HEIGHT)
            .stem_v(STEM_WIDTH)
            .font_file2(file_id);
        pdf.stream(file_id, &deflated(FONT_FILE))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), FONT_FILE.len() as i32);

        let mut characters = UnicodeCmap::<u16>::new(Name(b"Characters"), GLYPH_NUMBERS);
        for (&glyph, &character) in &self.0 {
            characters.pair(glyph, character);
        }
        pdf.cmap(characters_id, &characters.finish());
        font_id
    }
}

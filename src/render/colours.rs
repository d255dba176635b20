//! The colours that are not those of a colour map.

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Of text and lines.
pub const INK: Colour = [32, 33, 36];
pub const PAPER: Colour = [255; 3];
/// Of bodies.
pub const SOLID: Colour = [112, 116, 124];

// These are from Okabe and Ito's palette, which colour-blind readers can tell apart.
pub const BLUE: Colour = [0, 114, 178];
pub const VERMILION: Colour = [213, 94, 0];
pub const GREEN: Colour = [0, 158, 115];
pub const PURPLE: Colour = [204, 121, 167];
pub const ORANGE: Colour = [230, 159, 0];
pub const SKY_BLUE: Colour = [86, 180, 233];

/// The alpha of what hides all that lies under it.
pub const OPAQUE: u8 = 255;

/// As a canvas stores it.
pub fn opaque([red, green, blue]: Colour) -> [u8; 4] {
    [red, green, blue, OPAQUE]
}

//! What a picture shows and how it is laid out, as plain values. A case reads them, and `render` draws them.

mod colormap;
mod field;
mod figure;
mod font;
mod format;
mod style;
mod unit_labels;

pub use colormap::Colormap;
pub use field::PictureField;
pub use figure::{Area, BarPlace, Figure, Pixel};
pub use font::{FONT, FONT_FILE, missing_character, nominal_size, text_width};
pub use format::FileFormat;
pub use style::{Animation, Following, Overlay, Spacing, Style};
pub use unit_labels::UnitLabels;

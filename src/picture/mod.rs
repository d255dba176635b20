//! What a picture shows and how it is laid out, as plain values. A case reads them, and `render` draws them.

mod field;
mod layout;
mod style;

pub use field::PictureField;
pub use layout::{Area, Figure, Pixel};
pub use style::{Animation, Colormap, Style};

//! What a picture shows and how it is laid out, as plain values. A case reads them, and `render` draws them.

mod colormap;
mod field;
mod figure;
mod style;

pub use colormap::Colormap;
pub use field::PictureField;
pub use figure::{Area, BarPlace, Figure, Pixel};
pub use style::{Animation, Style};

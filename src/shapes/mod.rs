//! Reads the files that bodies come in: tables of coordinates, pictures and SVG drawings.
//!
//! Each reader gives a [`ShapeReading`]. A file that is ambiguous is an error, and one that may only have been
//! misunderstood is read with a warning.
//!
//! A checkpoint holds a digest of its shapes, so a reader must keep giving the same points, to the last bit.

pub mod airfoil;
mod coordinates;
mod fit;
mod limits;
pub mod mask;
mod naca;
pub mod polygon;
mod reading;
pub mod svg;
mod tone;

pub use fit::Fit;
pub use limits::{MAX_POINTS, MAX_TEXT_BYTES};
pub use naca::naca;
pub use reading::{ShapeReading, doubt};
pub use tone::Tone;

//! From fields and numbers to pixels and charts.

mod bodies;
mod canvas;
pub mod chart;
mod figure;
mod painter;
mod preview;
mod range;
mod resample;
mod scalar;
mod streamlines;

pub use figure::contact_sheet;
pub use painter::{Painter, Scene};
pub use preview::preview;
pub use range::AutoRange;

/// The colour of solids.
pub const SOLID: [u8; 3] = [112, 116, 124];

//! Reads the files that bodies come in.

pub mod airfoil;
pub mod mask;
pub mod region;
pub mod svg;

pub use mask::Tone;

crate::text::named_enum! {
    /// How a picture or a page is laid over its rectangle.
    Fit { Stretch = "stretch", Contain = "contain" }
}

/// Of one polygon, airfoil or drawing.
pub const MAX_POINTS: usize = 150_000;
/// Of an airfoil file or a drawing.
pub const MAX_TEXT_BYTES: u64 = 8 << 20;

//! Limits that every reader of outlines shares. They bound the time and memory that one file can cost.

/// The most points in one polygon, airfoil or drawing.
pub const MAX_POINTS: usize = 150_000;
/// The longest file of coordinates or drawing. It leaves over 50 bytes for each of [`MAX_POINTS`].
pub const MAX_TEXT_BYTES: u64 = 8 << 20;

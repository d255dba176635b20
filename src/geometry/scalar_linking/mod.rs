//! Finds each site's medium, and the scalar's links.
//!
//! The scalar passes through solids that conduct, so its links are cut with the other bodies alone.

mod linker;
mod rules;
mod surface;

pub use linker::{ScalarLinker, ScalarShapes};

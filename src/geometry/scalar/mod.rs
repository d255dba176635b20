//! What the geometry holds for the scalar and for media: which medium fills each site, and the scalar's own links.
//!
//! The scalar passes through solids that conduct, so its links are cut with the other bodies alone.

mod condition;
mod link;
mod linker;
mod rules;
mod surface;

pub use condition::{ScalarCondition, ScalarLattice};
pub use link::{ExchangeLink, ScalarLink, ScalarRow};
pub(super) use linker::{ScalarLinker, ScalarShapes};

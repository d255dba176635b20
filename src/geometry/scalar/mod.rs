//! What the geometry holds for the scalar and for media: which medium fills each site, and the scalar's own links.

mod condition;
mod link;

pub use condition::{ScalarCondition, ScalarLattice};
pub use link::{BESIDE_HELD_WALL, ExchangeLink, ScalarLink, ScalarRow, ScalarRuledSite};

//! Turns sides and shapes into flags and links, once, for every back end.
//!
//! [`Boundaries`] go in, and a [`Geometry`] comes out. All lengths are in cells. On the way:
//!
//! 1. `pieces` copies each shape across the periodic sides, and sorts the copies into bands of rows.
//! 2. `trace` finds the sites that one shape covers and the links that it cuts, and `band` merges the shapes of a band.
//! 3. `side_links` finds what the sides do to the links that cross them.
//! 4. `linker` chooses between body and side for each link of a row, and gives the link its rule.

mod band;
mod boundaries;
mod centroid;
mod cut;
mod hydrostatics;
mod link;
mod linker;
mod openings;
mod resolve;
mod rows;
pub mod shape;
mod side_links;
mod sides;
mod signal;
mod view;

pub use band::periodic_shifts;
pub use boundaries::{Boundaries, Interpolation, Part};
pub use hydrostatics::LoadPerPressure;
pub use link::{Link, Rule, SOLID, link_bit};
pub use openings::SideOpening;
pub use resolve::RowResolver;
pub use rows::{Frame, GaugedLinks, Geometry, GeometryRow, SurfaceLinks};
pub use sides::{Pull, SideKind, Sides, Span, span_at};
pub use signal::SideExpr;
pub use view::View;

// SEAM: write the name on the left of each `as`.
#[allow(unused_imports)]
pub use {
    GaugedLinks as Gauged, GeometryRow as Row, LoadPerPressure as Exposure, RowResolver as Resolver,
    SideExpr as Source, SideOpening as Opening, SurfaceLinks as Surface,
};

#[cfg(test)]
mod tests;

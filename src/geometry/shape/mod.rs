//! The shapes of bodies, and the plane geometry that they need. Nothing here knows of sites or links.

mod area;
mod bounds;
mod kinds;
mod outline_points;
mod plane;
mod region;

pub use area::Lamina;
pub use bounds::Bounds;
pub use kinds::{Mask, Outline, Shape};
pub use outline_points::OutlinePoint;
pub use plane::{cross, distance, dot, edges, minus, offset_from, plus, scaled, signed_area};
pub use region::{Region, tangled};

#[cfg(test)]
mod tests;

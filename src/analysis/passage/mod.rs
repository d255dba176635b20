//! A rough measure of the way that a flow takes from where it enters to where it leaves.
//!
//! Fronts spread from the entries, and each is a cross-section of the way. Lubrication theory then gives
//! its resistance: a gap of width w conducts w³ / 12, which is the integral of the squared distance
//! from the walls. That is exact for a straight channel, and within a factor of a few elsewhere.

mod fronts;
mod link_graph;
mod refinement;

pub use fronts::{Passage, Survey};
pub use refinement::survey;

#[cfg(test)]
mod tests;

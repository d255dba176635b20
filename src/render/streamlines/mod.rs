//! Evenly spaced streamlines, after Jobard and Lefer.
//!
//! They follow the flow's direction whatever its speed, and start around each vortex, so weak
//! ones show as well as strong ones. All of it is in the pixels of the plot.

mod directions;
mod draw;
mod occupancy;
mod trace;

pub use directions::{Directions, moved};
pub use draw::draw;

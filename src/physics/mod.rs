//! What is being solved, as a value: the sets of populations, the parameters at each site, and the
//! quantities that are reported. All in lattice units, and independent of any back end.

mod description;
mod forcing;
mod model;
mod moments;
mod populations;
pub mod quantities;
mod sums;

pub use description::Physics;
pub use model::{Collision, Constants, Equilibrium, MAGIC_NUMBER, Model};
pub use moments::Moments;
pub use sums::{Load, SideSums, SiteSums};

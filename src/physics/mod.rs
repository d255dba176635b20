//! What is being solved, as a value: the sets of populations, the parameters at each site, and the
//! quantities that are reported. All in lattice units, and independent of any back end.

pub mod collision;
mod constants;
mod controls;
mod description;
mod equilibrium;
mod forcing;
mod lanes;
mod model;
mod moments;
mod populations;
pub mod quantities;
mod sums;

pub use collision::Collision;
pub use constants::KernelConstants;
pub use controls::Controls;
pub use description::Physics;
pub use equilibrium::Equilibrium;
pub use forcing::{Forcing, UNIFORM_SIGNALS};
pub use lanes::Lanes;
pub use model::Model;
pub use moments::Moments;
pub use populations::{Dynamics, PopulationSet};
pub use sums::{Load, SideSums, SiteSums};

//! A case with every value checked and every default chosen. It is cheap to make for any size of grid.

mod corrections;
mod description;
mod entering;
mod every;
mod lattice;
mod outputs;
mod planner;
mod problem;
mod resolved;
mod size;
mod steering;
mod varying;

pub use description::Plan;
pub use every::Every;
pub use outputs::{LONGEST_UNWATCHED, PlannedPicture, PlannedProbe};
pub use steering::{SteerablePlan, Steering, Targets};

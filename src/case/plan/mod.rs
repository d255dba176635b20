//! A case with every value checked and every default chosen. It is cheap to make for any size of grid.

mod blocks;
mod comparison;
mod corrections;
mod description;
mod entering;
mod every;
mod follow;
mod lattice;
mod likeness;
mod line;
mod nesting;
mod outputs;
mod planner;
mod problem;
mod resolved;
mod section;
mod size;
mod steering;
mod taken_names;
mod varying;

pub use description::Plan;
pub use every::Every;
pub use line::{ComparedField, Comparison, PlannedLine};
pub use outputs::{LONGEST_UNWATCHED, PlannedPicture, PlannedProbe};
pub use section::{Chord, Section};
pub use steering::{SteerablePlan, Steering, Targets};

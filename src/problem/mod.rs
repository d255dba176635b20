//! A validated, immutable problem in lattice units: all that a solver needs.

mod compose;
mod definition;
mod initial;
mod initial_scalar;
mod initial_state;
mod probe;
mod stencil;

pub use definition::Problem;
pub use initial::{Initial, InitialFlow, InitialScalar, ScalarValues, Swirl};

pub use probe::Probe;
pub use stencil::{Locator, PointStencils, Stencil};

//! The solver that the others are tested against: f64, one thread, stream and then collide, written
//! as in Krüger et al., "The Lattice Boltzmann Method" (2017). It shares only the links with them.

mod collide;
mod scalar;
mod site;
mod solver;
mod stream;

pub use solver::ReferenceSolver;

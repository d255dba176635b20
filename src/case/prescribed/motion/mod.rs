//! The bodies that move, with their paths and their springs in the case's units.

mod bodies;
mod keys;
mod mover;

pub use bodies::CaseMotion;
pub use mover::Mover;

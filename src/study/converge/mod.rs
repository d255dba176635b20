//! Repeats a case on finer grids, and gives each result an error bar.

mod comparison;
mod grids;
mod other_errors;

pub use comparison::Convergence;
pub use grids::converge;

//! Repeats a case on finer grids, and gives each result an error bar.

mod comparison;
mod grids;
mod other_errors;

#[allow(unused_imports)] // SEAM: drop the line unless a caller names the type
pub use comparison::Convergence;
pub use grids::converge;

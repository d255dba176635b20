//! Repeats a case on finer grids, and gives each result an error bar.

mod comparison;
mod grids;
mod head_start;
mod other_errors;
mod regions;
mod steady_flow;

pub use comparison::Convergence;
pub use grids::converge;

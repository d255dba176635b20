//! Readings, reduced on the GPU and read back without stalling it.
//!
//! The sums of a reading are cut into jobs, a workgroup for each. The host adds their results in a fixed order.

mod jobs;
mod requests;
mod results;

pub use requests::Monitor;

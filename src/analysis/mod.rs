//! From fields and histories to numbers.

pub mod extrapolation;
pub mod lines;
pub mod passage;
pub mod points;
pub mod pores;
pub mod separation;
pub mod statistics;
pub mod surfaces;
#[cfg(test)]
mod tests;

//! The CPU back end: vectors, threads, and several steps a pass with the rows in cache.
//!
//! `lines`, `state`, `pass` and `solver` move as many populations as the physics has. The flow's own arithmetic is in
//! `flow_row`, `collide`, `rules` and `row_moments`.

mod collide;
mod division;
mod flow_row;
mod force;
mod lines;
mod monitor;
mod panel;
mod pass;
mod row_moments;
mod rules;
mod solver;
mod state;
mod wide;

pub use solver::solver;

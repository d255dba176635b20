//! One flow over many MPI processes.
//!
//! Each rank owns a slab of rows. The first also runs the ordinary schedule and writes every file,
//! through a solver that passes each call on to the others as an order.

mod agreement;
mod leader;
mod rank;
mod team;

use std::ops::Range;

use serde::{Deserialize, Serialize};
pub use team::Team;

#[derive(Clone, Serialize, Deserialize)]
enum Order {
    Build {
        at_start: bool,
        depth: usize,
        backend: crate::solver::Backend,
        /// Only the first rank reads the folder.
        earlier: Option<crate::case::Earlier>,
    },
    Advance(u64),
    Reading,
    Fields(Range<usize>),
    Preview(usize),
    ReadRows(Range<usize>),
    /// The populations follow.
    WriteRows(usize),
    StartAt(u64),
    Dismiss,
}

/// The rows of `rank`. Their numbers differ by at most one.
fn rows_of(rank: usize, ranks: usize, ny: usize) -> Range<usize> {
    rank * ny / ranks..(rank + 1) * ny / ranks
}

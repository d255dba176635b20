//! One flow over many MPI processes.
//!
//! Each rank owns a slab of rows. The first also runs the ordinary schedule and writes every file,
//! through a solver that passes each call on to the others as a request. The ranks make their
//! bands of output side by side, and it collects them in turn.

mod agreement;
mod bands;
mod first_rank;
mod job;
mod messages;
mod other_ranks;
mod slab;
mod solver;

pub use agreement::conclude;
pub use first_rank::{build_run, dismiss_others};
pub use job::{MpiJob, MpiSession};
pub use other_ranks::serve;

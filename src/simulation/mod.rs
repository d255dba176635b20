//! The library's ways to run a case: to its end into a folder, or step by step under a program's control.
//!
//! A `Batch` is any number of flows of one case, and a [`Simulation`] is a batch of one. Each flow is a `Member`,
//! whose `Helm` has what the program has set.

mod batch;
mod build;
mod dye;
mod eager;
mod helm;
mod imprint;
mod live;
mod member;
mod setup;
mod single;
mod state;
mod transplant;

pub use batch::Batch;
pub use dye::Brushstroke;
pub use imprint::Imprint;
pub use live::PendingGlimpse;
pub use single::{Simulation, run};
pub use state::State;

//! The moving bodies on the device.
//!
//! A pass is first taken as if they were not there, by whichever kernel suits the rest of the grid. The tiles that they
//! can have affected are then computed again from the old state, a step at a time, and written over the result. So only
//! those tiles pay, and nothing waits for the host.

mod bodies;
mod slab;
mod tables;

pub use bodies::{DeviceBodies, PassPlace};
pub use tables::{read_states, state_bytes};

//! Runs every combination of some keys' values. Each variant is an ordinary run in a folder of its own.

mod each;
mod execute;
mod flows;
mod folder;
mod gather;
mod key_axis;
mod overlap;
mod page;
mod plots;
mod polar;
mod processes;
mod stacks;
mod stages;
mod table;
mod values;
mod variant_result;
mod variants;
mod variation;
mod warnings;

pub use gather::SweepResults;
#[cfg(feature = "mpi")]
pub use processes::Facts;
pub use processes::{Processes, SingleProcess};
pub use stages::sweep;
pub use variation::Variation;

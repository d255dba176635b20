//! What every back end does: advance, report, and hand over its state.

mod bands;
mod interface;
mod keeper;
mod nested;
mod packed;
mod reading;
mod settings;
mod setup;
mod start;

pub use bands::transfer_bands;
pub use interface::{Blocks, Export, Preview, SlabSolver, Solver, block_solver, preview_of_fields};
pub use keeper::{AfterComparing, Keeper, KeptArray, VelocitySums};
pub use nested::{HostBlock, HostBlocks, Nested};
pub use packed::{NumberChecksum, PackedRows};
pub use reading::{Reading, Wait};
pub use settings::{Backend, Execution, Kernel, LOW_MEMORY_SLABS, Layout, MAX_DEPTH, Memory, Precision, Settings};
pub use setup::{StopSignal, TuningBudget};
pub use start::{initialise, write_flow, write_initial_state};

//! The `lbm` program: its arguments, its printing and its signals.
//!
//! Nothing outside this module prints, sets an environment variable or installs a signal handler,
//! and `launch` has the only ways in.

mod command_line;
mod commands;
mod console;
mod dispatch;
mod exhaustion;
mod exit_status;
mod heap;
mod launch;
mod options;
mod plan_table;
mod print;
mod progress;
#[cfg(feature = "mpi")]
mod ranks;
mod signals;
mod study_files;
mod table;

pub use exhaustion::CheckedAllocator;
pub use launch::{main, run_command};

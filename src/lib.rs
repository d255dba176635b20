//! A fast 2D Lattice Boltzmann (D2Q9) flow solver, for any GPU and for the CPU.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut case = ninefold::Case::example("cavity")?;
//! case.set("domain.cells", "[32, 32]")?.set("fluid.reynolds", "100")?;
//!
//! let folder = tempfile::tempdir()?;
//! let summary = ninefold::run(&case, folder.path())?;
//! assert_eq!(summary.status, ninefold::Status::Steady);
//! assert!(summary.probes["centre"].ux < -0.19);
//! # Ok(())
//! # }
//! ```
//!
//! [`run`] writes the same folder as `lbm run`. [`Simulation`] steps a flow, changes its parameters, and hands over
//! its [`Fields`] and forces without touching the disk.
//!
//! The feature `cli`, which is on by default, builds the program `lbm`. All of this API is there without it. No call
//! prints, sets an environment variable or installs a signal handler.

#![warn(missing_docs)]
// A library call leaves its process as it found it. clippy.toml names the methods; only `cli` is exempt.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr, clippy::disallowed_methods))]
// Much of what the lower layers offer is called only by the program's commands.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
/// What the Python package is built on. It is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod bridge;
mod case;
#[cfg(feature = "cli")]
#[allow(clippy::print_stdout, clippy::print_stderr, clippy::disallowed_methods)]
mod cli;
mod cpu;
#[cfg(feature = "mpi")]
mod distributed;
mod error;
mod expr;
mod fields;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzzing;
mod geometry;
mod gpu;
mod grid;
mod h5;
mod input;
mod lattice;
mod level;
mod machine;
mod motion;
mod nest;
mod output;
mod physics;
mod picture;
mod power;
mod problem;
mod reference;
mod render;
mod report;
mod results;
mod run;
mod shapes;
mod simulation;
mod solver;
mod spreadsheet;
mod storage;
mod stored_fields;
#[cfg(feature = "cli")]
mod study;
#[cfg(test)]
mod testing;
mod text;
mod units;
#[cfg(feature = "cli")]
mod view;
mod warning;

pub use case::Case;
/// The `lbm` program and its allocator. They are no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{CheckedAllocator as LbmAllocator, main as lbm_main};
pub use error::{Error, ErrorKind, Result};
pub use fields::{BlockFields, Fields};
pub use results::{BodySummary, Lattice, LevelSummary, LineSummary, ProbeSummary, SideSummary, Status, Summary};
pub use simulation::{Simulation, State, run};

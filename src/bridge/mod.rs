//! What the crate in `python/` needs beyond the public API. The two are built together, so this may change freely.
//!
//! Documents cross as JSON, in the form that `lbm --json` prints.

mod cases;
mod flows;
mod picture;
mod tasks;
mod view;

pub use cases::{case_from_json, case_toml, example_names, set_from_json};
pub use flows::{Flows, Layout, PlaceKind, PlaceNames};
pub use picture::{Backdrop, GridArrays};
pub use tasks::{PermeabilityRequest, Pores, Progress, Watch, converge, devices, permeability, run};
pub use view::view;

pub use crate::case::CellArrays;
pub use crate::cli::run_command;
pub use crate::machine::{Threaded, Turns, with_live_threads};
pub use crate::results::{Divergence, SeriesTable};
pub use crate::run::Existing;
pub use crate::view::{Going, View};

//! Work that takes several runs, or a run of a case that the study makes up itself.

pub mod bench;
mod charts;
pub mod converge;
mod outcome;
pub mod permeability;
mod plans;
pub mod sweep;
pub mod validate;

pub use charts::{NamedChart, write_charts};
pub use outcome::Outcome;
pub use plans::Overrides;

//! What a run has found: its history, and its summary.

mod series;
mod summary;

pub use series::{Series, SeriesFile};
pub use summary::{
    BodySummary, Divergence, Lattice, LineSummary, ProbeSummary, Reference, SideSummary, Status, Summary,
};

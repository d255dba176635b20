//! Means, peaks and the frequency of an unsteady force, over whole cycles after its transient.
//!
//! [`History::judge`] finds out what a force did, and over which window of time. A [`Stretch`] then measures any column
//! of the series over that window. "Statistics" in docs/commands.md states the rules for users.

mod cycles;
mod history;
mod spectrum;
mod stretch;
mod swing;
#[cfg(test)]
mod tests;
mod verdict;

pub use history::History;
pub use stretch::Stretch;
pub use swing::{CoordinateHistory, MotionHistory};
pub use verdict::{Statistics, Verdict};

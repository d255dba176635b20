//! The kernels that could run a problem as the user asked, the likeliest to be fastest first.

mod candidate;
mod chooser;
mod guesses;
mod refusal;
#[cfg(test)]
mod tests;

pub use candidate::{Choice, StripShape, strip_width};
pub use chooser::candidates;
pub use refusal::{check, edge_choice};

//! The kernels that could run a problem as the user asked, the likeliest to be fastest first.

mod block_guesses;
mod candidate;
mod chooser;
mod guesses;
mod refusal;
mod survey;
#[cfg(test)]
mod tests;

pub use candidate::{Choice, StripShape, strip_width};
pub use chooser::candidates;
pub use guesses::{MAX_STRIP_ROWS, MIN_STRIP_ROWS};
pub use refusal::{check, edge_choices, no_room_for_rules};

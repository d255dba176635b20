//! What must stay the same for one run to continue another, and what the second takes over from the first.

mod canonical;
mod continuing;
mod identity;
#[cfg(test)]
mod tests;
mod zeros;

pub use canonical::{Identity, differences};
pub use identity::Release;

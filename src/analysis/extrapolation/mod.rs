//! An error bar from a value on finer and finer grids. `docs/method.md` has the formulas, under "Error bars".

mod decay;
mod richardson;

pub use decay::remaining_change;
pub use richardson::{Estimate, OtherErrors, estimate};

// SEAM: write `OtherErrors`.
#[allow(unused_imports)]
pub use OtherErrors as Doubt;

#[cfg(test)]
mod tests;

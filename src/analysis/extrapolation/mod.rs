//! An error bar from a value on finer and finer grids. `docs/method.md` has the formulas, under "Error bars".

mod decay;
mod richardson;

pub use decay::remaining_change;
pub use richardson::{Estimate, OtherErrors, estimate};

#[cfg(test)]
mod tests;

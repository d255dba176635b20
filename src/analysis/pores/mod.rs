//! Which pores of a picture can carry a flow, and how much of its resistance lies in the narrowest.

mod clusters;
mod throats;

pub use clusters::{Tiling, flowing_pores};
pub use throats::throats;

#[cfg(test)]
mod tests;

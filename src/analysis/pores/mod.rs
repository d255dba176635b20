//! Which pores of a picture can carry a flow, and how much of its resistance lies in the narrowest.

mod clusters;
mod throats;

pub use clusters::{Tiling, flowing_pores};
pub use throats::throats;

// SEAM: write `flowing_pores(solid, axis, Tiling::Single or Tiling::Periodic)`.
#[allow(dead_code)]
pub fn flowing(solid: &ndarray::Array2<bool>, axis: usize, periodic: bool) -> ndarray::Array2<bool> {
    flowing_pores(solid, axis, if periodic { Tiling::Periodic } else { Tiling::Single })
}

#[cfg(test)]
mod tests;

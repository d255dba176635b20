//! All that the reference keeps of one site, and the form in which the other solvers store it.

use std::array::from_fn;

use crate::lattice::{Populations, SCALAR_Q, W};
use crate::physics::collision::WholePopulations;
use crate::physics::{Medium, Physics, SCALAR_PLANES};

pub type ScalarPopulations = [f64; SCALAR_Q];

/// After a collision.
#[derive(Clone, Copy)]
pub struct Site {
    pub f: WholePopulations,
    pub g: ScalarPopulations,
    pub viscosity: f64,
}

pub fn less_weights(f: &WholePopulations) -> Populations {
    from_fn(|i| f[i] - W[i])
}

impl Site {
    /// What a solid holds, and fluid at rest.
    pub const BLANK: Site = Site { f: W, g: [0.0; SCALAR_Q], viscosity: 0.0 };

    pub fn from_stored(physics: &Physics, medium: Medium, stored: &[f64]) -> Site {
        let mut site = Site { f: from_fn(|i| stored[i] + W[i]), ..Site::BLANK };
        if physics.scalar().is_some() {
            site.g.copy_from_slice(&stored[SCALAR_PLANES]);
            site.g[0] *= medium.capacity;
        }
        site.viscosity = physics.viscosity_plane().map_or(0.0, |plane| stored[plane]);
        site
    }

    pub fn store(&self, physics: &Physics, medium: Medium, stored: &mut Vec<f64>) {
        stored.extend(less_weights(&self.f));
        if physics.scalar().is_some() {
            stored.push(self.g[0] / medium.capacity);
            stored.extend(&self.g[1..]);
        }
        stored.extend(physics.viscosity_plane().map(|_| self.viscosity));
    }
}

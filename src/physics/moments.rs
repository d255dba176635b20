//! What the populations of a site amount to.

/// The macroscopic state of one site, in lattice units. Every field quantity is a function of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Moments {
    /// The density less that of the fluid at rest, which is 1.
    pub excess_density: f64,
    pub velocity: [f64; 2],
    /// Zero where the physics has none.
    pub scalar: f64,
    /// Zero unless the fluid has a rheology.
    pub viscosity: f64,
}

impl Moments {
    /// Adds `weight` times `other`, as an interpolation between sites does.
    pub fn add_weighted(&mut self, weight: f64, other: Moments) {
        self.excess_density += weight * other.excess_density;
        self.velocity[0] += weight * other.velocity[0];
        self.velocity[1] += weight * other.velocity[1];
        self.scalar += weight * other.scalar;
        self.viscosity += weight * other.viscosity;
    }
}

//! A site as the reference solver hands it to a collision. `docs/method.md` has the formulas.

use crate::lattice::Q;

/// The flow's populations at one site, with their weights.
pub type WholePopulations = [f64; Q];

pub struct TextbookSite {
    pub f: WholePopulations,
    pub density: f64,
    /// With half of the step's acceleration.
    pub velocity: [f64; 2],
    pub force: [f64; 2],
    /// Guo's forcing term.
    pub source: WholePopulations,
    /// The part of `f` that relaxes: f - f_eq + source / 2.
    pub f_neq: WholePopulations,
    /// That of `f_neq`: xx less yy.
    pub normal_stress: f64,
    /// That of `f_neq`: xy.
    pub shear_stress: f64,
    /// With the site's eddy viscosity.
    pub tau: f64,
    /// The collision's `odd_time` for this `tau`.
    pub odd_time: f64,
}

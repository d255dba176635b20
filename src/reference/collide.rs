//! The moments and the equilibrium of the flow, and what all of its collisions share.

use std::array::from_fn;

use crate::geometry::shape::dot;
use crate::lattice::{C, Q, W, along};
use crate::physics::Model;
use crate::physics::collision::{TextbookSite, WholePopulations};

pub fn density(f: &WholePopulations) -> f64 {
    f.iter().sum()
}

pub fn momentum(f: &WholePopulations) -> [f64; 2] {
    from_fn(|axis| (0..Q).map(|i| f64::from(C[i][axis]) * f[i]).sum())
}

pub fn equilibrium(model: Model, rho: f64, u: [f64; 2]) -> WholePopulations {
    let inertia = model.inertia(rho - 1.0);
    from_fn(|i| W[i] * (rho + inertia * (3.0 * along(i, u) + 4.5 * along(i, u).powi(2) - 1.5 * dot(u, u))))
}

/// Guo's forcing term.
fn source(u: [f64; 2], force: [f64; 2]) -> WholePopulations {
    from_fn(|i| W[i] * (3.0 * (along(i, force) - dot(u, force)) + 9.0 * along(i, u) * along(i, force)))
}

/// What a collision of the flow leaves.
pub struct CollidedFlow {
    pub f: WholePopulations,
    /// With half of the step's force.
    pub momentum: [f64; 2],
    /// For the next collision. It is zero without a rheology.
    pub viscosity: f64,
}

/// `push` is the acceleration without the drag. With a rheology, the site has this `viscosity`.
pub fn collide(model: Model, f: WholePopulations, push: [f64; 2], viscosity: f64) -> CollidedFlow {
    let density = density(&f);
    let inertia = model.inertia(density - 1.0);
    let j = momentum(&f);
    // The drag acts on the velocity that it leaves.
    let velocity: [f64; 2] = from_fn(|axis| (j[axis] / inertia + push[axis] / 2.0) / (1.0 + model.drag() / 2.0));
    let force = from_fn(|axis| inertia * (push[axis] - model.drag() * velocity[axis]));
    let f_eq = equilibrium(model, density, velocity);
    let source = source(velocity, force);
    let f_neq: WholePopulations = from_fn(|i| f[i] - f_eq[i] + source[i] / 2.0);

    let normal_stress = f_neq[1] + f_neq[2] - f_neq[3] - f_neq[4];
    let shear_stress = f_neq[5] + f_neq[6] - f_neq[7] - f_neq[8];
    let stress = (normal_stress.powi(2) + 4.0 * shear_stress.powi(2)).sqrt() / inertia;
    let mut local = model;
    let mut next_viscosity = 0.0;
    if let Some(rheology) = model.rheology {
        local.tau = 0.5 + 3.0 * viscosity;
        let wanted = rheology.on_lattice(model.viscosity(), 1.5 * stress / local.tau);
        next_viscosity = viscosity + rheology.pace() * (wanted - viscosity);
    } else if model.has_eddies() {
        local.tau = (model.tau + (model.tau.powi(2) + 18.0 * model.smagorinsky.powi(2) * stress).sqrt()) / 2.0;
    }

    let times = local.relaxation_times();
    let tau = times.even;
    let odd_time = times.odd;
    let site = TextbookSite { f, density, velocity, force, source, f_neq, normal_stress, shear_stress, tau, odd_time };
    let f = (model.collision.declaration().textbook)(&site);
    CollidedFlow { f, momentum: velocity.map(|component| inertia * component), viscosity: next_viscosity }
}

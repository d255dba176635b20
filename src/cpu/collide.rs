//! What all of the flow's collisions share, on populations less their weights.
//! `shaders/flow/collide.wgsl` has the same algebra.

use crate::lattice::Q;
use crate::physics::collision::{PairedSite, RelaxationRates};
use crate::physics::{Collision, KernelConstants, Lanes, Physics};

/// What a collision includes. The kernel passes a constant for each usual case, so that its branches fold away.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CollisionTerms {
    collision: Collision,
    compressible: bool,
    eddies: bool,
    pub forced: bool,
}

impl CollisionTerms {
    pub const PLAIN: CollisionTerms =
        CollisionTerms { collision: Collision::Trt, compressible: false, eddies: false, forced: false };
    pub const FORCED: CollisionTerms = CollisionTerms { forced: true, ..CollisionTerms::PLAIN };
    pub const CENTRAL: CollisionTerms =
        CollisionTerms { collision: Collision::Central, compressible: true, ..CollisionTerms::PLAIN };

    pub fn of(physics: &Physics) -> CollisionTerms {
        let model = physics.flow();
        // At a fixed viscosity, BGK is TRT with two equal rates, so it can take the plain loop too.
        let is_like_trt = model.collision == Collision::Bgk && !model.has_eddies();
        CollisionTerms {
            collision: if is_like_trt { Collision::Trt } else { model.collision },
            compressible: model.is_compressible(),
            eddies: model.has_eddies(),
            forced: !physics.parameters.force.is_zero(),
        }
    }
}

/// The model's constants in every lane. They are made once, ahead of the loop over a row.
pub struct LaneConstants<V> {
    tau: V,
    eddy: V,
    rates: RelaxationRates<V>,
}

impl<V: Lanes> LaneConstants<V> {
    /// In vectors like `any`.
    #[inline(always)]
    pub fn new(any: V, constants: &KernelConstants) -> LaneConstants<V> {
        let rates = RelaxationRates::of_fluid(any, constants);
        LaneConstants { tau: any.like(constants.tau), eddy: any.like(constants.eddy), rates }
    }

    /// The rates with Smagorinsky's eddy viscosity for the stress at `site`.
    #[inline(always)]
    fn eddy_rates(&self, collision: Collision, site: &PairedSite<V>) -> RelaxationRates<V> {
        let any = site.rest;
        let stress = site.stress();
        let size = stress.normal.fma(stress.normal, any.like(4.0) * stress.shear * stress.shear).root() / site.inertia;
        let tau = any.like(0.5) * (self.tau + self.tau.fma(self.tau, self.eddy * size).root());
        RelaxationRates::new(any.like(1.0) / tau, any.like(1.0 / 3.0) / collision.odd_time(tau))
    }
}

#[inline(always)]
pub fn collide<V: Lanes>(terms: CollisionTerms, constants: &LaneConstants<V>, site: &PairedSite<V>) -> [V; Q] {
    let rates = if terms.eddies { constants.eddy_rates(terms.collision, site) } else { constants.rates };
    terms.collision.relax(site, &rates)
}

#[inline(always)]
pub fn paired_site<V: Lanes>(terms: CollisionTerms, f: [V; Q], acceleration: [V; 2]) -> PairedSite<V> {
    let one = f[0].like(1.0);
    let half = f[0].like(0.5);
    let sums = [f[1] + f[2], f[3] + f[4], f[5] + f[6], f[7] + f[8]];
    let differences = [f[1] - f[2], f[3] - f[4], f[5] - f[6], f[7] - f[8]];
    let excess = f[0] + (sums[0] + sums[1]) + (sums[2] + sums[3]);
    let mut j =
        [differences[0] + (differences[2] + differences[3]), differences[1] + (differences[2] - differences[3])];
    let mut inertia = one;
    let mut force = acceleration;
    if terms.compressible {
        inertia = one + excess;
        force = [force[0] * inertia, force[1] * inertia];
    }
    if terms.forced {
        j = [half.fma(force[0], j[0]), half.fma(force[1], j[1])];
    }
    let mut u = j;
    if terms.compressible {
        let volume = one / inertia;
        u = [j[0] * volume, j[1] * volume];
    }
    PairedSite { rest: f[0], sums, differences, excess, inertia, j, u, is_forced: terms.forced, force }
}

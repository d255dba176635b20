//! The collision of a vector of sites, on populations less their weights.
//! `shaders/collide.wgsl` and `shaders/flow/collide.wgsl` have the same algebra.

use super::terms::CollisionTerms;
use crate::lattice::{Q, SCALAR_Q};
use crate::physics::collision::{PairedSite, RelaxationRates};
use crate::physics::{
    Lanes, MediumConstants, MediumRates, Model, Physics, ScalarModel, ScalarRates, ScalarSite, ShearRates,
};
use crate::storage::Arithmetic;

/// All the numbers of a problem's collisions. They change with the viscosity.
#[derive(Clone)]
pub struct Constants {
    /// The plain fluid's come first.
    pub media: Vec<MediumConstants>,
    scalar: Option<ScalarModel>,
    shear: ShearRates<f64>,
}

impl Constants {
    /// While the flow has this `model`.
    pub fn new(physics: &Physics, model: Model, arithmetic: Arithmetic) -> Constants {
        Constants {
            media: physics.media_constants(model, arithmetic),
            scalar: physics.scalar(),
            shear: model.rheology.map(|rheology| rheology.constants(model.viscosity())).unwrap_or_default(),
        }
    }
}

/// The constants in every lane. They are made once, ahead of the loop over a row.
pub struct LaneConstants<V> {
    tau: V,
    eddy: V,
    pub fluid: MediumRates<V>,
    scalar: ScalarRates<V>,
    shear: ShearRates<V>,
}

/// What streams into a vector of sites, and what is prescribed there. Whatever the terms leave out may be anything.
pub struct Arrivals<V> {
    pub f: [V; Q],
    pub g: [V; SCALAR_Q],
    pub viscosity: V,
    pub acceleration: [V; 2],
    pub source: V,
}

/// The same with their moments.
pub struct PulledSite<V> {
    flow: PairedSite<V>,
    scalar: ScalarSite<V>,
    last_viscosity: V,
}

/// What a collision leaves of the flow.
pub struct CollidedFlow<V> {
    pub f: [V; Q],
    pub viscosity: V,
}

impl<V: Lanes> LaneConstants<V> {
    /// In vectors like `any`.
    #[inline(always)]
    pub fn new(any: V, constants: &Constants) -> LaneConstants<V> {
        let fluid = &constants.media[0];
        let mut numbers = [any; MediumConstants::NUMBERS];
        for (lanes, number) in numbers.iter_mut().zip(fluid.numbers()) {
            *lanes = any.like(number);
        }
        LaneConstants {
            tau: any.like(fluid.flow.tau),
            eddy: any.like(fluid.flow.eddy),
            fluid: MediumRates::new(numbers),
            scalar: ScalarRates::new(any, &constants.scalar.unwrap_or(ScalarModel::INERT)),
            shear: constants.shear.like(any),
        }
    }

    #[inline(always)]
    pub fn pulled_site(&self, terms: CollisionTerms, arrivals: Arrivals<V>, medium: &MediumRates<V>) -> PulledSite<V> {
        let scalar = ScalarSite::new(terms.of_scalar(), arrivals.g, arrivals.source, medium);
        let mut push = arrivals.acceleration;
        if terms.buoyant {
            let [x, y] = self.scalar.buoyancy;
            push = [x.fma(scalar.value, push[0]), y.fma(scalar.value, push[1])];
        }
        PulledSite { flow: paired_site(terms, arrivals.f, push, medium), scalar, last_viscosity: arrivals.viscosity }
    }

    #[inline(always)]
    pub fn collide_flow(
        &self,
        terms: CollisionTerms,
        site: &PulledSite<V>,
        medium: &MediumRates<V>,
    ) -> CollidedFlow<V> {
        let flow = &site.flow;
        let any = flow.rest;
        let mut viscosity = site.last_viscosity;
        let mut rates = medium.flow;
        if terms.eddies || terms.rheology {
            let stress = flow.stress();
            let squared = stress.normal.fma(stress.normal, any.like(4.0) * stress.shear * stress.shear);
            let tau = if terms.rheology {
                viscosity.fma(any.like(3.0), any.like(0.5))
            } else {
                any.like(0.5) * (self.tau + self.tau.fma(self.tau, self.eddy * (squared.root() / flow.inertia)).root())
            };
            let even_rate = any.like(1.0) / tau;
            rates = RelaxationRates::new(even_rate, any.like(1.0 / 3.0) / terms.collision.odd_time(tau));
            if terms.rheology {
                let rate = if terms.compressible { even_rate / flow.inertia } else { even_rate };
                viscosity = self.shear.next_viscosity(viscosity, squared, rate);
            }
        }
        CollidedFlow { f: terms.collision.relax(flow, &rates), viscosity }
    }

    #[inline(always)]
    pub fn collide_scalar(
        &self,
        terms: CollisionTerms,
        site: &PulledSite<V>,
        medium: &MediumRates<V>,
    ) -> [V; SCALAR_Q] {
        let mut j = site.flow.j;
        if terms.media {
            // The flow's populations in a solid are anything.
            j = [j[0].gated(medium.mobility), j[1].gated(medium.mobility)];
        }
        site.scalar.collided(terms.of_scalar(), j, &self.scalar, medium)
    }
}

/// `push` is the acceleration without the drag.
#[inline(always)]
fn paired_site<V: Lanes>(terms: CollisionTerms, f: [V; Q], push: [V; 2], medium: &MediumRates<V>) -> PairedSite<V> {
    let one = f[0].like(1.0);
    let half = f[0].like(0.5);
    let sums = [f[1] + f[2], f[3] + f[4], f[5] + f[6], f[7] + f[8]];
    let differences = [f[1] - f[2], f[3] - f[4], f[5] - f[6], f[7] - f[8]];
    let excess = f[0] + (sums[0] + sums[1]) + (sums[2] + sums[3]);
    let mut j =
        [differences[0] + (differences[2] + differences[3]), differences[1] + (differences[2] - differences[3])];

    let mut inertia = one;
    let mut force = push;
    if terms.compressible {
        inertia = one + excess;
        force = [force[0] * inertia, force[1] * inertia];
    }
    if terms.is_pushed() {
        j = [half.fma(force[0], j[0]), half.fma(force[1], j[1])];
    }
    if terms.drag {
        // It acts on the velocity that it leaves, so any strength is stable.
        let pull = f[0].like(0.0) - medium.drag;
        for axis in 0..2 {
            j[axis] = j[axis] * medium.shrink;
            force[axis] = if terms.is_pushed() { pull.fma(j[axis], force[axis]) } else { pull * j[axis] };
        }
    }
    let mut u = j;
    if terms.compressible {
        let volume = one / inertia;
        u = [j[0] * volume, j[1] * volume];
    }
    let is_forced = terms.is_pushed() || terms.drag;
    PairedSite { rest: f[0], sums, differences, excess, inertia, j, u, is_forced, force }
}

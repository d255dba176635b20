//! The flow's collision on a vector of sites, on populations less their weights.
//! `shaders/collide.wgsl` and `shaders/flow/collide.wgsl` have the same algebra.

use super::terms::FlowTerms;
use crate::lattice::Q;
use crate::physics::collision::PairedSite;
use crate::physics::{Lanes, MediumConstants, MediumRates, Model, Physics, ScalarModel, ShearRates};
use crate::storage::Arithmetic;

/// All the numbers of a problem's collisions. They change with the viscosity.
#[derive(Clone)]
pub struct Constants {
    /// The plain fluid's come first.
    pub media: Vec<MediumConstants>,
    pub scalar: ScalarModel,
    pub shear: ShearRates<f64>,
}

impl Constants {
    /// While the flow has this `model`.
    pub fn new(physics: &Physics, model: Model, arithmetic: Arithmetic) -> Constants {
        Constants {
            media: physics.media_constants(model, arithmetic),
            scalar: physics.scalar().unwrap_or(ScalarModel::INERT),
            shear: model.rheology.map(|rheology| rheology.constants(model.viscosity())).unwrap_or_default(),
        }
    }

    /// Those of the plain fluid, in vectors like `any`.
    #[inline(always)]
    pub fn fluid<V: Lanes>(&self, any: V) -> MediumRates<V> {
        let mut numbers = [any; MediumConstants::NUMBERS];
        for (lanes, number) in numbers.iter_mut().zip(self.media[0].numbers()) {
            *lanes = any.like(number);
        }
        MediumRates::new(numbers)
    }
}

/// The flow's constants in every lane. They are made once, ahead of the loop over a row.
pub struct FlowConstants<V> {
    tau: V,
    eddy: V,
    pub fluid: MediumRates<V>,
}

/// What a collision leaves of the flow.
pub struct CollidedFlow<V> {
    pub f: [V; Q],
    /// With a rheology: N² + 4 T², over the square of tau and the inertia.
    pub shear: V,
}

impl<V: Lanes> FlowConstants<V> {
    /// In vectors like `any`.
    #[inline(always)]
    pub fn new(any: V, terms: FlowTerms, constants: &Constants) -> FlowConstants<V> {
        let medium = &constants.media[0];
        let mut fluid = constants.fluid(any);
        if terms.braked {
            fluid.flow.square_share = any.like(medium.braked_square);
            fluid.flow.odd_gain = any.like(medium.braked_odd_gain);
        }
        FlowConstants { tau: any.like(medium.flow.tau), eddy: any.like(medium.flow.eddy), fluid }
    }

    /// The site's `viscosity` counts only with a rheology.
    #[inline(always)]
    pub fn collide(
        &self,
        terms: FlowTerms,
        site: &PairedSite<V>,
        viscosity: V,
        medium: &MediumRates<V>,
    ) -> CollidedFlow<V> {
        let any = site.rest;
        let mut rates = medium.flow;
        let mut shear = any;
        if terms.eddies || terms.rheology {
            let stress = site.stress();
            let squared = stress.normal.fma(stress.normal, any.like(4.0) * stress.shear * stress.shear);
            let tau = if terms.rheology {
                viscosity.fma(any.like(3.0), any.like(0.5))
            } else {
                any.like(0.5) * (self.tau + self.tau.fma(self.tau, self.eddy * (squared.root() / site.inertia)).root())
            };
            rates = terms.collision.rates(tau);
            if terms.rheology {
                let even_rate = any.like(9.0) * rates.even_gain;
                let rate = if terms.compressible { even_rate / site.inertia } else { even_rate };
                shear = rate * rate * squared;
            }
        }
        CollidedFlow { f: terms.collision.relax(site, &rates), shear }
    }
}

/// `push` is the acceleration without the drag.
#[inline(always)]
pub fn paired_site<V: Lanes>(terms: FlowTerms, f: [V; Q], push: [V; 2], medium: &MediumRates<V>) -> PairedSite<V> {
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
    if terms.forced {
        j = [half.fma(force[0], j[0]), half.fma(force[1], j[1])];
    }
    if terms.drag {
        // It acts on the velocity that it leaves, so any strength is stable.
        let pull = f[0].like(0.0) - medium.drag;
        for axis in 0..2 {
            j[axis] = j[axis] * medium.shrink;
            force[axis] = if terms.forced { pull.fma(j[axis], force[axis]) } else { pull * j[axis] };
        }
    }
    let mut u = j;
    if terms.compressible {
        let volume = one / inertia;
        u = [j[0] * volume, j[1] * volume];
    }
    let is_forced = terms.forced || terms.drag;
    PairedSite { rest: f[0], sums, differences, excess, inertia, j, u, is_forced, force }
}

//! A site as the CPU hands it to a collision. `shaders/flow/collide.wgsl` has the same algebra.

use crate::physics::lanes::Lanes;

/// Populations less their weights, as sums and differences of opposite pairs, and their moments.
///
/// The pairs lie along x, along y, along the rising diagonal and along the falling one.
pub struct PairedSite<V> {
    pub rest: V,
    pub sums: [V; 4],
    pub differences: [V; 4],
    /// The density less 1.
    pub excess: V,
    /// Momentum over velocity.
    pub inertia: V,
    /// The momentum, with half of the force.
    pub j: [V; 2],
    /// The velocity, with half of the acceleration.
    pub u: [V; 2],
    /// Whether there is a force at all. Without one, a collision may skip its terms.
    pub is_forced: bool,
    pub force: [V; 2],
}

/// The stress beyond equilibrium.
pub struct ViscousStress<V> {
    /// xx less yy.
    pub normal: V,
    /// xy.
    pub shear: V,
}

impl<V: Lanes> PairedSite<V> {
    #[inline(always)]
    pub fn stress(&self) -> ViscousStress<V> {
        let [ux, uy] = self.u;
        let [jx, jy] = self.j;
        let [fx, fy] = self.force;
        let normal = uy.fma(jy, self.sums[0] - self.sums[1] - ux * jx);
        let shear = self.sums[2] - self.sums[3] - ux * jy;
        ViscousStress {
            normal: self.with_force(normal, ux * fx - uy * fy),
            shear: self.with_force(shear, ux.like(0.5) * ux.fma(fy, uy * fx)),
        }
    }

    /// `value` plus a `term` that is zero without a force. It is then left out, as a compiler may not drop a product
    /// with zero.
    #[inline(always)]
    pub fn with_force(&self, value: V, term: V) -> V {
        if self.is_forced { value + term } else { value }
    }
}

/// The relaxation, as the factors that a pair's sum and difference are multiplied by.
#[derive(Clone, Copy)]
pub struct RelaxationRates<V> {
    /// (1 - 1/tau) / 2
    pub even_keep: V,
    /// 1 / (9 tau)
    pub even_gain: V,
    /// (1 - 1/tau_odd) / 2
    pub odd_keep: V,
    /// 1 / (3 tau_odd)
    pub odd_gain: V,
    /// Of the equilibrium's square terms. It is 1, unless it stands for a drag.
    pub square_share: V,
}

impl<V: Lanes> RelaxationRates<V> {
    /// `even_rate` is 1 / tau.
    #[inline(always)]
    pub fn new(even_rate: V, odd_gain: V) -> RelaxationRates<V> {
        let half = even_rate.like(0.5);
        RelaxationRates {
            even_keep: half - half * even_rate,
            even_gain: even_rate * even_rate.like(1.0 / 9.0),
            odd_keep: half - even_rate.like(1.5) * odd_gain,
            odd_gain,
            square_share: even_rate.like(1.0),
        }
    }
}

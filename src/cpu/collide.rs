//! The collisions, on populations less their weights. `shaders/physics` has the same algebra.

use super::lanes::Lanes;
use crate::lattice::Q;
use crate::physics::{Collision, Constants, MAGIC_NUMBER, Model};

/// What a collision includes. The kernel passes a constant for the usual case, so that its branches fold away.
#[derive(Clone, Copy, PartialEq)]
pub struct Options {
    collision: Collision,
    compressible: bool,
    eddies: bool,
    pub forced: bool,
}

impl Options {
    pub const PLAIN: Options = Options { collision: Collision::Trt, compressible: false, eddies: false, forced: false };

    pub fn new(model: Model, forced: bool) -> Options {
        let eddies = model.smagorinsky > 0.0;
        // At a fixed viscosity, BGK is TRT with two equal rates.
        let collision = if model.collision == Collision::Bgk && !eddies { Collision::Trt } else { model.collision };
        Options { collision, compressible: model.is_compressible(), eddies, forced }
    }
}

/// The relaxation, as the factors that TRT multiplies by.
#[derive(Clone, Copy)]
pub struct Rates<V> {
    tau: V,
    eddy: V,
    even_keep: V,
    even_gain: V,
    odd_keep: V,
    odd_gain: V,
}

impl<V: Lanes> Rates<V> {
    #[inline(always)]
    pub fn new(any: V, constants: &Constants) -> Rates<V> {
        let (even_rate, odd_gain) = (any.like(constants.even_rate), any.like(constants.odd_gain));
        Rates::with(any.like(constants.tau), any.like(constants.eddy), even_rate, odd_gain)
    }

    #[inline(always)]
    fn with(tau: V, eddy: V, even_rate: V, odd_gain: V) -> Rates<V> {
        let half = tau.like(0.5);
        let (even_keep, odd_keep) = (half - half * even_rate, half - tau.like(1.5) * odd_gain);
        Rates { tau, eddy, even_keep, even_gain: even_rate * tau.like(1.0 / 9.0), odd_keep, odd_gain }
    }

    /// The rates with Smagorinsky's eddy viscosity for a site's `stress`.
    #[inline(always)]
    fn with_eddies(&self, collision: Collision, [normal, shear]: [V; 2], inertia: V) -> Rates<V> {
        let (one, half) = (inertia.like(1.0), inertia.like(0.5));
        let size = normal.fma(normal, one.like(4.0) * shear * shear).root() / inertia;
        let tau = half * (self.tau + self.tau.fma(self.tau, self.eddy * size).root());
        let odd_time = if collision == Collision::Bgk { tau } else { half + one.like(MAGIC_NUMBER) / (tau - half) };
        Rates::with(tau, self.eddy, one / tau, one.like(1.0 / 3.0) / odd_time)
    }
}

/// A site's populations as sums and differences of opposite pairs, and their moments.
struct Site<V> {
    rest: V,
    sums: [V; 4],
    differences: [V; 4],
    excess: V,
    inertia: V,
    /// With half of the force, like `u`.
    j: [V; 2],
    u: [V; 2],
    force: [V; 2],
}

#[inline(always)]
pub fn collide<V: Lanes>(options: Options, rates: &Rates<V>, f: [V; Q], acceleration: [V; 2]) -> [V; Q] {
    let (one, half) = (f[0].like(1.0), f[0].like(0.5));
    let sums = [f[1] + f[2], f[3] + f[4], f[5] + f[6], f[7] + f[8]];
    let differences = [f[1] - f[2], f[3] - f[4], f[5] - f[6], f[7] - f[8]];
    let excess = f[0] + (sums[0] + sums[1]) + (sums[2] + sums[3]);
    let mut j =
        [differences[0] + (differences[2] + differences[3]), differences[1] + (differences[2] - differences[3])];
    let (mut inertia, mut force) = (one, acceleration);
    if options.compressible {
        inertia = one + excess;
        force = [force[0] * inertia, force[1] * inertia];
    }
    if options.forced {
        j = [half.fma(force[0], j[0]), half.fma(force[1], j[1])];
    }
    let mut u = j;
    if options.compressible {
        let volume = one / inertia;
        u = [j[0] * volume, j[1] * volume];
    }
    let site = Site { rest: f[0], sums, differences, excess, inertia, j, u, force };
    let rates = if options.eddies { rates.with_eddies(options.collision, site.stress(), inertia) } else { *rates };
    if options.collision == Collision::Central { site.central(&rates) } else { site.trt(&rates, options.forced) }
}

impl<V: Lanes> Site<V> {
    /// The stress beyond equilibrium: xx less yy, and xy.
    #[inline(always)]
    fn stress(&self) -> [V; 2] {
        let ([ux, uy], [jx, jy], [fx, fy]) = (self.u, self.j, self.force);
        let normal = self.sums[0] - self.sums[1] + ux * (fx - jx) - uy * (fy - jy);
        [normal, self.sums[2] - self.sums[3] - ux * jy + ux.like(0.5) * ux.fma(fy, uy * fx)]
    }

    #[inline(always)]
    fn trt(&self, rates: &Rates<V>, forced: bool) -> [V; Q] {
        let any = self.rest;
        let (mut even, mut odd) = (self.j, self.j);
        if forced {
            // Guo's term has the form of the equilibrium, so it enters as a shift of the momentum.
            let even_shift = any.like(2.0 / 9.0) / rates.even_gain - any.like(1.0);
            let odd_shift = any.like(1.0 / 3.0) / rates.odd_gain - any.like(0.5);
            even = [even_shift.fma(self.force[0], even[0]), even_shift.fma(self.force[1], even[1])];
            odd = [odd_shift.fma(self.force[0], odd[0]), odd_shift.fma(self.force[1], odd[1])];
        }
        let [ux, uy] = self.u;
        let (xx, yy) = (ux * even[0], uy * even[1]);
        let isotropic = any.like(-1.5).fma(xx + yy, self.excess) * rates.even_gain;
        let quarter = any.like(0.25);
        let axial = [isotropic, any.like(4.5) * rates.even_gain, rates.odd_gain];
        let diagonal = [axial[0] * quarter, axial[1] * quarter, axial[2] * quarter];
        let x = self.relax_pair(rates, 0, axial, xx, odd[0]);
        let y = self.relax_pair(rates, 1, axial, yy, odd[1]);
        let rising = self.relax_pair(rates, 2, diagonal, (ux + uy) * (even[0] + even[1]), odd[0] + odd[1]);
        let falling = self.relax_pair(rates, 3, diagonal, (ux - uy) * (even[0] - even[1]), odd[0] - odd[1]);
        let rest = self.rest.fma(rates.even_keep + rates.even_keep, isotropic * any.like(4.0));
        [rest, x[0], x[1], y[0], y[1], rising[0], rising[1], falling[0], falling[1]]
    }

    #[inline(always)]
    fn relax_pair(&self, rates: &Rates<V>, pair: usize, gains: [V; 3], square: V, momentum: V) -> [V; 2] {
        let even = self.sums[pair].fma(rates.even_keep, square.fma(gains[1], gains[0]));
        // No more operations than adding and subtracting the odd part, and they spare the adders, which are the bottleneck.
        let (difference, minus) = (self.differences[pair], even.like(-1.0));
        [
            difference.fma(rates.odd_keep, momentum.fma(gains[2], even)),
            difference.fma(minus * rates.odd_keep, momentum.fma(minus * gains[2], even)),
        ]
    }

    /// Sets the central moments `k`, shifts them to raw moments `m`, and turns those into populations.
    #[inline(always)]
    fn central(&self, rates: &Rates<V>) -> [V; Q] {
        let any = self.rest;
        let (half, third, two) = (any.like(0.5), any.like(1.0 / 3.0), any.like(2.0));
        let ([ux, uy], [normal, shear]) = (self.u, self.stress());
        let (k10, k01) = (half * self.force[0], half * self.force[1]);
        let (split, k11) = (normal * rates.even_keep, two * shear * rates.even_keep);
        let (k20, k02) = (third.fma(self.inertia, split), third * self.inertia - split);
        // Shifted in x only.
        let (m10, s11, s12) = (self.j[0] + k10, ux.fma(k01, k11), ux.fma(k02, third * k10));
        let s20 = ux * (m10 + k10);
        let s21 = ux.fma(s11 + k11, third * k01);
        let s22 = ux * third.fma(k10, s12);
        // Then in y. The moments of the weights are left out.
        let (m01, m11) = (self.j[1] + k01, uy.fma(m10, s11));
        let (m20, m02) = (third.fma(self.excess, split) + s20, uy.fma(m01 + k01, third * self.excess - split));
        let (m21, m12) = (uy.fma(k20 + s20, s21), uy.fma(m11 + s11, s12));
        let m22 = uy.fma(m21 + s21, self.excess.fma(any.like(1.0 / 9.0), s22));
        let (x, y) = ([m20 - m22, m10 - m12], [m02 - m22, m01 - m21]);
        let (rising, falling, quarter) = ([m22 + m11, m12 + m21], [m22 - m11, m12 - m21], any.like(0.25));
        [
            self.excess - m20 - y[0],
            half * (x[0] + x[1]),
            half * (x[0] - x[1]),
            half * (y[0] + y[1]),
            half * (y[0] - y[1]),
            quarter * (rising[0] + rising[1]),
            quarter * (rising[0] - rising[1]),
            quarter * (falling[0] + falling[1]),
            quarter * (falling[0] - falling[1]),
        ]
    }
}

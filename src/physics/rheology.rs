//! A viscosity that follows the shear rate: a power law, or Carreau's.

use super::lanes::Lanes;

/// In lattice units. It is a relaxation time of 5, and about the most that f16 stores.
pub const HIGHEST_VISCOSITY: f64 = 1.5;

/// What is added to the square of the scaled shear rate in a power law, which has no value at zero.
const LEAST_BASE: f64 = 1e-24;

/// viscosity = `infinite_viscosity` + (nominal - `infinite_viscosity`) (`plateau` + (`time` rate)²)^((`index` - 1) / 2)
///
/// The nominal viscosity is that of the flow's model. It works in any consistent units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rheology {
    pub index: f64,
    pub time: f64,
    /// 1 for Carreau's law, and 0 for a power law.
    pub plateau: f64,
    pub infinite_viscosity: f64,
}

/// A power law that thickens has no viscosity at rest. Of the nominal one, it keeps this much.
const LEAST_SHARE_IF_THICKENING: f64 = 1.0 / 32.0;

impl Rheology {
    pub fn viscosity(self, nominal: f64, shear_rate: f64) -> f64 {
        let base = self.plateau + (self.time * shear_rate).powi(2) + LEAST_BASE;
        self.infinite_viscosity + (nominal - self.infinite_viscosity) * base.powf((self.index - 1.0) / 2.0)
    }

    /// The lowest and the highest viscosity that the lattice is given.
    pub fn limits(self, nominal: f64) -> [f64; 2] {
        let lowest = if self.index > 1.0 { LEAST_SHARE_IF_THICKENING * nominal } else { 0.0 };
        [lowest.min(HIGHEST_VISCOSITY), HIGHEST_VISCOSITY]
    }

    /// The viscosity within those limits, in lattice units.
    pub fn on_lattice(self, nominal: f64, shear_rate: f64) -> f64 {
        let [lowest, highest] = self.limits(nominal);
        self.viscosity(nominal, shear_rate).clamp(lowest, highest)
    }

    /// The share of the way from its last viscosity to that of its shear rate that a site goes in a step.
    ///
    /// The rate is found from the stress and the last viscosity. In a fluid that thickens, a whole step overshoots.
    pub fn pace(self) -> f64 {
        1.0 / self.index.max(1.0)
    }

    pub fn constants(self, nominal: f64) -> ShearRates<f64> {
        ShearRates {
            stress_gain: (1.5 * self.time).powi(2),
            base: self.plateau + LEAST_BASE,
            exponent: (self.index - 1.0) / 2.0,
            scale: nominal - self.infinite_viscosity,
            floor: self.infinite_viscosity,
            limits: self.limits(nominal),
            pace: self.pace(),
        }
    }
}

/// A rheology, as the numbers that the fast kernels multiply by. `shaders/viscosity/` has the same algebra.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShearRates<V> {
    /// Times the square of the stress over tau and the inertia, it is the square of the scaled shear rate.
    pub stress_gain: V,
    pub base: V,
    pub exponent: f64,
    pub scale: V,
    pub floor: V,
    pub limits: [V; 2],
    pub pace: V,
}

impl ShearRates<f64> {
    /// In vectors like `any`.
    #[inline(always)]
    pub fn like<V: Lanes>(&self, any: V) -> ShearRates<V> {
        ShearRates {
            stress_gain: any.like(self.stress_gain),
            base: any.like(self.base),
            exponent: self.exponent,
            scale: any.like(self.scale),
            floor: any.like(self.floor),
            limits: [any.like(self.limits[0]), any.like(self.limits[1])],
            pace: any.like(self.pace),
        }
    }
}

impl<V: Lanes> ShearRates<V> {
    /// For the next collision of a site that has the `last` one. `shear` is N² + 4 T², over the square of tau and the
    /// inertia.
    #[inline(always)]
    pub fn next_viscosity(&self, last: V, shear: V) -> V {
        let base = self.stress_gain.fma(shear, self.base);
        let wanted = self.scale.fma(base.power(self.exponent), self.floor);
        self.pace.fma(wanted.larger(self.limits[0]).smaller(self.limits[1]) - last, last)
    }
}

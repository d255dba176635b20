//! The physics of the flow's bulk: collision, equilibrium and viscosity, in lattice units.

use super::collision::Collision;
use super::constants::KernelConstants;
use super::equilibrium::Equilibrium;
use crate::storage::Arithmetic;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    pub collision: Collision,
    pub equilibrium: Equilibrium,
    /// The relaxation time of the shear stress, which sets the viscosity.
    pub tau: f64,
    /// The Smagorinsky constant, or 0 for no eddy viscosity.
    pub smagorinsky: f64,
    /// The speed at which an outlet carries disturbances out of the domain.
    pub outlet_speed: f64,
}

impl Model {
    pub fn viscosity(self) -> f64 {
        (self.tau - 0.5) / 3.0
    }

    pub fn is_compressible(self) -> bool {
        self.equilibrium == Equilibrium::Compressible
    }

    pub fn has_eddies(self) -> bool {
        self.smagorinsky > 0.0
    }

    /// Momentum over velocity at a site whose density is 1 + `excess_density`.
    pub fn inertia(self, excess_density: f64) -> f64 {
        if self.is_compressible() { 1.0 + excess_density } else { 1.0 }
    }

    pub fn constants(self, arithmetic: Arithmetic) -> KernelConstants {
        // A collision multiplies momentum by 2 odd_keep + 3 odd_gain. If rounding moved that from 1,
        // the error would act as a friction that rivals viscosity on a large grid. For multiples of
        // 2^-24 the sum is exact in f32, and likewise in f64.
        let digits = match arithmetic {
            Arithmetic::Single => f32::MANTISSA_DIGITS,
            Arithmetic::Double => f64::MANTISSA_DIGITS,
        };
        let parts = 2f64.powi(digits as i32);
        let odd_gain = (parts / (3.0 * self.collision.odd_time(self.tau))).round() / parts;
        KernelConstants {
            tau: self.tau,
            even_rate: 1.0 / self.tau,
            odd_gain,
            eddy: 18.0 * self.smagorinsky.powi(2),
            pressure_shear: 18.0 * self.viscosity().min(0.5),
            outlet_speed: self.outlet_speed,
        }
    }
}

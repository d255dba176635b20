//! The physics of the bulk: collision, equilibrium and viscosity, in lattice units.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Collision {
    /// One relaxation time (Bhatnagar, Gross and Krook).
    Bgk,
    /// Two relaxation times (Ginzburg).
    Trt,
    /// Central moments (Geier), with all but the shear stress set to equilibrium.
    Central,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Equilibrium {
    /// He and Luo's, in which momentum is the velocity times the rest density.
    Incompressible,
    Compressible,
}

/// With (tau_even - 1/2)(tau_odd - 1/2) at this value, a bounce-back wall lies exactly halfway
/// along its links in a channel, whatever the viscosity.
pub const MAGIC_NUMBER: f64 = 3.0 / 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    pub collision: Collision,
    pub equilibrium: Equilibrium,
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

    /// The relaxation time of the odd part of the populations, where that of the even part is `tau`.
    pub fn odd_time(self, tau: f64) -> f64 {
        match self.collision {
            Collision::Bgk => tau,
            Collision::Trt => 0.5 + MAGIC_NUMBER / (tau - 0.5),
            Collision::Central => 1.0,
        }
    }

    /// The numbers that the fast kernels take.
    pub fn constants(self, single_precision: bool) -> Constants {
        // A collision multiplies momentum by 2 odd_keep + 3 odd_gain. If rounding moved that from 1,
        // the error would act as a friction that rivals viscosity on a large grid. For multiples of
        // 2^-24 the sum is exact in f32.
        let parts = if single_precision { 2f64.powi(24) } else { 2f64.powi(53) };
        let odd_gain = (parts / (3.0 * self.odd_time(self.tau))).round() / parts;
        Constants {
            tau: self.tau,
            even_rate: 1.0 / self.tau,
            odd_gain,
            eddy: 18.0 * self.smagorinsky.powi(2),
            pressure_shear: 18.0 * self.viscosity().min(0.5),
            outlet_speed: self.outlet_speed,
        }
    }

    /// Momentum over velocity at a site whose density is 1 + `excess_density`.
    pub fn inertia(self, excess_density: f64) -> f64 {
        if self.is_compressible() { 1.0 + excess_density } else { 1.0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Constants {
    pub tau: f64,
    pub even_rate: f64,
    /// A third of the odd relaxation rate.
    pub odd_gain: f64,
    /// 18 times the square of the Smagorinsky constant.
    pub eddy: f64,
    /// The weight of the shear term in the pressure rule. It is explicit, so it is capped to stay stable.
    pub pressure_shear: f64,
    pub outlet_speed: f64,
}

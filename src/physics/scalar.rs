//! The transported scalar's model.

/// The weight of each moving population. Of those tried, it needs the least damping to be stable.
pub const USUAL_WEIGHT: f64 = 0.2;

/// By von Neumann's analysis, the usual weight is stable with no diffusivity at this `damping`.
const USUAL_DAMPING: f64 = 0.25;
/// A smaller weight needs more, up to this over its square.
const SMALL_WEIGHT_DAMPING: f64 = 0.15;

/// In cells a step. A faster flow is about to blow up.
const HIGHEST_SPEED: f64 = 0.5;

/// In lattice units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScalarModel {
    pub diffusivity: f64,
    /// Of each moving population. It is below the usual one where a body has a small capacity.
    pub weight: f64,
    /// The acceleration for each unit of the scalar.
    pub buoyancy: [f64; 2],
    /// The lowest and the highest value that the collision keeps the scalar to. Either may be `NO_BOUND` away.
    pub bounds: [f64; 2],
}

impl ScalarModel {
    /// Far beyond any value, and still finite in f32 after the arithmetic that it goes through.
    pub const NO_BOUND: f64 = 1e30;
    pub const UNBOUNDED: [f64; 2] = [-ScalarModel::NO_BOUND, ScalarModel::NO_BOUND];

    /// What stands in where a kernel must be given one, and there is none.
    pub const INERT: ScalarModel =
        ScalarModel { diffusivity: 0.0, weight: USUAL_WEIGHT, buoyancy: [0.0; 2], bounds: ScalarModel::UNBOUNDED };

    pub fn is_buoyant(self) -> bool {
        self.buoyancy != [0.0; 2]
    }

    pub fn is_bounded(self) -> bool {
        self.bounds != ScalarModel::UNBOUNDED
    }

    /// The relaxation time of the flux, in a medium that conducts so many times as well as the fluid.
    pub fn flux_time(self, conductivity: f64) -> f64 {
        0.5 + conductivity * self.diffusivity / (2.0 * self.weight)
    }

    /// Along an axis with the speed u, a collision keeps at least `damping` u² - 1 of the diffusive flux.
    pub fn damping(self) -> f64 {
        USUAL_DAMPING + SMALL_WEIGHT_DAMPING * (1.0 - self.weight / USUAL_WEIGHT) / self.weight.powi(2)
    }

    /// Whether that can ever be more than a medium with this `conductivity` keeps anyway.
    pub fn is_damped(self, conductivity: f64) -> bool {
        2.0 - 1.0 / self.flux_time(conductivity) < self.damping() * HIGHEST_SPEED.powi(2)
    }
}

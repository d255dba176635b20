//! `[scalar]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::marks::{Holds, Role};
use crate::expr::Expr;

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("alternatives" = [ScalarKeys::DIFFUSIVITY]))]
pub struct ScalarKeys {
    /// How fast it spreads, in the units of the viscosity.
    #[schemars(extend("role" = Role::DerivedPhysics, "holds" = Holds::Positive))]
    pub diffusivity: Option<f64>,
    /// The viscosity over the diffusivity: the Prandtl or the Schmidt number.
    #[schemars(extend("role" = Role::DerivedPhysics, "holds" = Holds::Positive))]
    pub prandtl: Option<f64>,
    /// Its name in pictures, such as "temperature".
    #[schemars(extend("role" = Role::Output, "default" = "scalar"))]
    pub label: String,
    /// The value that has no buoyancy, and that an inlet brings unless it says otherwise.
    #[schemars(extend("default" = 0))]
    pub reference: f64,
    /// The value at time 0. Without it, that is the reference.
    pub initial: Option<Expr>,
    /// The lowest and the highest value at time 0. They are found unless they are given.
    #[schemars(extend("role" = Role::DerivedPhysics, "expected" = "the lowest and the highest value, like [0, 1]"))]
    pub initial_range: Option<[f64; 2]>,
    /// Its gain in unit time.
    #[schemars(extend("default" = 0))]
    pub source: Expr,
    /// The acceleration for each unit of the scalar above the reference.
    #[schemars(extend("default" = [0, 0]))]
    pub buoyancy: [f64; 2],
    /// The scale in the Nusselt and Rayleigh numbers. Without it, that is the range of the held and inlet values.
    #[schemars(extend("holds" = Holds::Positive))]
    pub difference: Option<f64>,
}

impl ScalarKeys {
    pub const DIFFUSIVITY: &[&str] = &["diffusivity", "prandtl"];

    /// The keys of a side or a body, of which it may give one.
    pub const CONDITIONS: &[&str] = &["scalar", "scalar_flux"];
}

//! The named quantities that a run reports. Each is declared once, in the file of its place.
//!
//! A declaration gives a name, a dimension and the way to its value. `series.csv`, `summary.json`,
//! `fields.h5`, the report, pictures, sweeps and error bars all iterate over these lists.

mod body;
mod dimension;
mod domain;
mod exchange;
mod field;
mod line;
mod lists;
mod quantity;
mod side;
mod surface;

pub use body::{BodyLoad, CD, CL, CM, COORDINATES, FREQUENCY, Kinematics, POWER, RATES, STROUHAL};
pub use dimension::Dimension;
pub use domain::{DomainTotals, KINETIC_ENERGY, MASS, MAX_SPEED, SCALAR_MAX, SCALAR_MIN, SCALAR_TOTAL};
pub use exchange::{Exchange, NUSSELT, SCALAR_FLOW, SCALAR_MEAN};
pub use field::{Datum, FieldQuantity, FieldShape, PRESSURE, SCALAR, Sign, UX, UY, VISCOSITY};
pub use line::{DIFFERENCE, LineFlow, difference_name};
pub use lists::Quantities;
pub use quantity::{Column, Declaration, FinalValue, Makeup, Quantity, Scope, Statistic};
pub use side::{FLOW_RATE, SideFlow};
pub use surface::{SurfaceScalar, SurfaceStress};

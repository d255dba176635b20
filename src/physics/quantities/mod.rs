//! The named quantities that a run reports. Each is declared once, in the file of its place.
//!
//! A declaration gives a name, a dimension and the way to its value. `series.csv`, `summary.json`,
//! `fields.h5`, the report, pictures, sweeps and error bars all iterate over these lists.

mod body;
mod dimension;
mod domain;
mod field;
mod line;
mod lists;
mod quantity;
mod side;
mod surface;

pub use body::{BodyLoad, CD, CL, STROUHAL};
pub use dimension::Dimension;
pub use domain::{DomainTotals, KINETIC_ENERGY, MASS, MAX_SPEED};
pub use field::{Datum, FieldQuantity, FieldShape, PRESSURE, Sign, UX, UY};
pub use line::LineFlow;
pub use lists::Quantities;
pub use quantity::{Column, Declaration, FinalValue, Quantity, Statistic};
pub use side::{FLOW_RATE, SideFlow};
pub use surface::SurfaceStress;

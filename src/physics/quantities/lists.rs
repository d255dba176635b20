//! All the quantities of one problem.

use super::body::{self, BodyLoad};
use super::domain::{self, DomainTotals};
use super::exchange::{self, NUSSELT};
use super::field::{self, FieldQuantity};
use super::line::{self, LineFlow};
use super::quantity::{Declaration, Quantity, Scope};
use super::side::{self, SideFlow};
use super::surface::{self, SurfaceStress};

/// The quantities that a problem reports, by their place. Files keep the order of each list.
#[derive(Clone, Debug)]
pub struct Quantities {
    pub fields: Vec<FieldQuantity>,
    pub domain: Vec<Quantity<DomainTotals>>,
    pub bodies: Vec<Quantity<BodyLoad>>,
    pub sides: Vec<Quantity<SideFlow>>,
    pub lines: Vec<Quantity<LineFlow>>,
    pub surfaces: Vec<Quantity<SurfaceStress>>,
}

impl Quantities {
    /// Those that every flow has.
    pub fn of_fluid() -> Quantities {
        Quantities {
            fields: field::OF_FLUID.to_vec(),
            domain: domain::OF_FLUID.to_vec(),
            bodies: body::OF_FLUID.to_vec(),
            sides: side::OF_FLUID.to_vec(),
            lines: line::OF_FLUID.to_vec(),
            surfaces: surface::OF_FLUID.to_vec(),
        }
    }

    pub fn add_scalar(&mut self) {
        self.fields.push(field::SCALAR);
        self.domain.extend(domain::OF_SCALAR);
        self.bodies.extend(exchange::of_scalar());
        self.sides.extend(exchange::of_scalar());
        self.lines.extend(line::OF_SCALAR);
        self.surfaces.extend(surface::OF_SCALAR);
    }

    /// For a scalar that has no difference to base it on.
    pub fn remove_nusselt(&mut self) {
        self.bodies.retain(|quantity| quantity.name != NUSSELT);
        self.sides.retain(|quantity| quantity.name != NUSSELT);
        self.surfaces.retain(|quantity| quantity.name != NUSSELT);
    }

    /// Only the bodies that move have these.
    pub fn add_motion(&mut self) {
        self.bodies.extend(body::COORDINATES.into_iter().chain(body::RATES).chain([body::POWER]));
    }

    pub fn has_motion(&self) -> bool {
        self.bodies.iter().any(|quantity| quantity.scope == Scope::MovingBodies)
    }

    pub fn add_viscosity(&mut self) {
        self.fields.push(field::VISCOSITY);
    }

    /// Every one that this release knows, for reading the results of a case that is not at hand.
    pub fn all_known() -> Quantities {
        let mut all = Quantities::of_fluid();
        all.add_scalar();
        all.add_viscosity();
        all.add_motion();
        all
    }

    /// A probe reports every field.
    pub fn at_probes(&self) -> Vec<Declaration> {
        let declaration = |field: &FieldQuantity| Declaration {
            name: field.name,
            dimension: field.dimension,
            column: field.column,
            statistics: &[],
        };
        self.fields.iter().map(declaration).collect()
    }
}

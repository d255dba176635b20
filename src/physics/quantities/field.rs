//! What is reported at every site: in `fields.h5`, the mean flow and pictures, at probes and along lines.

use super::dimension::Dimension;
use super::quantity::Column;
use crate::physics::moments::Moments;
use crate::units::Units;

/// A number that has a value at every fluid site.
#[derive(Clone, Copy, Debug)]
pub struct FieldQuantity {
    /// As files and scripts know it. A released name never changes.
    pub name: &'static str,
    pub dimension: Dimension,
    /// Its value at a site, as a multiple of `unit`. Probes and reduced pictures give it moments that
    /// are averaged over several sites.
    pub on_lattice: fn(Moments) -> f64,
    /// The size, in the case's units, of a value of 1 on the lattice.
    pub unit: fn(Units) -> f64,
    pub datum: Datum,
    pub shape: FieldShape,
    pub sign: Sign,
    /// Its size in a flow of this `density` and `speed`, which pictures start their colour bar from.
    pub usual_size: fn(density: f64, speed: f64) -> f64,
    /// Whether a probe's column, or the array in `fields.h5`, may be missing from an earlier release's run.
    pub column: Column,
}

/// What the lattice's value is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Datum {
    Zero,
    /// The pressure that moves nothing and is kept off the lattice. It is added to all that is reported.
    PressureLevel,
    /// The value of the scalar that is zero on the lattice.
    ScalarZero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldShape {
    /// It has no value inside a solid, and may be singular at a corner.
    Scalar,
    /// One component of the named vector. It falls to zero at a solid.
    Component { vector: &'static str, axis: usize },
}

/// Whether a picture of it needs a colour map that diverges about zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Either,
    NeverNegative,
    /// Zero means nothing special, so its colours run from its lowest value to its highest.
    Immaterial,
}

pub const UX: FieldQuantity = FieldQuantity {
    name: "ux",
    dimension: Dimension::VELOCITY,
    on_lattice: |site| site.velocity[0],
    unit: Units::velocity,
    datum: Datum::Zero,
    shape: FieldShape::Component { vector: "velocity", axis: 0 },
    sign: Sign::Either,
    usual_size: |_, speed| speed,
    column: Column::Always,
};

pub const UY: FieldQuantity = FieldQuantity {
    name: "uy",
    on_lattice: |site| site.velocity[1],
    shape: FieldShape::Component { vector: "velocity", axis: 1 },
    // Most flows run along x.
    usual_size: |_, speed| speed / 2.0,
    ..UX
};

pub const PRESSURE: FieldQuantity = FieldQuantity {
    name: "pressure",
    dimension: Dimension::PRESSURE,
    on_lattice: |site| site.excess_density,
    unit: Units::pressure,
    datum: Datum::PressureLevel,
    shape: FieldShape::Scalar,
    sign: Sign::Either,
    usual_size: |density, speed| density * speed * speed / 2.0,
    column: Column::Always,
};

/// It also has values in solids that conduct.
pub const SCALAR: FieldQuantity = FieldQuantity {
    name: "scalar",
    dimension: Dimension::SCALAR,
    on_lattice: |site| site.scalar,
    unit: |units| units.scalar.unit,
    datum: Datum::ScalarZero,
    shape: FieldShape::Scalar,
    sign: Sign::Immaterial,
    usual_size: |_, _| 1.0,
    column: Column::Always,
};

/// The kinematic one, of a fluid with a rheology.
pub const VISCOSITY: FieldQuantity = FieldQuantity {
    name: "viscosity",
    dimension: Dimension::VISCOSITY,
    on_lattice: |site| site.viscosity,
    unit: Units::viscosity,
    datum: Datum::Zero,
    ..SCALAR
};

/// A new one goes last, because a checkpoint holds the sums of the mean by position. The headers of all their arrays
/// must fit the first page of `fields.h5`, which is tested for seven.
pub const OF_FLUID: &[FieldQuantity] = &[UX, UY, PRESSURE];

impl FieldQuantity {
    /// Every one that this release knows, whatever the physics of a case.
    pub const ALL: &[FieldQuantity] = &[UX, UY, PRESSURE, SCALAR, VISCOSITY];

    /// Whether a cell of its array holds a value. A solid in which the scalar is exactly zero counts as one that does
    /// not conduct, since files do not tell.
    pub fn has_value(&self, value: f64, is_solid: bool) -> bool {
        !is_solid || (self.datum == Datum::ScalarZero && value != 0.0)
    }

    /// In the case's units. A pressure is without its level.
    pub fn value(&self, site: Moments, units: Units) -> f64 {
        let zero = if self.datum == Datum::ScalarZero { units.scalar.zero } else { 0.0 };
        (self.on_lattice)(site) * (self.unit)(units) + zero
    }
}

impl PartialEq for FieldQuantity {
    fn eq(&self, other: &FieldQuantity) -> bool {
        self.name == other.name
    }
}

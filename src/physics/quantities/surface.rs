//! What is reported at each point of a body's surface, at the end of a run.

use super::dimension::Dimension;
use super::exchange::NUSSELT;
use super::quantity::{Column, Quantity};

/// The stress on one point of a surface, in the case's units.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceStress {
    pub pressure: f64,
    /// Along the normal into the fluid, turned a quarter anticlockwise.
    pub shear: f64,
    /// The stress that has a coefficient of 1: density * velocity² / 2, on the reference scales.
    pub dynamic_pressure: f64,
    pub scalar: SurfaceScalar,
    /// The flux that has a Nusselt number of 1.
    pub unit_flux: Option<f64>,
}

/// Both are zero without a scalar.
#[derive(Clone, Copy, Debug, Default)]
pub struct SurfaceScalar {
    pub value: f64,
    /// What diffuses into the fluid.
    pub flux: f64,
}

type OfSurface = Quantity<SurfaceStress>;

pub const OF_FLUID: &[OfSurface] = &[
    OfSurface::new("pressure", Dimension::PRESSURE, |at| Some(at.pressure)).with_column(Column::Never),
    OfSurface::new("shear", Dimension::PRESSURE, |at| Some(at.shear)).with_column(Column::Never),
    OfSurface::new("cp", Dimension::NONE, |at| Some(at.pressure / at.dynamic_pressure)).with_column(Column::Never),
    OfSurface::new("cf", Dimension::NONE, |at| Some(at.shear / at.dynamic_pressure)).with_column(Column::Never),
];

pub const OF_SCALAR: &[OfSurface] = &[
    OfSurface::new("scalar", Dimension::SCALAR, |at| Some(at.scalar.value)).with_column(Column::Never),
    OfSurface::new("scalar_flux", Dimension::SCALAR_FLUX, |at| Some(at.scalar.flux)).with_column(Column::Never),
    OfSurface::new(NUSSELT, Dimension::NONE, |at| Some(at.scalar.flux / at.unit_flux?)).with_column(Column::Never),
];

//! What is reported at each point of a body's surface, at the end of a run.

use super::dimension::Dimension;
use super::quantity::{Column, Quantity};

/// The stress on one point of a surface, in the case's units.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceStress {
    pub pressure: f64,
    /// Along the normal into the fluid, turned a quarter anticlockwise.
    pub shear: f64,
    /// The stress that has a coefficient of 1: density * velocity² / 2, on the reference scales.
    pub dynamic_pressure: f64,
}

type OfSurface = Quantity<SurfaceStress>;

pub const OF_FLUID: &[OfSurface] = &[
    OfSurface::new("pressure", Dimension::PRESSURE, |at| Some(at.pressure)).with_column(Column::Never),
    OfSurface::new("shear", Dimension::PRESSURE, |at| Some(at.shear)).with_column(Column::Never),
    OfSurface::new("cp", Dimension::NONE, |at| Some(at.pressure / at.dynamic_pressure)).with_column(Column::Never),
    OfSurface::new("cf", Dimension::NONE, |at| Some(at.shear / at.dynamic_pressure)).with_column(Column::Never),
];

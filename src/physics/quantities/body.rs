//! What is reported for each body.

use super::dimension::Dimension;
use super::exchange::{Exchange, Exchanging};
use super::quantity::{Column, Quantity, Statistic};

/// The fluid's load on one body, per unit depth, in the case's units.
#[derive(Clone, Copy, Debug)]
pub struct BodyLoad {
    pub force: [f64; 2],
    /// Anticlockwise, about the body's centre.
    pub torque: f64,
    /// The force that has a coefficient of 1: density * velocity² * length / 2, on the reference scales.
    pub unit_force: f64,
    /// For an airfoil, the torque that lifts its nose, about the quarter chord. For any other body, `torque`.
    pub moment: f64,
    /// The moment that has a coefficient of 1: `unit_force` times the reference length.
    pub unit_moment: f64,
    pub exchange: Option<Exchange>,
}

impl Exchanging for BodyLoad {
    fn exchange(&self) -> Option<Exchange> {
        self.exchange
    }
}

type OfBody = Quantity<BodyLoad>;

/// The drag coefficient. It and the lift's tell whether an unsteady flow has settled.
pub const CD: OfBody = OfBody::new("cd", Dimension::NONE, |load| Some(load.force[0] / load.unit_force))
    .with_column(Column::Always)
    .with_statistics(Statistic::ALL);

/// The lift coefficient.
pub const CL: OfBody = OfBody::new("cl", Dimension::NONE, |load| Some(load.force[1] / load.unit_force))
    .with_column(Column::Always)
    .with_statistics(Statistic::ALL);

/// The moment coefficient.
pub const CM: OfBody = OfBody::new("cm", Dimension::NONE, |load| Some(load.moment / load.unit_moment))
    .with_column(Column::Appended)
    .with_statistics(Statistic::ALL);

/// The name of the frequency at which the force on a body swings, times the reference length over the reference
/// velocity. It comes with the statistics.
pub const STROUHAL: &str = "strouhal";

pub const OF_FLUID: &[OfBody] = &[
    OfBody::new("fx", Dimension::FORCE, |load| Some(load.force[0])).with_column(Column::Always),
    OfBody::new("fy", Dimension::FORCE, |load| Some(load.force[1])).with_column(Column::Always),
    OfBody::new("torque", Dimension::TORQUE, |load| Some(load.torque)).with_column(Column::Always),
    CD,
    CL,
    CM,
];

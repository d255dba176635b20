//! What is reported for each body.

use super::dimension::Dimension;
use super::exchange::{Exchange, Exchanging};
use super::quantity::{Column, Quantity, Scope, Statistic};

/// The fluid's load on one body, per unit depth, in the case's units.
#[derive(Clone, Copy, Debug)]
pub struct BodyLoad {
    pub force: [f64; 2],
    /// Anticlockwise, about the body's centre, or its pivot if it moves.
    pub torque: f64,
    /// The force that has a coefficient of 1: density * velocity² * length / 2, on the reference scales.
    pub unit_force: f64,
    /// For an airfoil, the torque that lifts its nose, about the quarter chord. For any other body, `torque`.
    pub moment: f64,
    /// The moment that has a coefficient of 1: `unit_force` times the reference length.
    pub unit_moment: f64,
    pub exchange: Option<Exchange>,
    /// `None` for a fixed body.
    pub motion: Option<Kinematics>,
}

/// Of a moving body's pivot, and of its turning about that.
#[derive(Clone, Copy, Debug)]
pub struct Kinematics {
    pub position: [f64; 2],
    pub degrees: f64,
    pub velocity: [f64; 2],
    /// In radians.
    pub spin: f64,
}

impl BodyLoad {
    /// That which the body gives to the fluid.
    fn power(&self) -> Option<f64> {
        let Kinematics { velocity, spin, .. } = self.motion?;
        Some(0.0 - (self.force[0] * velocity[0] + self.force[1] * velocity[1] + self.torque * spin))
    }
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

const fn of_motion(name: &'static str, dimension: Dimension, value: fn(&BodyLoad) -> Option<f64>) -> OfBody {
    OfBody::new(name, dimension, value).within(Scope::MovingBodies)
}

const SWING: &[Statistic] = &[Statistic::Mean, Statistic::Amplitude];

/// The three coordinates of a moving body.
pub const COORDINATES: [OfBody; 3] = [
    of_motion("x", Dimension::LENGTH, |load| Some(load.motion?.position[0])).with_statistics(SWING),
    of_motion("y", Dimension::LENGTH, |load| Some(load.motion?.position[1])).with_statistics(SWING),
    of_motion("angle", Dimension::ANGLE, |load| Some(load.motion?.degrees)).with_statistics(SWING),
];

/// How fast each of those changes.
pub const RATES: [OfBody; 3] = [
    of_motion("vx", Dimension::VELOCITY, |load| Some(load.motion?.velocity[0])).with_statistics(&[Statistic::Mean]),
    of_motion("vy", Dimension::VELOCITY, |load| Some(load.motion?.velocity[1])).with_statistics(&[Statistic::Mean]),
    of_motion("spin", Dimension::FREQUENCY, |load| Some(load.motion?.spin)).with_statistics(&[Statistic::Mean]),
];

pub const POWER: OfBody = of_motion("power", Dimension::POWER, BodyLoad::power).with_statistics(Statistic::ALL);

/// The name of the frequency at which a moving body swings or turns. It comes with the statistics.
pub const FREQUENCY: &str = "frequency";

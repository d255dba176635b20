//! What is reported of the scalar, for a side and for a body alike.

use super::dimension::Dimension;
use super::quantity::{Quantity, Scope, Statistic};
use crate::physics::sums::ExchangeSums;
use crate::units::Units;

/// What was read along the scalar's links to one side or body.
#[derive(Clone, Copy, Debug)]
pub struct Exchange {
    pub sums: ExchangeSums,
    /// The fluid that comes in there in a step, in lattice units.
    pub volume: f64,
    pub units: Units,
    /// The flux that has a Nusselt number of 1: diffusivity * difference / reference length.
    pub unit_flux: Option<f64>,
}

/// What was read at a place that may exchange the scalar.
pub trait Exchanging {
    fn exchange(&self) -> Option<Exchange>;
}

pub const SCALAR_FLOW: &str = "scalar_flow";
pub const NUSSELT: &str = "nusselt";
pub const SCALAR_MEAN: &str = "scalar_mean";

pub fn of_scalar<Source: Exchanging>() -> [Quantity<Source>; 3] {
    let flow = Quantity::new(SCALAR_FLOW, Dimension::SCALAR_FLOW, |at: &Source| Some(at.exchange()?.flow()));
    let nusselt = Quantity::new(NUSSELT, Dimension::NONE, |at: &Source| at.exchange()?.nusselt());
    let mean = Quantity::new(SCALAR_MEAN, Dimension::SCALAR, |at: &Source| at.exchange()?.mean());
    [
        flow.within(Scope::Boundaries).with_statistics(Statistic::ALL),
        nusselt.within(Scope::Walls).with_statistics(Statistic::ALL),
        mean.within(Scope::Walls).with_statistics(&[Statistic::Mean]),
    ]
}

impl Exchange {
    /// Into the fluid, carried and diffused.
    pub fn flow(self) -> f64 {
        let scalar = self.units.scalar;
        (self.sums.inflow * scalar.unit + self.volume * scalar.zero) * self.units.velocity() * self.units.dx
    }

    /// `None` where no fluid touches it.
    fn wetted_cells(self) -> Option<f64> {
        (self.sums.length > 0.0).then_some(self.sums.length)
    }

    pub fn nusselt(self) -> Option<f64> {
        Some(self.flow() / (self.wetted_cells()? * self.units.dx * self.unit_flux?))
    }

    fn mean(self) -> Option<f64> {
        Some(self.units.scalar.to_case(self.sums.on_surface / self.wetted_cells()?))
    }
}

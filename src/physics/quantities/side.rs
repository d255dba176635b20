//! What is reported for each inlet, pressure side and outlet. With a scalar, walls are reported too.

use super::dimension::Dimension;
use super::exchange::{Exchange, Exchanging};
use super::quantity::{Quantity, Scope};
use crate::physics::sums::SideSums;
use crate::units::Units;

/// What was read along one side.
#[derive(Clone, Copy, Debug)]
pub struct SideFlow {
    pub sums: SideSums,
    pub units: Units,
    /// The pressure at its middle that was kept off the lattice, in the case's units.
    pub pressure_level: f64,
    pub exchange: Option<Exchange>,
}

impl Exchanging for SideFlow {
    fn exchange(&self) -> Option<Exchange> {
        self.exchange
    }
}

type OfSide = Quantity<SideFlow>;

/// Volume per unit time and depth, into the domain.
pub const FLOW_RATE: OfSide = OfSide::new("flow_rate", Dimension::FLOW_RATE, flow_rate).within(Scope::Openings);

pub const OF_FLUID: &[OfSide] =
    &[FLOW_RATE, OfSide::new("pressure", Dimension::PRESSURE, mean_pressure).within(Scope::Openings)];

fn flow_rate(side: &SideFlow) -> Option<f64> {
    Some(side.sums.inflow * side.units.velocity() * side.units.dx)
}

/// A side that bodies cover has none.
fn mean_pressure(side: &SideFlow) -> Option<f64> {
    let excess_density = side.sums.mean_excess_density()?;
    Some(excess_density * side.units.pressure() + side.pressure_level)
}

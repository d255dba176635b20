//! What a case prescribes of its sides, bodies, force and start. It is in the case's units, as it comes
//! before the time step, which is chosen to suit it.

use super::domain::Domain;
use super::levels::Loading;
use super::node::Node;
use super::scales::Drivers;
use super::sides::{CaseSpan, Gauge};
use super::start::Start;
use super::{Case, bodies, inlets, sides};
use crate::error::Result;
use crate::expr::Expr;
use crate::geometry::{Boundaries, Interpolation};
use crate::level::Level;
use crate::units::Units;
use crate::warning::Warning;

/// Its pressures and its acceleration are without the `level`.
pub struct Prescription {
    /// With a time step of 1.
    pub units: Units,
    pub lattice_units: bool,
    /// Where the sides and the bodies lie. The sides have no values or rules yet.
    pub boundaries: Boundaries,
    pub spans: Vec<CaseSpan>,
    pub gauges: Vec<Gauge>,
    pub body_length: Option<f64>,
    pub acceleration: [Expr; 2],
    pub start: Start,
    pub level: Level,
    pub subtracts_level: bool,
    /// About the largest pressure that stays on the lattice because the level is not subtracted.
    pub kept_pressure: f64,
    /// Where a file may not mean what was read from it.
    pub shape_warnings: Vec<Warning>,
    /// A phrase for each body whose file release 0.1 read as a different shape.
    pub corrected_shapes: Vec<String>,
}

impl Prescription {
    pub fn read(case: &Case) -> Result<Prescription> {
        let section = |name: &str| Node::section(&case.table, name);
        let fluid = section("fluid")?;
        let Domain { cells, dx, origin, lattice_units } = Domain::read(&section("domain")?)?;
        let density = fluid.get("density").optional(Node::positive)?.unwrap_or(1.0);
        let units = Units { dx, dt: 1.0, density, origin };

        let (grid, mut spans) = sides::read(&section("boundary")?, cells, units)?;
        let bodies = bodies::read(case, grid, units)?;
        let boundaries = Boundaries {
            grid,
            sides: sides::bare(&spans),
            bodies: bodies.names,
            parts: bodies.parts,
            interpolation: Interpolation::Linear,
        };
        let gauges = sides::open(&mut spans, &boundaries, units);
        inlets::spread_flow_rates(&mut spans, grid, units);

        let mut acceleration = fluid.get("acceleration").optional(Node::vector)?.unwrap_or([Expr::ZERO; 2]);
        let mut start = Start::read(case, &section("initial")?)?;
        let mut loading =
            Loading { grid, units, spans: &mut spans, acceleration: &mut acceleration, start: &mut start };
        loading.weigh_outlets();
        let subtracts_level = section("solver")?.get("subtract_level").flag(true)?;
        let kept_pressure = if subtracts_level { 0.0 } else { loading.size_of_level() };
        let level = if subtracts_level { loading.take_level() } else { Level::NONE };

        Ok(Prescription {
            units,
            lattice_units,
            boundaries,
            spans,
            gauges,
            body_length: bodies.length,
            acceleration,
            start,
            level,
            subtracts_level,
            kept_pressure,
            shape_warnings: bodies.warnings,
            corrected_shapes: bodies.corrected,
        })
    }

    pub fn drivers(&self) -> Drivers<'_> {
        Drivers {
            grid: self.boundaries.grid,
            units: self.units,
            spans: &self.spans,
            parts: &self.boundaries.parts,
            body_length: self.body_length,
            acceleration: &self.acceleration,
            start: &self.start,
        }
    }
}

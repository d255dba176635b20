//! The scalar's diffusivity and scales, what it asks of the time step, and its model on the lattice.

use super::scales::Scales;
use super::speeds::Reasoned;
use crate::case::keys::ScalarKeys;
use crate::case::prescribed::{CaseScalar, Interval, Media};
use crate::case::schema::missing_alternative;
use crate::error::Result;
use crate::physics::{ScalarModel, USUAL_WEIGHT};
use crate::text::rounded;
use crate::units::{ScalarUnits, Units};

/// The cell Péclet number, on the peak speed, past which a front rings unless the collision keeps to the bounds.
const RINGING_CELL_PECLET: f64 = 2.0;

/// Of the reference time: the longest that the flux in a good conductor may take to follow its gradient.
const LONGEST_LAG: f64 = 0.01;

const HEAVY_CAPACITY: f64 = 4.0;

/// In the case's units.
#[derive(Clone, Debug)]
pub struct ScalarScales {
    pub label: String,
    pub diffusivity: f64,
    /// The scale of the Nusselt and Rayleigh numbers, if there is one.
    pub difference: Option<f64>,
    /// About how far its values will lie apart. It is above zero.
    pub size: f64,
    /// The finite ones that the case prescribes.
    pub values: Interval,
    /// What it cannot leave.
    pub bounds: Interval,
    /// The largest size of its gain in unit time.
    pub source: f64,
    /// The size of the acceleration for each unit of it.
    pub lift: f64,
    /// Of each moving population.
    weight: f64,
    highest_conductivity: f64,
    highest_capacity: f64,
    flow: Scales,
}

impl ScalarScales {
    pub fn new(keys: &ScalarKeys, given: &CaseScalar, media: &Media, flow: Scales) -> Result<ScalarScales> {
        let diffusivity = keys.diffusivity.or(keys.prandtl.map(|prandtl| flow.viscosity / prandtl));
        let diffusivity = diffusivity.ok_or_else(|| missing_alternative("scalar", ScalarKeys::DIFFUSIVITY))?;
        let held_range = Some(rounded(given.own.held.width(), 12)).filter(|range| *range > 0.0 && range.is_finite());

        // What is added builds up until diffusion through a layer, or the flow, takes it away.
        let layer = flow.length / (flow.velocity * flow.length / diffusivity).sqrt().max(1.0);
        let built_up = (given.own.flux.size() + given.own.source.size() * layer) * layer / diffusivity;
        let size = given.own.values().width().max(given.bounds.finite_part().width()).max(built_up);
        Ok(ScalarScales {
            label: given.label.clone(),
            diffusivity,
            difference: keys.difference.or(held_range),
            size: if size > 0.0 { size } else { keys.difference.unwrap_or(1.0) },
            values: given.own.values(),
            bounds: given.bounds,
            source: given.own.source.size(),
            lift: given.lift(),
            // The population at rest keeps a share above zero in every medium.
            weight: USUAL_WEIGHT * media.least_capacity(),
            highest_conductivity: media.highest_conductivity(),
            highest_capacity: media.highest_capacity(),
            flow,
        })
    }

    pub fn prandtl(&self) -> f64 {
        self.flow.viscosity / self.diffusivity
    }

    pub fn peclet(&self) -> f64 {
        self.flow.velocity * self.flow.length / self.diffusivity
    }

    /// On the peak speed and a cell of side `dx`.
    pub fn cell_peclet(&self, dx: f64) -> f64 {
        self.flow.peak_speed * dx / self.diffusivity
    }

    /// `None` without buoyancy, or without a difference.
    pub fn rayleigh(&self) -> Option<f64> {
        self.difference.filter(|_| self.lift > 0.0).map(|difference| self.rayleigh_on(difference, self.flow.length))
    }

    pub fn rayleigh_on(&self, difference: f64, length: f64) -> f64 {
        self.lift * difference * length.powi(3) / (self.flow.viscosity * self.diffusivity)
    }

    /// The flux that has a Nusselt number of 1.
    pub fn unit_flux(&self) -> Option<f64> {
        Some(self.diffusivity * self.difference? / self.flow.length)
    }

    /// In which it changes: by being carried along, or by diffusion if that is quicker.
    pub fn time(&self) -> f64 {
        let Scales { length, velocity, .. } = self.flow;
        (length / velocity).min(length * length / self.diffusivity)
    }

    /// The same, in the body that has the highest capacity.
    pub fn settling_time(&self) -> f64 {
        self.time() * self.highest_capacity
    }

    /// Whether a body holds so much that nearly all of its value is in its population at rest.
    pub fn has_heavy_body(&self) -> bool {
        self.highest_capacity > HEAVY_CAPACITY
    }

    /// The longest time step that each of its needs allows, on cells of side `dx`.
    pub fn longest_steps(&self, dx: f64) -> [Reasoned; 3] {
        let at_unit_time = self.weight * dx * dx / self.diffusivity;
        let lag_limit = (2.0 * LONGEST_LAG * self.time() * at_unit_time / self.highest_conductivity).sqrt();
        [
            Reasoned { value: at_unit_time, reason: "keeps the scalar's relaxation time at or below 1" },
            Reasoned {
                value: self.weight / 2.0 * dx / self.flow.peak_speed,
                reason: "suits the body with the least capacity",
            },
            Reasoned { value: lag_limit, reason: "lets the best conductor follow the flow" },
        ]
    }

    /// The unit is a power of two, so that values go to the lattice and back as they are.
    pub fn units(&self, zero: f64) -> ScalarUnits {
        ScalarUnits { zero, unit: (2.0 * self.size).log2().ceil().exp2() }
    }

    /// `units` have the time step.
    pub fn model(&self, buoyancy: [f64; 2], units: Units) -> ScalarModel {
        let mut bounds = ScalarModel::UNBOUNDED;
        if self.cell_peclet(units.dx) > RINGING_CELL_PECLET {
            let on_lattice = |end: f64| units.scalar.to_lattice(end).clamp(bounds[0], bounds[1]);
            bounds = [self.bounds.low, self.bounds.high].map(on_lattice);
        }
        ScalarModel {
            diffusivity: self.diffusivity / units.viscosity(),
            weight: self.weight,
            buoyancy: buoyancy.map(|component| component * units.scalar.unit / units.acceleration()),
            bounds,
        }
    }
}

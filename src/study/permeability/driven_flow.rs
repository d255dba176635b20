//! The creeping flow through a picture's pores: its relaxation time, its drive and its plan. All in lattice units.

use std::f64::consts::PI;

use ndarray::Array2;

use super::options::{Drive, FlowDirection, PermeabilityOptions};
use super::settle::MAX_STEPS;
use crate::case::{Case, Plan};
use crate::error::Result;
use crate::lattice::SOUND_SPEED;
use crate::study::plans::{Overrides, add_solid_cells};
use crate::text::rounded;
use crate::units::Units;

/// That of the picture's width if it held no solid, so the pores' own is far lower.
const REYNOLDS: f64 = 0.1;
/// A narrow picture would reach that Reynolds number only at a speed where the fluid's compressibility shows.
const MAX_SPEED: f64 = 1e-3;
/// From face to face. It keeps the density even to 0.03%, however long the picture is.
const MAX_PRESSURE_DROP: f64 = 1e-4;
/// Nearer to 0.5, the collision damps too little.
const MIN_TAU: f64 = 0.52;
/// Up to here a slit between pressure sides has its exact permeability. At 2.5 a short one is out by several percent.
pub const MAX_TAU: f64 = 2.0;

pub struct DrivenFlow<'a> {
    /// The pixels that the flow can reach. All others are taken as solid.
    open: &'a Array2<bool>,
    direction: FlowDirection,
    drive: Drive,
    /// The cells along the flow.
    length: f64,
    /// The cells across the flow.
    width: f64,
    pub tau: f64,
}

/// The share of the pixels that are true.
pub fn share(pixels: &Array2<bool>) -> f64 {
    pixels.iter().filter(|is_set| **is_set).count() as f64 / pixels.len() as f64
}

impl<'a> DrivenFlow<'a> {
    pub fn new(open: &'a Array2<bool>, options: &PermeabilityOptions) -> DrivenFlow<'a> {
        let cells = [open.ncols() as f64, open.nrows() as f64];
        let axis = options.direction.axis();
        let length = cells[axis];
        let width = cells[1 - axis];
        let tau = options.tau.unwrap_or_else(|| quickest_tau(open, length, options.drive));
        DrivenFlow { open, direction: options.direction, drive: options.drive, length, width, tau }
    }

    pub fn viscosity(&self) -> f64 {
        (self.tau - 0.5) / 3.0
    }

    /// The mean speed that is aimed at for a picture with no solid.
    fn reference_speed(&self) -> f64 {
        (REYNOLDS * self.viscosity() / self.width).min(MAX_SPEED)
    }

    /// The force per unit volume, or the fall in pressure a cell: `12 ν U / width²`, as for an empty slit.
    pub fn gradient(&self) -> f64 {
        let of_empty_slit = 12.0 * self.viscosity() * self.reference_speed() / (self.width * self.width);
        of_empty_slit.min(MAX_PRESSURE_DROP / self.length)
    }

    pub fn plan(&self, overrides: &Overrides) -> Result<Plan> {
        let mut plan = Case::from_toml("permeability", &self.case_text(Units::LATTICE))?.with(overrides)?.plan()?;
        add_solid_cells(&mut plan, self.open.mapv(|is_open| !is_open));
        // It will stop long before its limit, so it has no time for tuning.
        plan.steps = 1;
        Ok(plan)
    }

    /// Without the solids. In any `units`, it is the same flow on the lattice.
    pub fn case_text(&self, units: Units) -> String {
        let mut force = [0.0; 2];
        if self.drive == Drive::PeriodicForce {
            force[self.direction.axis()] = self.gradient() * units.velocity() / units.dt;
        }
        let cells = [self.open.ncols(), self.open.nrows()];
        let [length, velocity] = [self.width * units.dx, self.reference_speed() * units.velocity()];
        let mut lines = vec![format!("domain.cells = {cells:?}"), format!("fluid.acceleration = {force:?}")];
        if units == Units::LATTICE {
            lines.push(format!("fluid.tau = {:?}", self.tau));
        } else {
            lines.push(format!("domain.size = {:?}", cells.map(|count| count as f64 * units.dx)));
            lines.push(format!("fluid.viscosity = {:?}", self.viscosity() * units.viscosity()));
            lines.push(format!("fluid.density = {:?}", units.density));
            lines.push(format!("solver.lattice_velocity = {:?}", self.reference_speed()));
        }
        lines.extend([
            format!("run.steps = {MAX_STEPS}"),
            format!("reference = {{ length = {length:?}, velocity = {velocity:?} }}"),
            "output.image = []".to_owned(),
            r#"solver.collision = "trt""#.to_owned(),
            r#"solver.precision = "f64""#.to_owned(),
            "[boundary]".to_owned(),
        ]);
        match self.drive {
            Drive::PeriodicForce => lines.push(r#"all = "periodic""#.to_owned()),
            Drive::PressureDifference => lines.extend(self.pressure_lines(units)),
        }
        lines.join("\n")
    }

    /// The sides, and a start whose pressure falls evenly between them.
    fn pressure_lines(&self, units: Units) -> Vec<String> {
        let [inlet, outlet] = match self.direction {
            FlowDirection::X => ["left", "right"],
            FlowDirection::Y => ["bottom", "top"],
        };
        let gradient = self.gradient() * units.density * units.velocity().powi(2) / units.dx;
        let length = self.length * units.dx;
        vec![
            format!(r#"{inlet} = {{ type = "pressure", pressure = {:?} }}"#, gradient * length),
            format!(r#"{outlet} = "pressure""#),
            r#"all = "wall""#.to_owned(),
            "[initial]".to_owned(),
            format!(r#"pressure = "{gradient:?} * ({length:?} - {})""#, self.direction),
        ]
    }
}

/// Pressure spreads through the pores more slowly at a higher viscosity, and the flow in each pore settles more
/// slowly at a lower one. The two take about equally long at `ν = 2π c R² / (5 length)`, with c the speed of sound
/// and R the hydraulic radius.
fn quickest_tau(open: &Array2<bool>, length: f64, drive: Drive) -> f64 {
    let walls_at_the_sides = match drive {
        Drive::PressureDifference => 2.0 * length,
        // There are none, but the perimeter must not be zero.
        Drive::PeriodicForce => 1.0,
    };
    let area = share(open) * open.len() as f64;
    let perimeter = wetted_edges(open) as f64 + walls_at_the_sides;
    let hydraulic_radius = area / perimeter;
    let viscosity = 2.0 * PI * SOUND_SPEED * hydraulic_radius.powi(2) / (5.0 * length);
    rounded((0.5 + 3.0 * viscosity).clamp(MIN_TAU, MAX_TAU), 3)
}

/// The number of edges between an open pixel and a closed one.
fn wetted_edges(open: &Array2<bool>) -> usize {
    let in_rows = open.windows((1, 2)).into_iter().filter(|pair| pair[[0, 0]] != pair[[0, 1]]).count();
    let in_columns = open.windows((2, 1)).into_iter().filter(|pair| pair[[0, 0]] != pair[[1, 0]]).count();
    in_rows + in_columns
}

//! The time step. It sets the lattice's speed of sound, c = dx / (dt √3), which must be high beside
//! all that the flow does. Nothing here may depend on how long the run is, so that a run can be extended.

use std::f64::consts::PI;

use super::checks::MAX_LATTICE_SPEED;
use super::history::frequency;
use super::node::Node;
use super::scales::{Drivers, PEAK_VELOCITY, Scales, USUAL_VELOCITY, domain_points};
use super::through::Through;
use crate::error::Result;
use crate::expr::Expr;
use crate::geometry::SideKind;
use crate::lattice::SOUND_SPEED;
use crate::physics::Model;
use crate::text::{rounded, short};
use crate::warning::{Code, Warning};

/// A longer relaxation time moves curved walls and slows the approach to a steady flow.
const LARGEST_AUTO_TAU: f64 = 1.0;
/// How much shorter than otherwise sound may make the time step. Past this, the run gets a warning.
const MOST_SLOWING: f64 = 128.0;

/// One way in which the speed of sound shows in a flow.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Effect {
    /// The peak speed in the narrowest passage, in cells a step.
    Speed,
    /// The pressure drop over density * c².
    Drop,
    /// The time that pressure takes to spread along the passage, over the time that viscosity takes to cross it.
    Spreading,
    /// The square of the phase by which a swing lags from one end of the passage to the other.
    Lag,
    /// The same for a wall or a force that shakes the fluid, which matters less.
    Shaking,
}

/// An effect's size, which is `at_unit_step` times a power of the time step.
#[derive(Clone, Copy, Debug)]
struct Demand {
    effect: Effect,
    at_unit_step: f64,
}

/// What the flow asks of the speed of sound.
#[derive(Clone, Debug, Default)]
pub struct Sound {
    demands: Vec<Demand>,
    /// In which viscosity crosses the passage.
    viscous_time: f64,
}

impl Demand {
    fn power(self) -> i32 {
        if self.effect == Effect::Speed { 1 } else { 2 }
    }

    fn size(self, dt: f64) -> f64 {
        self.at_unit_step * dt.powi(self.power())
    }

    /// The time step at which the effect is about a percent of the result, and the reason for it.
    fn limit(self) -> (f64, &'static str) {
        let (size, why) = match self.effect {
            Effect::Speed => (0.125, "keeps the Mach number low in the narrowest passage"),
            Effect::Drop => (0.02, "keeps the pressure drop small beside density * c²"),
            Effect::Spreading => (1.0, "lets pressure spread along the passage as fast as the flow settles"),
            Effect::Lag => (0.025, "lets sound cross the flow in a small part of a period"),
            Effect::Shaking => (0.16, "lets sound cross the domain in a small part of a period"),
        };
        ((size / self.at_unit_step).powf(1.0 / f64::from(self.power())), why)
    }
}

/// The highest frequency of the walls and forces that push fluid against something, so that pressure must follow.
fn shaking(drivers: &Drivers, step: f64) -> Option<f64> {
    let Drivers { grid, units, .. } = *drivers;
    let meets_something = |axis: usize| !grid.periodic[axis] || !drivers.parts.is_empty();
    let mut signals: Vec<Expr> = Vec::new();
    for span in drivers.spans.iter().filter(|span| span.kind == SideKind::Wall) {
        let along = 1 - span.side.axis();
        signals.extend(meets_something(along).then(|| span.velocity[along].mean(&span.quadrature(grid, units))));
    }
    if !drivers.parts.is_empty() {
        let samples: Vec<_> = domain_points(grid, units, 4).into_iter().map(|at| (at, 1.0)).collect();
        signals.extend(drivers.acceleration.iter().map(|force| force.mean(&samples)));
    }
    signals.iter().filter_map(|signal| frequency(signal, step)).reduce(f64::max)
}

impl Sound {
    pub fn new(drivers: &Drivers, scales: Scales, through: &Through) -> Sound {
        let (dx, passage) = (drivers.units.dx, through.passage.unwrap_or_default());
        // 1 / c² at a time step of 1.
        let softness = 1.0 / (SOUND_SPEED * dx).powi(2);
        let resistance = scales.viscosity * passage.resistance / (dx * dx);
        let (area, swing) = (passage.area * dx * dx, through.frequency.unwrap_or(0.0));
        let impedance = resistance.hypot(swing * passage.inertance);
        let drop = through.pressure_range / drivers.units.density + impedance * through.peak_rate.abs();
        // Between two held pressures, a change needs to spread only to the middle.
        let reach = if through.inflow.is_some() { 1.0 } else { 0.25 };
        let spreading = reach * 4.0 / (PI * PI) * resistance * area;
        let viscous_time = (passage.typical_width() * dx).powi(2) / scales.viscosity;
        let longest_side = drivers.grid.size()[0].max(drivers.grid.size()[1]) * dx;
        let domain_area = drivers.grid.size()[0] * drivers.grid.size()[1] * dx * dx;
        // Where an exit is beside the entry, the way between them is no measure of the flow.
        let lag = (swing * impedance * area).max(swing * swing * if area > 0.0 { area } else { domain_area } / 4.0);
        let shaking = shaking(drivers, drivers.instant(scales.velocity)).unwrap_or(0.0);
        let demands = [
            (Effect::Speed, through.passage_speed(dx) / dx),
            (Effect::Drop, drop * softness),
            (Effect::Spreading, spreading / viscous_time * softness),
            (Effect::Lag, lag * softness),
            (Effect::Shaking, (shaking * longest_side).powi(2) * softness),
        ];
        let demands = demands.map(|(effect, at_unit_step)| Demand { effect, at_unit_step });
        Sound { demands: demands.into_iter().filter(|demand| demand.at_unit_step > 0.0).collect(), viscous_time }
    }

    /// For a time step that was given, or that could not be made as short as sound asks. `slower` is the fix.
    pub fn warnings(&self, dt: f64, end_time: f64, model: Model, slower: &str) -> Vec<Warning> {
        let warning = |demand: &Demand| {
            let size = demand.size(dt);
            let (figure, finding) = match demand.effect {
                Effect::Speed if size > 0.2 => {
                    let mach = size / SOUND_SPEED;
                    (
                        mach,
                        format!("the Mach number in the narrowest passage will be about {}", short(rounded(mach, 2))),
                    )
                }
                // The incompressible equilibrium feels a change of density only while it goes on.
                Effect::Drop if size > if model.is_compressible() { 0.05 } else { 0.1 } => {
                    (size, format!("the pressure drop will change the density by about {:.0}%", 100.0 * size))
                }
                Effect::Spreading if size > 1.5 && 4.0 * size * self.viscous_time > end_time => {
                    let time = size * self.viscous_time;
                    let shown = short(rounded(time, 2));
                    (
                        time,
                        format!(
                            "pressure takes a time of about {shown} to spread along the passage, and the run is too short for that"
                        ),
                    )
                }
                Effect::Lag | Effect::Shaking if dt > 2.0 * demand.limit().0 => {
                    let periods = size.sqrt() / (2.0 * PI);
                    let shown = short(rounded(periods, 2));
                    (
                        periods,
                        format!(
                            "sound takes {shown} of a period of what is prescribed to cross the flow, which will not follow as a liquid does"
                        ),
                    )
                }
                _ => return None,
            };
            let factor = rounded(dt / demand.limit().0, 2);
            Some(
                Warning::new(Code::Compressibility, finding, format!("{slower}, by a factor of {factor}"))
                    .measured(figure),
            )
        };
        self.demands.iter().filter_map(warning).collect()
    }
}

/// The longest of the round numbers that is not above `limit`, so that round times fall on steps.
fn round_down(limit: f64) -> f64 {
    let limit = limit * (1.0 + 1e-9);
    let decade = 10f64.powf(limit.log10().floor());
    let round = [8.0, 5.0, 4.0, 2.5, 2.0, 1.25].into_iter().find(|round| round * decade <= limit);
    rounded(round.unwrap_or(1.0) * decade, 3)
}

fn automatic(scales: Scales, sound: &Sound, dx: f64, notes: &mut Vec<String>) -> f64 {
    let shorter =
        |least: (f64, &'static str), other: (f64, &'static str)| if other.0 < least.0 { other } else { least };
    let others = [
        (PEAK_VELOCITY * dx / scales.peak_speed, "keeps the Mach number of the peak speed low"),
        ((LARGEST_AUTO_TAU - 0.5) / 3.0 * dx * dx / scales.viscosity, "keeps tau at or below 1"),
    ];
    let usual = others.into_iter().fold((USUAL_VELOCITY * dx / scales.velocity, "keeps the Mach number low"), shorter);
    let (limit, why) = sound.demands.iter().map(|demand| demand.limit()).fold(usual, shorter);
    let dt = round_down(limit.max(usual.0 / MOST_SLOWING));
    notes.push(format!("solver.lattice_velocity = {}: it {why}", short(scales.velocity * dt / dx)));
    dt
}

pub fn time_step(
    solver: &Node,
    scales: Scales,
    sound: &Sound,
    dx: f64,
    lattice_units: bool,
    notes: &mut Vec<String>,
) -> Result<f64> {
    let node = solver.get("lattice_velocity");
    match node.or_auto(Node::positive)? {
        Some(given) if lattice_units && (given / scales.velocity - 1.0).abs() > 1e-6 => Err(node
            .error("in lattice units the time step is 1, so velocities are already lattice velocities")
            .help("remove this key, or add domain.size to use units of your own")),
        _ if lattice_units => Ok(1.0),
        Some(given) if given > MAX_LATTICE_SPEED => {
            Err(node.error(format!("a lattice speed of {given} is above the limit of 0.4")).help("use 0.1 or less"))
        }
        Some(given) => Ok(rounded(given * dx / scales.velocity, 14)),
        None => Ok(automatic(scales, sound, dx, notes)),
    }
}

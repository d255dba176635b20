//! Refuses prescribed values that cannot work, and warns of those that may not.

use super::plan::Plan;
use super::scales::{Drivers, TRT_CELL_REYNOLDS, domain_points};
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::SideKind;
use crate::geometry::shape::{Bounds, Shape};
use crate::grid::Point;
use crate::lattice::SOUND_SPEED;
use crate::level::Level;
use crate::physics::Collision;
use crate::solver::Precision;
use crate::text::short;
use crate::units::Units;
use crate::warning::{Code, Warning};

pub const MAX_LATTICE_SPEED: f64 = 0.4;
const RISKY_MACH: f64 = 0.3;
/// Past this, noise at walls dies slowly.
const COARSE_CELL_REYNOLDS: f64 = 30.0;
/// The moments of the run at which a value that changes is looked at.
const MOMENTS: usize = 211;

/// The largest that a case prescribes, in lattice units.
#[derive(Clone, Copy)]
pub struct Peaks {
    pub speed: f64,
    /// The acceleration.
    pub push: f64,
}

/// Checks values at sample points over the run's time.
pub struct Prescribed<'a> {
    drivers: &'a Drivers<'a>,
    units: Units,
    end_time: f64,
    lattice_units: bool,
}

impl<'a> Prescribed<'a> {
    pub fn new(drivers: &'a Drivers<'a>, units: Units, steps: u64, lattice_units: bool) -> Prescribed<'a> {
        Prescribed { drivers, units, end_time: units.time(steps), lattice_units }
    }

    /// The largest size of the vector `exprs`, which must be finite everywhere.
    fn largest(&self, key: &str, exprs: &[Expr], points: &[Point], end_time: f64) -> Result<f64> {
        let moments = if exprs.iter().any(Expr::varies_in_time) && end_time > 0.0 { MOMENTS } else { 0 };
        let points = if exprs.iter().any(Expr::varies_in_space) { points } else { &points[..1] };
        let mut largest = 0f64;
        for t in (0..=moments).map(|moment| end_time * moment as f64 / MOMENTS as f64) {
            for point in points {
                let size = exprs.iter().map(|expr| expr.eval(*point, t)).fold(0.0, f64::hypot);
                if !size.is_finite() {
                    let place = format!("x = {}, y = {}, t = {}", short(point[0]), short(point[1]), short(t));
                    return Err(Error::at(key, format!("the value is not finite at {place}"))
                        .help("guard a division, root or logarithm with if(...) or max(...)"));
                }
                largest = largest.max(size);
            }
        }
        Ok(largest)
    }

    fn lattice_speed(&self, key: &str, speed: f64) -> Result<f64> {
        let speed = speed / self.units.velocity();
        if speed <= MAX_LATTICE_SPEED * (1.0 + 1e-9) {
            return Ok(speed);
        }
        Err(Error::at(
            key,
            format!("this is a lattice speed of {} cells a step, above the limit of {MAX_LATTICE_SPEED}", short(speed)),
        )
        .help(match self.lattice_units {
            true => "in lattice units keep speeds near 0.1 or below, or add domain.size to use units of your own",
            false => "lower solver.lattice_velocity, or set reference.velocity to the flow's real speed",
        }))
    }

    /// A pressure of this size would leave no fluid, or twice as much.
    fn pressure(&self, key: &str, pressure: f64) -> Result<()> {
        if pressure / self.units.pressure() < 1.0 {
            return Ok(());
        }
        Err(Error::at(
            key,
            format!(
                "a difference in pressure of {} is more than this time step can carry, {}",
                short(pressure),
                short(self.units.pressure())
            ),
        )
        .help("give all pressures on one scale, absolute or relative; or lower solver.lattice_velocity"))
    }

    pub fn check(&self, level: &Level) -> Result<Peaks> {
        let Drivers { grid, spans, parts, acceleration, start, .. } = *self.drivers;
        self.largest("fluid.acceleration", &level.gradient, &[level.anchor], self.end_time)?;
        let holder = spans.iter().find(|span| span.holds_pressure()).map_or("initial", |span| &span.key);
        self.largest(
            &format!("{holder}.pressure"),
            std::slice::from_ref(&level.at_anchor),
            &[level.anchor],
            self.end_time,
        )?;
        let mut peak = 0f64;
        for span in spans {
            let key = format!("{}.{}", span.key, if span.given_rate.is_some() { "flow_rate" } else { "velocity" });
            let points = span.points(grid, self.units);
            let speed = self.largest(&key, &span.velocity, &points, self.end_time)?;
            let through = self.largest(&key, &span.velocity[span.side.axis()..][..1], &points, self.end_time)?;
            if span.kind == SideKind::Wall && through > 1e-9 * speed {
                return Err(Error::at(
                    &key,
                    format!("a wall can only move along itself, but this goes through the {} side", span.side),
                )
                .help("make that component 0, or use type = \"inlet\""));
            }
            peak = peak.max(self.lattice_speed(&key, speed)?);
            let key = format!("{}.pressure", span.key);
            self.pressure(&key, self.largest(&key, std::slice::from_ref(&span.pressure), &points, self.end_time)?)?;
        }
        for part in parts {
            peak = peak.max(
                self.lattice_speed(&format!("body.{}.angular_velocity", part.entry), self.drivers.surface_speed(part))?,
            );
        }
        let push =
            self.largest("fluid.acceleration", acceleration, &domain_points(grid, self.units, 24), self.end_time)?;
        let points = domain_points(grid, self.units, 256);
        let (key, speed) = match start.formulas() {
            Some(formulas) => {
                self.pressure("initial.pressure", self.largest("initial.pressure", &formulas[2..], &points, 0.0)?)?;
                ("initial.velocity", self.largest("initial.velocity", &formulas[..2], &points, 0.0)?)
            }
            None => (
                "initial.from",
                points.iter().map(|point| start.at(*point)).map(|[ux, uy, _]| ux.hypot(uy)).fold(0.0, f64::max),
            ),
        };
        Ok(Peaks { speed: peak.max(self.lattice_speed(key, speed)?), push: push / self.units.acceleration() })
    }
}

/// The warning for a force that changes a velocity near `speed` by `push` in a step, if `precision` is too low for that.
pub fn rounded_force(push: f64, speed: f64, precision: Precision) -> Option<Warning> {
    let least = match precision {
        // It rounds only once a pass, and has a warning of its own.
        Precision::F16 => 1e-3,
        // Rounding then takes or adds about a percent of the force.
        Precision::F32 => 2.4e-6,
        Precision::F64 => 5e-15,
    };
    let finding = format!("the force changes the velocity by {} a step, which {precision} may round away", short(push));
    (push > 0.0 && push < least * speed)
        .then(|| Warning::new(Code::RoundOff, finding, "use a higher precision").measured(push / speed))
}

/// For a level of pressure that is left on the lattice, where it is this excess density.
pub fn kept_level(excess: f64) -> Option<Warning> {
    let finding = format!("the level of pressure and the fluid's weight change its density by {:.0}%", 100.0 * excess);
    let fix = "start afresh, without solver.subtract_level = false";
    (excess > 0.02).then(|| Warning::new(Code::Compressibility, finding, fix).measured(excess))
}

/// Whether a real flow would be three-dimensional. That of a box without sides or bodies is plane on purpose.
fn is_past_plane_flow(plan: &Plan) -> bool {
    let is_slender = |extent: Bounds| {
        let [width, height] = extent.size();
        width.min(height) * plan.units.dx < plan.scales.length / 3.0
    };
    match plan.boundaries.extent_of_bodies() {
        None if plan.grid().periodic == [true; 2] => false,
        Some(extent) if !is_slender(extent) => plan.scales.reynolds() > 200.0 * (1.0 + 1e-9),
        _ => plan.scales.reynolds() > 2000.0 * (1.0 + 1e-9),
    }
}

/// The risks that the plan's own numbers show.
pub fn warnings(plan: &Plan, Peaks { speed: peak, push }: Peaks) -> Vec<Warning> {
    let (model, scales, units, slower) = (plan.physics.flow(), plan.scales, plan.units, plan.slower());
    let cell_reynolds = scales.peak_speed * units.dx / scales.viscosity;
    let cells = scales.length / units.dx;
    let is_half = plan.precision() == Precision::F16;
    let mut warnings = Vec::new();
    let mut warn = |code: Code, figure: f64, finding: String, fix: &str| {
        warnings.push(Warning::new(code, finding, fix).measured(figure));
    };
    let mach = peak / SOUND_SPEED;
    if mach > RISKY_MACH {
        let finding = format!("the Mach number is {}, so compressibility will spoil the result", short(mach));
        warn(Code::Compressibility, mach, finding, slower);
    }
    // A short time step brings tau near 0.5 too, and does no harm: it is the cell Reynolds number that counts.
    let is_shaky = match model.collision {
        Collision::Bgk => cell_reynolds > 2.0 * TRT_CELL_REYNOLDS || (model.tau < 0.505 && cell_reynolds > 2.0),
        Collision::Trt => cell_reynolds > 2.0 * TRT_CELL_REYNOLDS,
        Collision::Central => false,
    };
    if is_shaky && model.smagorinsky == 0.0 {
        let finding = format!("tau = {:.5} is near 0.5, where {} may blow up", model.tau, model.collision);
        warn(Code::Stability, model.tau, finding, "use more cells, or solver.collision = \"central\"");
    }
    // The shear term of a pressure side is capped from a tau of 2 on.
    let has_pressure_side = plan.boundaries.sides.iter().flatten().any(|span| span.kind.holds_pressure());
    if model.tau > if has_pressure_side { 2.0 } else { 3.0 } {
        let finding = format!("tau = {} is large, so walls and fast changes will be inaccurate", short(model.tau));
        warn(Code::Resolution, model.tau, finding, "shorten the time step or lower the viscosity");
    }
    // A boundary layer is about L / sqrt(Re) thick, and needs a few cells.
    let needed = 3.0 * scales.reynolds().sqrt();
    let has_walls = plan.grid().periodic != [true; 2] || !plan.boundaries.parts.is_empty();
    if cells < needed && (cells < needed / 2.0 || (cell_reynolds > COARSE_CELL_REYNOLDS && has_walls)) {
        let finding = format!(
            "the flow is under-resolved (tau = {:.5}): Re = {} has thin layers that need about {needed:.0} cells along the \
             reference length, not {cells:.0}",
            model.tau,
            short(scales.reynolds())
        );
        warn(Code::Resolution, cells, finding, "treat the numbers as qualitative, or use more cells");
    }
    if is_past_plane_flow(plan) {
        let finding = format!(
            "at Re = {} a real flow is usually three-dimensional, and this 2D result is not a 3D one",
            short(scales.reynolds())
        );
        warn(Code::ThreeDimensional, scales.reynolds(), finding, "compare it only with other 2D results");
    }
    warnings.extend(rounded_force(push, peak, plan.precision()));
    if is_half
        && (plan.steady.is_some()
            || model.viscosity() / (cells * cells) < 1e-5
            || plan.boundaries.sides.iter().flatten().any(|span| span.kind == SideKind::Outlet))
    {
        let finding =
            "f16 keeps three digits, which is too few for slow viscous change, a steady stop or an outlet's pressure";
        warnings.push(Warning::new(Code::RoundOff, finding, "check the result against f32"));
    }
    if plan.average_from.is_some_and(|from| from >= units.time(plan.steps)) {
        let finding = "run.average_from is past the end, so there will be no statistics or mean";
        warnings.push(Warning::new(Code::Output, finding, "lower it"));
    }
    if plan.outputs.surface && plan.boundaries.parts.iter().any(|part| matches!(part.shape, Shape::Mask(_))) {
        let finding = "a picture has no outline, so output.surface leaves it out";
        warnings.push(Warning::new(Code::Output, finding, "draw it as an SVG"));
    }
    warnings
}

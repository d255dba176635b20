//! The reference scales, the time step and the model, chosen where the case leaves them open.
//!
//! Nothing here may depend on how long the run is, so that a run can be extended.

use super::node::Node;
use super::sides::CaseSpan;
use super::start::Start;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::shape::Shape;
use crate::geometry::{Part, SideKind};
use crate::grid::{Grid, Point};
use crate::model::{Collision, Equilibrium, Model};
use crate::text::{rounded, short};
use crate::units::Units;

/// In cells a step. The error of compressibility grows with their squares.
const USUAL_VELOCITY: f64 = 0.05;
const PEAK_VELOCITY: f64 = 0.1;
/// A longer relaxation time moves curved walls and slows the approach to a steady flow.
const LARGEST_AUTO_TAU: f64 = 1.0;
/// The cell Reynolds number, on the peak speed, past which two relaxation times may ring or blow up.
pub const TRT_CELL_REYNOLDS: f64 = 8.0;

/// In the case's units.
#[derive(Clone, Copy, Debug)]
pub struct Scales {
    pub length: f64,
    pub velocity: f64,
    pub viscosity: f64,
    /// The largest speed that the case prescribes or leads one to expect.
    pub peak_speed: f64,
    /// The largest that it prescribes, which may be 0.
    pub prescribed_speed: f64,
}

impl Scales {
    pub fn reynolds(self) -> f64 {
        self.velocity * self.length / self.viscosity
    }

    /// In which the flow changes: by being carried along, or by diffusion if that is quicker.
    pub fn time(self) -> f64 {
        (self.length / self.velocity).min(self.length * self.length / self.viscosity)
    }
}

/// What sets the fluid moving, in the case's units.
pub struct Drivers<'a> {
    pub grid: Grid,
    pub units: Units,
    pub spans: &'a [CaseSpan],
    pub parts: &'a [Part],
    pub body_length: Option<f64>,
    pub acceleration: &'a [Expr; 2],
    pub start: &'a Start,
}

/// Points all over the domain, in the case's units.
pub fn domain_points(grid: Grid, units: Units, across: usize) -> Vec<Point> {
    let places = |count: usize| (0..across.min(count)).map(move |k| (k * count / across.min(count)) as f64 + 0.5);
    places(grid.ny).flat_map(|y| places(grid.nx).map(move |x| units.to_case([x, y]))).collect()
}

pub fn speed(vector: &[Expr; 2], point: Point, t: f64) -> f64 {
    vector[0].eval(point, t).hypot(vector[1].eval(point, t))
}

/// The largest that `size` ever is, or `None` if it grows without bound.
fn over_all_time(exprs: &[Expr], size: impl Fn(f64) -> f64) -> Option<f64> {
    if !exprs.iter().any(Expr::varies_in_time) {
        return Some(size(0.0));
    }
    let largest = |decades: std::ops::Range<i32>| {
        (decades.start * 40..decades.end * 40).map(|k| size(10f64.powf(f64::from(k) / 40.0))).fold(size(0.0), f64::max)
    };
    let peak = largest(-7..8);
    (peak.is_finite() && largest(8..10) <= 1.5 * peak).then(|| rounded(peak, 3))
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().filter(|value| value.is_finite()).fold(0.0, f64::max)
}

impl Drivers<'_> {
    fn size(&self) -> Point {
        self.grid.size().map(|cells| cells * self.units.dx)
    }

    fn length(&self) -> (f64, &'static str) {
        let walls_across =
            |axis: usize| self.spans.iter().any(|span| span.side.axis() == axis && span.kind == SideKind::Wall);
        match (self.body_length, [0, 1].map(walls_across)) {
            (Some(length), _) => (length, "the size of the first body"),
            (_, [false, true]) => (self.size()[1], "the distance between the walls"),
            (_, [true, false]) => (self.size()[0], "the distance between the walls"),
            _ => (self.size()[0].min(self.size()[1]), "the domain's shorter side"),
        }
    }

    /// The mean or the peak speed over the spans of one kind.
    fn side_speed(&self, kind: SideKind, mean: bool) -> Option<f64> {
        let of_span = |span: &CaseSpan| {
            let points = span.points(self.grid, self.units);
            let at = |t: f64| {
                let speeds: Vec<f64> = points.iter().map(|point| speed(&span.velocity, *point, t)).collect();
                // Simpson's rule, which is exact for a parabola.
                let simpson = speeds.windows(3).step_by(2).map(|s| s[0] + 4.0 * s[1] + s[2]).sum::<f64>()
                    / (3 * (speeds.len() - 1)) as f64;
                if mean && !simpson.is_nan() { simpson } else { speeds.into_iter().fold(0.0, f64::max) }
            };
            over_all_time(&span.velocity, at)
        };
        self.spans.iter().filter(|span| span.kind == kind).map(of_span).collect::<Option<Vec<_>>>().map(largest)
    }

    pub fn surface_speed(&self, part: &Part) -> f64 {
        if let Shape::Circle { radius, .. } = part.shape {
            (part.angular_velocity * radius * self.units.dx).abs()
        } else {
            0.0
        }
    }

    /// The largest speed and the largest pressure at the start.
    fn initial_peaks(&self) -> [f64; 2] {
        let states: Vec<[f64; 3]> =
            domain_points(self.grid, self.units, 128).into_iter().map(|point| self.start.at(point)).collect();
        [largest(states.iter().map(|s| s[0].hypot(s[1]))), largest(states.iter().map(|s| s[2].abs()))]
            .map(|peak| rounded(peak, 2))
    }

    /// A generous guess at the speed that a force or a difference in pressure leads to.
    fn driven_speed(&self, viscosity: f64) -> f64 {
        let (size, points) = (self.size(), domain_points(self.grid, self.units, 16));
        let is_held = |span: &&CaseSpan| matches!(span.kind, SideKind::Pressure | SideKind::Outlet);
        let held: Vec<(&CaseSpan, Point)> = self
            .spans
            .iter()
            .filter(is_held)
            .flat_map(|span| span.points(self.grid, self.units).into_iter().step_by(16).map(move |point| (span, point)))
            .collect();
        let drop_at = |t: f64| {
            let pressures = || held.iter().map(|(span, point)| span.pressure.eval(*point, t) / self.units.density);
            (pressures().fold(f64::MIN, f64::max) - pressures().fold(f64::MAX, f64::min)).max(0.0)
        };
        let pressures: Vec<Expr> = self.spans.iter().map(|span| span.pressure.clone()).collect();
        let drop = over_all_time(&pressures, drop_at).unwrap_or(0.0);
        let along = |axis: usize| {
            let force = &self.acceleration[axis..=axis];
            let push = over_all_time(force, |t| largest(points.iter().map(|point| force[0].eval(*point, t).abs())))
                .unwrap_or(0.0);
            let is_driven = held.iter().any(|(span, _)| span.side.axis() == axis);
            let push = push + if is_driven { drop / size[axis] } else { 0.0 };
            let poiseuille = push * size[1 - axis].powi(2) / (8.0 * viscosity);
            let is_through = is_driven || self.grid.periodic[axis];
            // Past bodies or in a closed box, it is inertia that limits a fast flow.
            let falling = (2.0 * push * size[axis]).sqrt()
                * self.body_length.map_or(1.0, |body| (size[1 - axis] / body).sqrt().max(1.0));
            if is_through && self.parts.is_empty() { poiseuille } else { poiseuille.min(falling) }
        };
        rounded(along(0).max(along(1)), 3)
    }

    /// The speed that the case prescribes and where it comes from, and the peak of all such speeds.
    fn prescribed(&self) -> (Option<(f64, &'static str)>, f64) {
        let turning = largest(self.parts.iter().map(|part| self.surface_speed(part)));
        let (lid, initial) = (self.side_speed(SideKind::Wall, false), self.initial_peaks()[0]);
        let sources = [
            (self.side_speed(SideKind::Inlet, true), "the inlet's mean speed"),
            (lid, "the moving wall's speed"),
            (Some(turning), "the speed of the turning surface"),
            (Some(initial), "the initial flow's peak speed"),
        ];
        let peak =
            largest([self.side_speed(SideKind::Inlet, false), lid, Some(turning), Some(initial)].into_iter().flatten());
        // What is much slower than the fastest is a disturbance, and no scale.
        let plain = sources
            .into_iter()
            .find_map(|(speed, why)| Some((rounded(speed.filter(|speed| *speed > 0.1 * peak)?, 9), why)));
        (plain, peak)
    }

    /// `notes` is told what was inferred.
    pub fn scales(&self, case: &toml::Table, lattice_units: bool, notes: &mut Vec<String>) -> Result<Scales> {
        let (reference, fluid) = (Node::section(case, "reference")?, Node::section(case, "fluid")?);
        let mut inferred = |key: &str, (value, why): (f64, &str)| {
            notes.push(format!("reference.{key} = {}: {why}", short(value)));
            value
        };
        let length =
            reference.get("length").optional(Node::positive)?.unwrap_or_else(|| inferred("length", self.length()));
        let (plain, peak) = self.prescribed();
        let velocity = reference
            .get("velocity")
            .optional(Node::positive)?
            .or_else(|| plain.map(|plain| inferred("velocity", plain)));
        let unclear = |why: &str| {
            Error::at("reference.velocity", format!("it is needed, because {why}"))
                .help("add [reference] with the flow's typical `velocity`")
        };
        let is_unbounded = [SideKind::Inlet, SideKind::Wall].iter().any(|kind| self.side_speed(*kind, false).is_none());
        if is_unbounded && !lattice_units && !reference.get("velocity").is_given() {
            return Err(unclear("a prescribed speed grows with time without bound"));
        }
        let viscosity = match fluid.one_of(&["viscosity", "reynolds", "tau"])? {
            ("viscosity", node) => node.positive()?,
            ("reynolds", node) => {
                velocity.ok_or_else(|| unclear("fluid.reynolds is given and the case prescribes no speed"))? * length
                    / node.positive()?
            }
            (_, node) if !lattice_units => {
                return Err(node
                    .error("tau is for lattice units, but this case has a domain.size")
                    .help("give fluid.viscosity or fluid.reynolds"));
            }
            (_, node) if node.number()? <= 0.5 => {
                return Err(node
                    .error("tau must be above 0.5, where the viscosity is zero")
                    .help("use a value from about 0.51 to 1"));
            }
            (_, node) => (node.number()? - 0.5) / 3.0,
        };
        let velocity =
            match (velocity, self.driven_speed(viscosity), (self.initial_peaks()[1] / self.units.density).sqrt()) {
                (Some(velocity), ..) => velocity,

                (_, driven, _) if driven > 0.0 => {
                    let driven = if lattice_units { driven.min(PEAK_VELOCITY) } else { driven };
                    inferred("velocity", (driven, "estimated from the force and the pressures; give it if you know it"))
                }
                (_, _, sound) if sound > 0.0 => inferred(
                    "velocity",
                    (
                        rounded(sound.min(if lattice_units { PEAK_VELOCITY } else { sound }), 2),
                        "from the initial pressure",
                    ),
                ),
                _ => inferred("velocity", (viscosity / length, "viscosity over length, as nothing drives the flow")),
            };
        Ok(Scales {
            length,
            velocity,
            viscosity,
            prescribed_speed: peak,
            peak_speed: if peak > 0.0 { peak } else { velocity },
        })
    }
}

/// The time step. An automatic one is a round number, so that round times fall on steps.
pub fn time_step(solver: &Node, scales: Scales, dx: f64, lattice_units: bool, notes: &mut Vec<String>) -> Result<f64> {
    let node = solver.get("lattice_velocity");
    match node.or_auto(Node::positive)? {
        Some(given) if lattice_units && (given / scales.velocity - 1.0).abs() > 1e-6 => Err(node
            .error("in lattice units the time step is 1, so velocities are already lattice velocities")
            .help("remove this key, or add domain.size to use units of your own")),
        _ if lattice_units => Ok(1.0),
        Some(given) if given > super::checks::MAX_LATTICE_SPEED => {
            Err(node.error(format!("a lattice speed of {given} is above the limit of 0.4")).help("use 0.1 or less"))
        }
        Some(given) => Ok(rounded(given * dx / scales.velocity, 14)),
        None => {
            let limits = [
                (USUAL_VELOCITY * dx / scales.velocity, "keeps the Mach number low"),
                (PEAK_VELOCITY * dx / scales.peak_speed, "keeps the Mach number of the peak speed low"),
                ((LARGEST_AUTO_TAU - 0.5) / 3.0 * dx * dx / scales.viscosity, "keeps tau at or below 1"),
            ];
            let (limit, why) =
                limits.into_iter().fold(limits[0], |least, other| if other.0 < least.0 { other } else { least });
            let decade = 10f64.powf((limit * (1.0 + 1e-9)).log10().floor());
            let round =
                [8.0, 5.0, 4.0, 2.5, 2.0, 1.25].into_iter().find(|round| round * decade <= limit * (1.0 + 1e-9));
            let dt = rounded(round.unwrap_or(1.0) * decade, 3);
            notes.push(format!("solver.lattice_velocity = {}: it {why}", short(scales.velocity * dt / dx)));
            Ok(dt)
        }
    }
}

pub fn model(solver: &Node, scales: Scales, units: Units, notes: &mut Vec<String>) -> Result<Model> {
    let equilibrium = solver.get("equilibrium").or_auto(Node::word)?;
    let cell_reynolds = scales.peak_speed * units.dx / scales.viscosity;
    let collision = solver.get("collision").or_auto(Node::word)?.unwrap_or_else(|| {
        let (collision, why) = match (cell_reynolds > TRT_CELL_REYNOLDS, equilibrium) {
            (true, Some(Equilibrium::Incompressible)) => (Collision::Trt, "it allows the incompressible equilibrium"),
            (true, _) => (Collision::Central, "it is the most stable"),
            (false, _) => (Collision::Trt, "it is the most accurate at walls"),
        };
        notes.push(format!(
            "solver.collision = {collision}: {why}, at a cell Reynolds number of {}",
            short(cell_reynolds)
        ));
        collision
    });
    let equilibrium = match (collision, equilibrium) {
        (Collision::Central, Some(Equilibrium::Incompressible)) => {
            return Err(solver
                .get("equilibrium")
                .error("the central collision has only the compressible equilibrium")
                .help("remove this key, or use collision = \"trt\""));
        }
        (Collision::Central, _) => Equilibrium::Compressible,
        (_, given) => given.unwrap_or(Equilibrium::Incompressible),
    };
    let smagorinsky = solver.get("smagorinsky").optional(Node::number)?.unwrap_or(0.0);
    if !(0.0..=1.0).contains(&smagorinsky) {
        return Err(solver
            .get("smagorinsky")
            .error("the constant must be from 0 to 1")
            .help("0.1 to 0.2 is usual, and 0 turns it off"));
    }
    let tau = 0.5 + 3.0 * scales.viscosity / units.viscosity();
    if !(0.5 + 1e-7..1e4).contains(&tau) {
        return Err(Error::at(
            "fluid",
            format!("this viscosity gives tau = {tau}, which must be above 0.5 by 1e-7 and below 10000"),
        )
        .help("check the viscosity's units, or change the spacing or solver.lattice_velocity"));
    }
    let outlet_speed = (scales.velocity / units.velocity()).clamp(USUAL_VELOCITY, 2.0 * PEAK_VELOCITY);
    Ok(Model { collision, equilibrium, tau, smagorinsky, outlet_speed })
}

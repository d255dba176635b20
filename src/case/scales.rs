//! The reference scales and the model, chosen where the case leaves them open.
//!
//! Nothing here may depend on how long the run is, so that a run can be extended.

use super::history::peak_over_time;
use super::levels::pressure_range;
use super::node::Node;
use super::sides::CaseSpan;
use super::start::{Origin, Start};
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::shape::Shape;
use crate::geometry::{Interpolation, Part, SideKind};
use crate::grid::{Grid, Point};
use crate::physics::{Collision, Equilibrium, Model};
use crate::text::{rounded, short};
use crate::units::Units;

/// In cells a step. The error of compressibility grows with their squares.
pub const USUAL_VELOCITY: f64 = 0.05;
pub const PEAK_VELOCITY: f64 = 0.1;
/// The cell Reynolds number, on the peak speed, past which two relaxation times may ring or blow up.
pub const TRT_CELL_REYNOLDS: f64 = 8.0;
/// The one on the reference velocity past which a boundary layer is too thin for its curvature to be measured.
const PARABOLIC_CELL_REYNOLDS: f64 = 4.2;
/// Times the fastest side or surface: a speed that a flow which they drive may well have reached by itself.
const DEVELOPED_PEAK: f64 = 2.5;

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

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().filter(|value| value.is_finite()).fold(0.0, f64::max)
}

impl Drivers<'_> {
    fn size(&self) -> Point {
        self.grid.size().map(|cells| cells * self.units.dx)
    }

    /// A time in which next to nothing happens: a small part of the usual step at this reference velocity.
    pub fn instant(&self, velocity: f64) -> f64 {
        USUAL_VELOCITY * self.units.dx / velocity / 16.0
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
            let samples = span.quadrature(self.grid, self.units);
            let length: f64 = samples.iter().map(|(_, weight)| weight).sum();
            let at = |t: f64| {
                let speeds = || samples.iter().map(|(point, weight)| (speed(&span.velocity, *point, t), weight));
                let average = speeds().map(|(speed, weight)| speed * weight).sum::<f64>() / length;
                if mean && !average.is_nan() { average } else { speeds().map(|(speed, _)| speed).fold(0.0, f64::max) }
            };
            peak_over_time(&span.velocity, at)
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
        let drop = pressure_range(self.spans, self.grid, self.units, |span| span.pressure.clone()) / self.units.density;
        let along = |axis: usize| {
            let force = &self.acceleration[axis..=axis];
            let push = peak_over_time(force, |t| largest(points.iter().map(|point| force[0].eval(*point, t).abs())))
                .unwrap_or(0.0);
            let is_driven = self.spans.iter().any(|span| span.holds_pressure() && span.side.axis() == axis);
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
    /// `inlet` and `lid` are the peak speeds of those, unless they grow without bound.
    fn prescribed(&self, inlet: Option<f64>, lid: Option<f64>) -> (Option<(f64, &'static str)>, f64) {
        let turning = largest(self.parts.iter().map(|part| self.surface_speed(part)));
        let initial = self.initial_peaks()[0];
        let sources = [
            (self.side_speed(SideKind::Inlet, true), "the inlet's mean speed"),
            (lid, "the moving wall's speed"),
            (Some(turning), "the speed of the turning surface"),
            (Some(initial), "the initial flow's peak speed"),
        ];
        let driven = largest([inlet, lid, Some(turning)].into_iter().flatten());
        // A run that starts from another must not get another time step or collision just for that.
        let is_own_flow = matches!(self.start.origin, Origin::Earlier(_)) && initial <= DEVELOPED_PEAK * driven;
        let peak = if is_own_flow { driven } else { driven.max(initial) };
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
        let [inlet, lid] = [SideKind::Inlet, SideKind::Wall].map(|kind| self.side_speed(kind, false));
        let (plain, peak) = self.prescribed(inlet, lid);
        let velocity = reference
            .get("velocity")
            .optional(Node::positive)?
            .or_else(|| plain.map(|plain| inferred("velocity", plain)));
        let unclear = |why: &str| {
            Error::at("reference.velocity", format!("it is needed, because {why}"))
                .help("add [reference] with the flow's typical `velocity`")
        };
        let is_unbounded = inlet.is_none() || lid.is_none();
        if is_unbounded && !lattice_units && !reference.get("velocity").is_given() {
            return Err(unclear("a prescribed speed grows with time without bound"));
        }
        let viscosity = match fluid.one_of(&["viscosity", "reynolds", "tau", "omega"])? {
            ("viscosity", node) => node.positive()?,
            ("reynolds", node) => {
                velocity.ok_or_else(|| unclear("fluid.reynolds is given and the case prescribes no speed"))? * length
                    / node.positive()?
            }
            (name, node) if !lattice_units => {
                return Err(node
                    .error(format!("{name} is for lattice units, but this case has a domain.size"))
                    .help("give fluid.viscosity or fluid.reynolds"));
            }
            ("omega", node) if node.positive()? >= 2.0 => {
                return Err(node
                    .error("omega must be below 2, where the viscosity is zero")
                    .help("use a value from about 1 to 1.96"));
            }
            ("omega", node) => (1.0 / node.positive()? - 0.5) / 3.0,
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

pub fn interpolation(model: Model, scales: Scales, dx: f64) -> Interpolation {
    let is_resolved = scales.velocity * dx / scales.viscosity <= PARABOLIC_CELL_REYNOLDS;
    if is_resolved && model.collision != Collision::Central { Interpolation::Parabolic } else { Interpolation::Linear }
}

pub fn model(solver: &Node, scales: Scales, units: Units, outlet_speed: f64, notes: &mut Vec<String>) -> Result<Model> {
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
    Ok(Model { collision, equilibrium, tau, smagorinsky, outlet_speed })
}

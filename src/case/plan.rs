//! A case with every value checked and every default chosen. It is cheap to make for any size of grid.

use serde::Serialize;
use toml::{Table, Value};

use super::checks::{self, Prescribed};
use super::domain::Domain;
use super::node::Node;
use super::outputs::{Every, Outputs};
use super::scales::{self, Drivers, Scales};
use super::start::Start;
use super::{Case, bodies, clearance, sides};
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::{Boundaries, Geometry, Part};
use crate::grid::{Grid, Side};
use crate::lattice::{Q, SOUND_SPEED};
use crate::model::Model;
use crate::problem::{Forcing, Initial, Probe, Problem, Stencil};
use crate::solver::{Backend, Layout, MAX_DEPTH, Precision, Settings};
use crate::units::Units;
use crate::warning::{Code, Warning};

const MAX_STEPS: u64 = 1 << 50;
const MAX_THREADS: u64 = 1024;

#[derive(Clone)]
pub struct Plan {
    pub case: Case,
    pub boundaries: Boundaries,
    pub units: Units,
    pub lattice_units: bool,
    pub scales: Scales,
    pub model: Model,
    pub acceleration: [Expr; 2],
    pub initial: Initial,
    pub steps: u64,
    pub steady: Option<f64>,
    /// In the case's units.
    pub average_from: Option<f64>,
    pub settings: Settings,
    pub outputs: Outputs,
    /// What was chosen for the user, and why.
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// What a run needs, in bytes.
#[derive(Clone, Copy, Serialize)]
pub struct Size {
    /// On the device that computes.
    pub solver: f64,
    /// In main memory, besides that.
    pub host: f64,
    pub disk: f64,
}

pub(super) fn settings(solver: &Node) -> Result<Settings> {
    let count = |name: &str, most: u64| solver.get(name).or_auto(|node| node.count(most));
    Ok(Settings {
        backend: solver.get("backend").or_auto(Node::word)?,
        device: solver.get("device").or_auto(Node::text)?,
        layout: solver.get("layout").optional(Node::word)?.unwrap_or(Layout::Soa),
        precision: solver.get("precision").optional(Node::word)?.unwrap_or(Precision::F32),
        kernel: solver.get("kernel").or_auto(Node::word)?,
        steps_per_pass: count("steps_per_pass", MAX_DEPTH as u64)?.map(|depth| depth as usize),
        workgroup_size: count("workgroup_size", 1 << 16)?.map(|size| size as u32),
        threads: count("threads", MAX_THREADS)?.map(|threads| threads as usize),
        max_binding_bytes: count("max_binding_bytes", 1 << 60)?,
    })
}

fn steps(run: &Node, dt: f64) -> Result<u64> {
    match run.one_of(&["time", "steps"])? {
        ("steps", node) => node.count(MAX_STEPS),
        (_, node) => match (node.positive()? / dt).round().max(1.0) {
            steps if steps <= MAX_STEPS as f64 => Ok(steps as u64),
            steps => Err(node
                .error(format!("this is {steps:e} steps; the limit is {MAX_STEPS}"))
                .help("check the units of the time")),
        },
    }
}

impl Plan {
    pub(super) fn new(case: &Case) -> Result<Plan> {
        let section = |name: &str| Node::section(&case.table, name);
        let (fluid, solver, run) = (section("fluid")?, section("solver")?, section("run")?);
        let Domain { cells, dx, origin, lattice_units } = Domain::read(&section("domain")?)?;
        let mut units =
            Units { dx, dt: 1.0, density: fluid.get("density").optional(Node::positive)?.unwrap_or(1.0), origin };
        let (grid, spans) = sides::read(&section("boundary")?, cells, units)?;
        let bodies = bodies::read(case, grid, units)?;
        let acceleration = fluid.get("acceleration").optional(Node::vector)?.unwrap_or([Expr::ZERO; 2]);
        let start = Start::read(case, &section("initial")?)?;
        let drivers = Drivers {
            grid,
            units,
            spans: &spans,
            parts: &bodies.parts,
            body_length: bodies.length,
            acceleration: &acceleration,
            start: &start,
        };

        let mut notes = Vec::new();
        let scales = drivers.scales(&case.table, lattice_units, &mut notes)?;
        units.dt = scales::time_step(&solver, scales, dx, lattice_units, &mut notes)?;
        let steps = steps(&run, units.dt)?;
        let prescribed = Prescribed::new(&drivers, units, steps, lattice_units);
        let peaks = prescribed.check()?;

        let sides = Side::ALL
            .map(|side| spans.iter().filter(|span| span.side == side).map(|span| span.to_lattice(units)).collect());
        let parts = bodies
            .parts
            .iter()
            .map(|part| Part { angular_velocity: part.angular_velocity * units.dt, ..part.clone() })
            .collect();
        let mut plan = Plan {
            case: case.clone(),
            boundaries: Boundaries { grid, sides, bodies: bodies.names.clone(), parts },
            model: scales::model(&solver, scales, units, &mut notes)?,
            acceleration: acceleration.each_ref().map(|part| units.expr_to_lattice(part, units.acceleration())),
            initial: start.to_lattice(units),
            steady: run.get("steady").optional(Node::positive)?,
            average_from: run.get("average_from").optional(Node::number)?,
            settings: settings(&solver)?,
            outputs: Outputs::read(&case.table, grid, units, scales)?,
            warnings: bodies.warnings.iter().cloned().chain(prescribed.trapped_inflow()).collect(),
            units,
            lattice_units,
            scales,
            steps,
            notes,
        };
        if plan.outputs.mean && plan.average_from.is_none() {
            return Err(Error::at("output.mean", "a mean needs a time to start from")
                .help("add run.average_from, after the start-up has died away"));
        }
        plan.warnings.extend(checks::warnings(&plan, peaks));
        plan.warnings.extend(clearance::warnings(&plan.boundaries, units));
        Ok(plan)
    }

    pub fn grid(&self) -> Grid {
        self.boundaries.grid
    }

    pub fn lattice_velocity(&self) -> f64 {
        self.scales.velocity / self.units.velocity()
    }

    pub fn mach(&self) -> f64 {
        self.lattice_velocity() / SOUND_SPEED
    }

    /// Resolves the geometry, and adds what that shows to the warnings.
    pub fn problem(&mut self) -> Result<Problem> {
        let problem = self.problem_with(Geometry::resolve(&self.boundaries));
        self.fluid_sites(problem.geometry.solid_sites(0..self.grid().ny)).map(|_| problem)
    }

    pub fn fluid_sites(&self, solid_sites: usize) -> Result<usize> {
        let error = || {
            Error::at("body", "the bodies cover the whole domain")
                .help("check their size, `invert`, and `solid` for a picture")
        };
        Some(self.grid().sites() - solid_sites).filter(|fluid| *fluid > 0).ok_or_else(|| self.case.locate(error()))
    }

    /// `geometry` need not have every row.
    pub fn problem_with(&mut self, geometry: Geometry) -> Problem {
        let (names, points): (Vec<String>, Vec<_>) = self.outputs.probes.iter().cloned().unzip();
        let stencils = Stencil::for_points(&self.boundaries, &points);
        let probes: Vec<Probe> =
            names.into_iter().zip(stencils).map(|(name, stencil)| Probe { name, stencil }).collect();
        let buried = probes.iter().find(|probe| probe.stencil.0.is_empty());
        self.warnings.extend(buried.map(|probe| {
            Warning::new(
                Code::Placement,
                format!("the probe `{}` is inside a body, and will read 0", probe.name),
                "move it",
            )
        }));
        if !self.warnings.iter().any(|warning| warning.finding.starts_with("a gap")) {
            self.warnings.extend(clearance::narrow_passages(&geometry, self.units));
        }
        let (boundaries, forcing) = (self.boundaries.clone(), Forcing::new(self.acceleration.clone()));
        Problem {
            boundaries,
            geometry,
            units: self.units,
            model: self.model,
            forcing,
            initial: self.initial.clone(),
            probes,
            halo: 0,
            stacked: Vec::new(),
        }
    }

    pub fn size(&self, backend: Backend) -> Size {
        let (grid, outputs) = (self.grid(), &self.outputs);
        let precision = if backend == Backend::Reference { Precision::F64 } else { self.settings.precision };
        let (sites, real) = (grid.nx as f64 * grid.ny as f64, precision.real_bytes() as f64);
        let flags = if grid.periodic == [true; 2] && self.boundaries.parts.is_empty() { 0.0 } else { 2.0 };
        let planes =
            Forcing::new(self.acceleration.clone()).plane_count(self.settings.steps_per_pass.unwrap_or(2)) as f64;
        let on_device = if backend == Backend::Gpu { 2.0 * flags } else { 0.0 };
        let entries = |every: Option<Every>| Every::entries(every, self.steps) as f64;
        let when = |wanted: bool, bytes: f64| if wanted { bytes } else { 0.0 };
        let pixels = |picture: &super::Picture| picture.style.pixels(grid) as f64;
        let columns = (5 + 5 * self.boundaries.bodies.len() + 3 * outputs.probes.len()) as f64;
        Size {
            solver: sites * ((2 * Q * precision.bytes()) as f64 + on_device + 2.0 * real * planes),
            host: sites * (flags + when(self.steady.is_some(), 16.0) + when(outputs.mean, 24.0))
                + 80.0 * outputs.pictures.iter().map(pixels).fold(0.0, f64::max),
            // A new checkpoint is written beside the old one. A frame compresses to about a byte a pixel.
            disk: when(outputs.fields, sites * (1.0 + 3.0 * real * entries(outputs.fields_every)))
                + when(outputs.checkpoint, 2.0 * sites * Q as f64 * real)
                + outputs.pictures.iter().map(|picture| pixels(picture) * entries(picture.every)).sum::<f64>()
                + 22.0 * columns * entries(Some(outputs.series_every)),
        }
    }

    /// The case with its choices written in and its paths absolute, so that it gives this run from anywhere.
    pub fn resolved(&self) -> Table {
        let mut table = self.case.table.clone();
        let mut put = |section: &str, key: &str, value: Value| {
            let section = table.entry(section).or_insert_with(|| Table::new().into());
            section.as_table_mut().map(|section| section.insert(key.to_owned(), value));
        };
        put("reference", "length", self.scales.length.into());
        put("reference", "velocity", self.scales.velocity.into());
        put("solver", "collision", self.model.collision.to_string().into());
        put("solver", "equilibrium", self.model.equilibrium.to_string().into());
        if !self.lattice_units {
            put("solver", "lattice_velocity", crate::text::rounded(self.lattice_velocity(), 15).into());
        }
        let make_absolute = |holder: &mut Value, key: &str| {
            if let Some(Value::String(written)) = holder.get_mut(key)
                && let Ok(path) = self.case.path(written.trim()).canonicalize()
            {
                *written = path.display().to_string();
            }
        };
        table.get_mut("initial").into_iter().for_each(|initial| make_absolute(initial, "from"));
        table
            .get_mut("body")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .for_each(|body| make_absolute(body, "file"));
        table
    }
}

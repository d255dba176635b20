//! A case with every value checked and every default chosen. It is cheap to make for any size of grid.

use toml::{Table, Value};

use super::checks::{self, Prescribed};
use super::disturbance::Disturbance;
use super::exits::{Exits, Hold};
use super::node::Node;
use super::outputs::Outputs;
use super::prescription::Prescription;
use super::scales::{self, Scales};
use super::schedule::Schedule;
use super::sides::Gauge;
use super::through::Through;
use super::time_step::{Sound, time_step};
use super::{Case, clearance, sealing};
use crate::analysis::passage::Passage;
use crate::error::{Error, Result};
use crate::geometry::{Boundaries, Geometry, Resolver};
use crate::grid::Grid;
use crate::lattice::SOUND_SPEED;
use crate::level::Level;
use crate::physics::Physics;
use crate::problem::{Initial, Probe, Problem, Stencil};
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
    /// In lattice units. Its force is without what the level bears.
    pub physics: Physics,
    /// The sides that are reported.
    pub gauges: Vec<Gauge>,
    /// The pressure that is kept off the lattice.
    pub level: Level,
    pub subtracts_level: bool,
    /// Of the outlets.
    pub hold: Hold,
    /// The way from the entries to the exits, if there is a flow along one.
    pub passage: Option<Passage>,
    /// The largest size of the force, in lattice units.
    pub push: f64,
    pub initial: Initial,
    pub schedule: Schedule,
    /// The probes that are deep inside a body. It is known once there is a problem.
    pub buried_probes: Vec<usize>,
    pub steps: u64,
    pub steady: Option<f64>,
    /// In the case's units.
    pub average_from: Option<f64>,
    pub settings: Settings,
    pub outputs: Outputs,
    /// What was chosen for the user, and why.
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
    /// The resolved geometry would show the same gaps again, so it is searched only if none is known.
    pub has_warned_of_gap: bool,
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

/// What lowers the Mach number.
fn slower(lattice_units: bool) -> &'static str {
    if lattice_units {
        "use lower speeds and a lower viscosity, with more steps"
    } else {
        "lower solver.lattice_velocity"
    }
}

impl Plan {
    pub(super) fn new(case: &Case) -> Result<Plan> {
        let section = |name: &str| Node::section(&case.table, name);
        let solver = section("solver")?;
        let run = section("run")?;
        let given = Prescription::read(case)?;
        let drivers = given.drivers();
        let lattice_units = given.lattice_units;
        let dx = given.units.dx;

        let mut notes = Vec::new();
        let mut scales = drivers.scales(&case.table, lattice_units, &mut notes)?;
        let through = Through::new(&drivers, &given.boundaries, scales.velocity);
        scales.peak_speed = through.peak_speed(scales.peak_speed, dx);
        let sound = Sound::new(&drivers, scales, &through);
        let dt = time_step(&solver, scales, &sound, dx, lattice_units, &mut notes)?;
        let units = Units { dt, ..given.units };
        let steps = steps(&run, dt)?;
        let peaks = Prescribed::new(&drivers, units, steps, lattice_units).check(&given.level)?;

        let exits = Exits { drivers: &drivers, through: &through, scales, units };
        let model = scales::model(&solver, scales, units, exits.outlet_speed(), &mut notes)?;
        notes.extend(exits.note());
        let disturbance = Disturbance { drivers: &drivers, boundaries: &given.boundaries, through: &through, scales };
        let initial = section("initial")?;
        let swirl = disturbance.read(&initial.get("disturbance"), scales.velocity / units.velocity(), &mut notes)?;
        let hold = exits.hold();
        let sides = exits.sides();
        let schedule = Schedule::new(&drivers, scales);

        let throat = clearance::narrowest_passage(through.passage, units);
        let gaps = clearance::narrow_gaps(&given.boundaries, units);
        let has_warned_of_gap = throat.is_some() || gaps.is_some();
        let mut warnings = given.shape_warnings.clone();
        warnings.extend(sealing::warnings(&drivers, &through, units.time(steps)));
        warnings.extend(sound.warnings(dt, units.time(steps), model, slower(lattice_units)));
        warnings.extend(throat);
        warnings.extend(checks::kept_level(given.kept_pressure / units.pressure()));

        let interpolation = scales::interpolation(model, scales, dx);
        let mut boundaries = Boundaries { sides, interpolation, ..given.boundaries };
        boundaries.parts.iter_mut().for_each(|part| part.angular_velocity *= dt);
        warnings.extend(case.corrections(&boundaries, &given.corrected_shapes));
        let mut plan = Plan {
            case: case.clone(),
            physics: Physics::of_fluid(
                model,
                given.acceleration.each_ref().map(|part| units.expr_to_lattice(part, units.acceleration())),
            ),
            initial: Initial { flow: given.start.to_lattice(units), swirl },
            steady: run.get("steady").optional(Node::positive)?,
            average_from: run.get("average_from").optional(Node::number)?,
            settings: settings(&solver)?,
            outputs: Outputs::read(&case.table, boundaries.grid, units, scales)?,
            push: peaks.push,
            buried_probes: Vec::new(),
            boundaries,
            gauges: given.gauges,
            level: given.level,
            subtracts_level: given.subtracts_level,
            hold,
            passage: through.passage,
            schedule,
            warnings,
            has_warned_of_gap,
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
        plan.warnings.extend(clearance::warnings(&plan.boundaries));
        plan.warnings.extend(gaps);
        Ok(plan)
    }

    pub fn grid(&self) -> Grid {
        self.boundaries.grid
    }

    pub fn lattice_velocity(&self) -> f64 {
        self.scales.velocity / self.units.velocity()
    }

    pub fn slower(&self) -> &'static str {
        slower(self.lattice_units)
    }

    /// That of the populations, on the back end that the case names.
    pub fn precision(&self) -> Precision {
        if self.settings.backend == Some(Backend::Reference) { Precision::F64 } else { self.settings.precision }
    }

    /// The level of pressure in the middle of the domain at time 0.
    pub fn start_level(&self) -> f64 {
        self.level.at(0.0).pressure(self.level.anchor)
    }

    /// Whether the flow's own pressures would lose most of their digits beside the level, in f32.
    pub fn has_high_level(&self) -> bool {
        let own = self.units.density * self.scales.velocity * self.scales.length / self.scales.time();
        self.start_level().abs() > 100.0 * own
    }

    pub fn mach(&self) -> f64 {
        self.lattice_velocity() / SOUND_SPEED
    }

    /// Resolves the geometry, and adds what that shows to the warnings.
    pub fn problem(&mut self) -> Result<Problem> {
        self.checked_problem(Geometry::resolve(&self.boundaries))
    }

    /// The same, for a look at it that asks for no force, and so need not find the bodies' centres.
    pub fn problem_to_look_at(&mut self) -> Result<Problem> {
        self.checked_problem(Resolver::new(&self.boundaries).rows_without_frames(|_| true))
    }

    fn checked_problem(&mut self, geometry: Geometry) -> Result<Problem> {
        let problem = self.problem_with(geometry);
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
        self.buried_probes = (0..probes.len()).filter(|probe| probes[*probe].stencil.0.is_empty()).collect();
        let buried = self.buried_probes.first().map(|probe| &probes[*probe]);
        self.warnings.extend(buried.map(|probe| {
            Warning::new(
                Code::Placement,
                format!("the probe `{}` is inside a body, and will read 0", probe.name),
                "move it",
            )
        }));
        if !self.has_warned_of_gap {
            let passages = clearance::narrow_passages(&geometry, self.units, self.passage);
            self.has_warned_of_gap = passages.is_some();
            self.warnings.extend(passages);
        }
        Problem {
            boundaries: self.boundaries.clone(),
            geometry,
            units: self.units,
            physics: self.physics.clone(),
            initial: self.initial.clone(),
            probes,
            halo: 0,
            stacked: Vec::new(),
        }
    }

    /// The case with its choices written in and its paths absolute, so that it gives this run from anywhere.
    pub fn resolved(&self) -> Table {
        let mut table = Table::clone(&self.case.table);
        let mut put = |section: &str, key: &str, value: Value| {
            let section = table.entry(section).or_insert_with(|| Table::new().into());
            section.as_table_mut().map(|section| section.insert(key.to_owned(), value));
        };
        put("reference", "length", self.scales.length.into());
        put("reference", "velocity", self.scales.velocity.into());
        put("solver", "collision", self.physics.flow().collision.to_string().into());
        put("solver", "equilibrium", self.physics.flow().equilibrium.to_string().into());
        put("solver", "subtract_level", self.subtracts_level.into());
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

//! From a course's readings to the numbers that users see, in their own units.

use super::course::Run;
use crate::analysis::statistics::{History, Verdict};
use crate::case::Plan;
use crate::level::Plane;
use crate::physics::Collision;
use crate::results::{BodySummary, Divergence, Lattice, ProbeSummary, Reference, SideSummary, Status, Summary};
use crate::solver::Reading;
use crate::text::{rounded, short};

/// In cells a step: a Mach number of about 0.43.
const FAST: f64 = 0.25;

impl Plan {
    pub fn lattice(&self) -> Lattice {
        Lattice {
            nx: self.grid().nx,
            ny: self.grid().ny,
            dx: self.units.dx,
            dt: self.units.dt,
            tau: rounded(self.physics.flow().tau, 14),
        }
    }

    pub fn reference(&self) -> Reference {
        let scales = self.scales;
        Reference {
            length: scales.length,
            velocity: scales.velocity,
            reynolds: rounded(scales.reynolds(), 12),
            mach: self.mach(),
        }
    }

    /// The force that has a coefficient of 1.
    pub fn unit_force(&self) -> f64 {
        0.5 * self.units.density * self.scales.velocity.powi(2) * self.scales.length
    }
}

impl Run {
    /// The level of pressure at the latest healthy reading.
    fn level(&self) -> Plane {
        self.plan.level.at(self.plan.units.time(self.last.step))
    }

    /// fx, fy and torque, of the level of pressure alone.
    fn load_at_rest(&self, body: usize) -> [f64; 3] {
        let (units, level) = (self.plan.units, self.level());
        let Some(exposure) = self.exposures.get(body) else { return [0.0; 3] };
        let [fx, fy, torque] =
            exposure.load(level.pressure(units.origin), level.gradient.map(|slope| slope * units.dx));
        [fx * units.dx, fy * units.dx, torque * units.dx * units.dx]
    }

    /// fx, fy, torque, cd and cl.
    fn load(&self, body: usize) -> [f64; 5] {
        let (units, at_rest) = (self.plan.units, self.load_at_rest(body));
        let [fx, fy] = [0, 1].map(|axis| self.last.loads[body].force[axis] * units.force() + at_rest[axis]);
        let torque = self.last.loads[body].torque * units.energy() + at_rest[2];
        [fx, fy, torque, fx / self.plan.unit_force(), fy / self.plan.unit_force()]
    }

    /// The first `rows` rows of a body's coefficients.
    pub(super) fn history(&self, body: usize, rows: usize) -> History<'_> {
        let [fx, fy, _] = self.load_at_rest(body);
        History { at_rest: [fx, fy].map(|force| force / self.plan.unit_force()), ..self.series.history(body, rows) }
    }

    /// ux, uy and pressure.
    fn probe(&self, probe: usize) -> [f64; 3] {
        let (units, crate::physics::Moments { excess_density: excess, velocity: [ux, uy] }) =
            (self.plan.units, self.last.probes.get(probe).copied().unwrap_or_default());
        let at = units.to_case(self.plan.outputs.probes[probe].1);
        let level = if self.plan.buried_probes.contains(&probe) { 0.0 } else { self.level().pressure(at) };
        [ux * units.velocity(), uy * units.velocity(), excess * units.pressure() + level]
    }

    fn side(&self, gauge: usize) -> SideSummary {
        let (units, sums) = (self.plan.units, self.last.sides[gauge]);
        let level = self.level().pressure(self.plan.gauges[gauge].middle);
        SideSummary {
            flow_rate: sums.inflow * units.velocity() * units.dx,
            pressure: (sums.sites > 0.0).then(|| sums.excess_density / sums.sites * units.pressure() + level),
        }
    }

    /// The latest healthy reading as a row of the series.
    pub(super) fn row(&self) -> Vec<f64> {
        let (units, sums, step) = (self.plan.units, self.last.sums, self.last.step);
        let mass = (self.fluid_sites as f64 + sums.excess_mass) * units.mass();
        let mut row = vec![
            step as f64,
            units.time(step),
            mass,
            sums.energy * units.energy(),
            sums.peak_speed_squared.sqrt() * units.velocity(),
        ];
        row.extend((0..self.last.loads.len()).flat_map(|body| self.load(body)));
        row.extend((0..self.plan.outputs.probes.len()).flat_map(|probe| self.probe(probe)));
        let sides = (0..self.plan.gauges.len()).map(|gauge| self.side(gauge));
        row.extend(sides.flat_map(|side| [side.flow_rate, side.pressure.unwrap_or(f64::NAN)]));
        row
    }

    pub fn mean_velocity(&self) -> [f64; 2] {
        self.last.sums.velocity.map(|sum| sum / self.plan.grid().sites() as f64 * self.plan.units.velocity())
    }

    pub(super) fn describe_divergence(&self, bad: &Reading) -> Divergence {
        let (plan, sums) = (&self.plan, bad.sums);
        // Once it has spread, the fastest place of the last good reading says more than its middle.
        let is_local = sums.bad_sites < 0.5 * self.fluid_sites as f64;
        let at = if is_local {
            sums.bad_position_sum.map(|sum| sum / sums.bad_sites)
        } else {
            crate::grid::centre(self.last.sums.peak_site)
        };
        let (at, peak) = (plan.units.to_case(at), self.last.sums.peak_speed_squared.sqrt());
        let remedy = match plan.physics.flow().collision {
            _ if peak > FAST && plan.physics.flow().tau > 0.55 => {
                format!("{}: the peak speed had reached {} cells a step", plan.slower(), short(peak))
            }
            Collision::Central => format!("use more cells, {}, or set solver.smagorinsky = 0.15", plan.slower()),
            _ => format!("set solver.collision = \"central\", use more cells, or {}", plan.slower()),
        };
        let steps = [self.last.step, bad.step];
        let ([x, y], [before, after]) = (at.map(short), steps.map(|step| short(plan.units.time(step))));
        let message = format!(
            "the flow diverged between step {} and step {} (t = {before} to {after}), near x = {x}, y = {y}{}{remedy}",
            steps[0],
            steps[1],
            Divergence::TO_CURE
        );
        Divergence { steps, at, message }
    }

    /// What the summary of a body would have been after this many rows of the series, but for its final values.
    pub fn statistics(&self, body: usize, rows: usize) -> BodySummary {
        self.body_summary(body, Status::Finished, rows)
    }

    fn body_summary(&self, body: usize, status: Status, rows: usize) -> BodySummary {
        let (plan, [fx, fy, torque, cd, cl]) = (&self.plan, self.load(body));
        let plain =
            |signal: &str| BodySummary { fx, fy, torque, cd, cl, signal: signal.to_owned(), ..BodySummary::default() };
        let verdict = match status {
            Status::Steady => Verdict::Steady,
            Status::Diverged => Verdict::NotSettled,
            _ => self.history(body, rows).judge(plan.average_from),
        };
        // Rows that are far apart would show a slow false frequency.
        let is_resolved = plan.outputs.series_every.interval()
            <= (plan.scales.length / plan.scales.velocity / plan.units.dt).max(24.0);
        match verdict {
            Verdict::Steady => plain("steady"),
            Verdict::Unsteady(found) if is_resolved => BodySummary {
                cd_mean: Some(found.cd_mean),
                cd_max: Some(found.cd_max),
                cd_rms: Some(found.cd_rms),
                cl_mean: Some(found.cl_mean),
                cl_max: Some(found.cl_max),
                cl_rms: Some(found.cl_rms),
                strouhal: Some(found.frequency * plan.scales.length / plan.scales.velocity),
                window: Some(found.window),
                ..plain(if found.is_periodic { "periodic" } else { "irregular" })
            },
            _ => plain("not_settled"),
        }
    }

    pub fn summary(&self, status: Status) -> Summary {
        let (plan, execution) = (&self.plan, self.solver.execution());
        let steps = self.divergence.as_ref().map_or(self.step, |divergence| divergence.steps[1]);
        let probe = |(index, (name, _)): (usize, &(String, _))| {
            let [ux, uy, pressure] = self.probe(index);
            (name.clone(), ProbeSummary { ux, uy, pressure })
        };
        let mut summary = Summary {
            name: plan.case.name().to_owned(),
            status,
            steps,
            time: plan.units.time(steps),
            backend: execution.backend.to_string(),
            device: execution.device,
            ranks: execution.ranks,
            layout: execution.layout.to_string(),
            precision: execution.precision.to_string(),
            steps_per_pass: execution.steps_per_pass,
            mlups: plan.grid().sites() as f64 * self.step as f64 / self.stepping_seconds.max(1e-9) / 1e6,
            warnings: Vec::new(),
            warning_codes: Vec::new(),
            warning_details: Vec::new(),
            lattice: plan.lattice(),
            mean_velocity: self.mean_velocity(),
            probes: plan.outputs.probes.iter().enumerate().map(probe).collect(),
            bodies: plan
                .boundaries
                .bodies
                .iter()
                .enumerate()
                .map(|(body, name)| (name.clone(), self.body_summary(body, status, self.scheduled_rows)))
                .collect(),
            sides: plan
                .gauges
                .iter()
                .enumerate()
                .map(|(index, gauge)| (gauge.name.clone(), self.side(index)))
                .collect(),
            lines: self.lines.clone(),
            reference: plan.reference(),
            collision: plan.physics.flow().collision.to_string(),
            equilibrium: plan.physics.flow().equilibrium.to_string(),
            kernel: execution.kernel,
            workgroup_size: execution.workgroup_size,
            threads: execution.threads,
            slabs: execution.slabs,
            memory_bytes: execution.memory_bytes,
            setup_seconds: self.setup_seconds,
            tuning_seconds: execution.tuning_seconds,
            stepping_seconds: self.stepping_seconds,
            residuals: self.steady.as_ref().map(|steady| steady.residuals()).unwrap_or_default(),
            divergence: self.divergence.clone(),
        };
        for warning in plan.warnings.iter().cloned().chain(self.late_warnings(&summary)) {
            summary.warn(warning);
        }
        summary
    }
}

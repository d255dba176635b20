//! One flow of a batch.
//!
//! Its solver counts steps by the batch's `clock`, which only goes forward. The flow has a step of its own.

use std::sync::Arc;

use super::dye::Brushstroke;
use super::eager::EagerSolver;
use super::helm::Helm;
use super::imprint::Imprint;
use super::setup::Setup;
use super::state::State;
use super::transplant::Transplant;
use crate::case::{Targets, VISCOSITY};
use crate::error::Result;
use crate::expr::{Course, Moment};
use crate::fields::Fields;
use crate::grid::centre;
use crate::level::PressurePlane;
use crate::physics::Controls;
use crate::results::Divergence;
use crate::run::{Measurement, describe_divergence, public_fields, raise_blocks, too_fast, whole_fields};
use crate::solver::{
    Execution, Reading, Solver, StopSignal, Wait, block_solver, transfer_bands, write_flow, write_initial_state,
};
use crate::warning::Warning;

pub struct Member {
    pub setup: Arc<Setup>,
    pub helm: Helm,
    pub step: u64,
    pub divergence: Option<Divergence>,
    /// From the first reading that was too fast for the lattice.
    pub speed_warning: Option<Warning>,
    pub execution: Execution,
    /// One of the series for each healthy reading, while somebody wants them.
    pub rows: Option<Vec<Vec<f64>>>,
    solver: EagerSolver,
    clock: u64,
    /// What the solver has been given.
    controls: Controls,
    /// The latest healthy reading, with the flow's own step.
    last: Reading,
    /// Whether a reading of the present state has been asked for.
    is_read: bool,
}

impl Member {
    /// `solver` is at the start.
    pub fn new(setup: Arc<Setup>, solver: Box<dyn Solver>) -> Member {
        Member {
            helm: Helm::new(&setup),
            step: 0,
            divergence: None,
            speed_warning: None,
            execution: solver.execution(),
            rows: None,
            solver: EagerSolver::new(solver),
            clock: 0,
            controls: Controls::none(setup.plan.physics.flow()),
            last: Reading::new(0, &setup.plan.boundaries),
            is_read: false,
            setup,
        }
    }

    pub fn time(&self) -> f64 {
        self.setup.plan.units.time(self.step)
    }

    /// The name and the present value of each parameter, and of the viscosity.
    pub fn values(&self) -> impl Iterator<Item = (&str, f64)> {
        let now = self.step as f64 * self.setup.plan.units.dt;
        self.courses().map(move |(name, course)| (name, course.present(now)))
    }

    pub fn courses(&self) -> impl Iterator<Item = (&str, &Course)> {
        self.setup.steering.names().zip(&self.helm.courses).chain([(VISCOSITY, &self.helm.viscosity)])
    }

    /// Checks the `values` that are to be reached after the time `ramp`.
    pub fn targets(&self, values: &[(&str, f64)], ramp: f64) -> Result<Targets> {
        let Setup { plan, steering, .. } = &*self.setup;
        let targets = steering.targets(values, &self.helm.courses, self.step)?;
        if plan.motion.is_some() {
            let mut helm = self.helm.clone();
            helm.turn(&targets, ramp, self.step, plan.units.dt);
            steering.require_smooth_paths(plan, &helm.courses, self.step, ramp)?;
        }
        Ok(targets)
    }

    /// Sets the helm, with `ramp` in the case's time. What is set at once at step 0 holds from the very start.
    pub fn turn(&mut self, targets: &Targets, ramp: f64) -> Result<()> {
        self.helm.turn(targets, ramp, self.step, self.setup.plan.units.dt);
        if self.step > 0 || ramp > 0.0 {
            return Ok(());
        }
        let problem = &self.setup.problem;
        let is_forced = problem.physics.parameters.force.components.iter().any(|part| part.has_parameters());
        if is_forced || problem.initial.has_parameters() || targets.viscosity.is_some() {
            return self.start();
        }
        self.take_readings(Wait::ForAll)?;
        self.is_read = false;
        self.prepare().map(drop)
    }

    fn steer(&mut self) -> Result<()> {
        let controls = self.helm.controls(self.step, self.clock, &self.setup)?;
        if controls != self.controls {
            self.solver.present()?.steer(&controls)?;
            self.controls = controls;
        }
        Ok(())
    }

    /// Readies the solver for the next steps, and gives how many it may take before it must be readied again.
    pub fn prepare(&mut self) -> Result<u64> {
        let end = self.helm.hold_from(self.step, &self.setup);
        self.steer()?;
        Ok(end.map_or(u64::MAX, |end| end - self.step))
    }

    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.solver.advance(steps)?;
        self.step += steps;
        self.clock += steps;
        self.is_read = false;
        Ok(())
    }

    /// The steps that its solver has taken on a guess, which cost nothing if they are asked for all at once.
    pub fn steps_ahead(&self) -> u64 {
        self.solver.steps_ahead()
    }

    /// Lets the solver take `steps` on the guess that they will be asked for next.
    pub fn run_ahead(&mut self, steps: u64) -> Result<()> {
        if self.holds_its_course()? { self.solver.run_ahead(steps) } else { Ok(()) }
    }

    /// Whether the next steps are to be taken just as the last were.
    fn holds_its_course(&self) -> Result<bool> {
        let mut helm = self.helm.clone();
        let is_climbing = helm.hold_from(self.step, &self.setup).is_some();
        Ok(!is_climbing && helm.controls(self.step, self.clock, &self.setup)? == self.controls)
    }

    pub fn request_reading(&mut self) -> Result<()> {
        if !self.is_read {
            self.solver.request_reading()?;
            self.is_read = true;
        }
        Ok(())
    }

    pub fn take_readings(&mut self, wait: Wait) -> Result<()> {
        for mut reading in self.solver.readings(wait)? {
            reading.step = reading.step.saturating_add_signed(self.controls.lead);
            if self.divergence.is_some() {
                break;
            }
            if !reading.is_healthy() {
                self.divergence = Some(describe_divergence(self.measurement(), &reading));
                break;
            }
            if self.speed_warning.is_none() {
                self.speed_warning = too_fast(&self.setup.plan, reading.sums.peak_speed_squared.sqrt());
            }
            self.last = reading;
            if let Some(mut rows) = self.rows.take() {
                rows.push(self.measurement().row());
                self.rows = Some(rows);
            }
        }
        Ok(())
    }

    /// Of the latest healthy reading.
    pub fn measurement(&self) -> Measurement<'_> {
        Measurement {
            plan: &self.setup.plan,
            reading: &self.last,
            loads_per_pressure: &self.setup.loads_per_pressure,
            fluid_area: self.setup.fluid_area,
            level: self.level_at(self.last.step),
        }
    }

    fn level_at(&self, step: u64) -> PressurePlane {
        let plan = &self.setup.plan;
        plan.level.at(Moment { t: plan.units.time(step), courses: &self.helm.courses })
    }

    pub fn present_level(&self) -> PressurePlane {
        self.level_at(self.step)
    }

    /// At the flow's own step, however far it had run ahead.
    pub fn present_solver(&mut self) -> Result<&mut dyn Solver> {
        self.solver.present()
    }

    pub fn fields(&mut self) -> Result<Fields> {
        let plan = &self.setup.plan;
        let level = (!plan.level.is_none()).then(|| self.present_level());
        let solver = self.solver.present()?;
        let mut sets = whole_fields(plan, |block, rows| solver.block_fields(block, rows))?;
        if let Some(level) = level {
            raise_blocks(&mut sets, &plan.nest, plan.units, level, centre);
        }
        Ok(public_fields(plan, sets))
    }

    pub fn save(&mut self) -> Result<State> {
        let plan = &self.setup.plan;
        let solver = self.solver.present()?;
        let mut populations = Vec::with_capacity(plan.nest.held_sites() as usize * plan.physics.width());
        for (index, block) in plan.nest.blocks.iter().enumerate() {
            let grid = block.grid();
            for rows in transfer_bands(grid.nx, 0..grid.ny) {
                populations.extend(block_solver(solver, index).read_rows(rows)?);
            }
        }
        let identity = Arc::clone(&self.setup.identity);
        let bodies = solver.body_records()?;
        Ok(State { identity, bodies, step: self.step, helm: self.helm.clone(), populations: Arc::new(populations) })
    }

    /// `state` must fit.
    pub fn restore(&mut self, state: &State) -> Result<()> {
        self.take_readings(Wait::ForAll)?;
        self.step = state.step;
        self.helm = state.helm.clone();
        self.steer()?;
        let plan = &self.setup.plan;
        let solver = self.solver.present()?;
        let mut rest = &state.populations[..];
        for (index, block) in plan.nest.blocks.iter().enumerate() {
            let grid = block.grid();
            for rows in transfer_bands(grid.nx, 0..grid.ny) {
                let (band, later) = rest.split_at(rows.len() * grid.nx * plan.physics.width());
                block_solver(solver, index).write_rows(rows.start, band)?;
                rest = later;
            }
        }
        solver.set_body_records(&state.bodies)?;
        self.begin_afresh()
    }

    /// It must just have been read.
    pub fn imprint(&mut self) -> Result<Imprint> {
        let plan = &self.setup.plan;
        let solver = self.solver.present()?;
        let sets = whole_fields(plan, |block, rows| solver.block_fields(block, rows))?;
        Ok(Imprint::new(plan, self.time(), sets, self.present_level(), &self.last.motions))
    }

    /// For a flow that has just been built.
    pub fn go_on_from(&mut self, imprint: &Arc<Imprint>) -> Result<()> {
        self.step = (imprint.time / self.setup.plan.units.dt).round() as u64;
        self.prepare()?;
        let Setup { plan, problem, .. } = &*self.setup;
        let solver = self.solver.present()?;
        write_flow(solver, problem, &|block| imprint.as_start_of(plan, block), &self.controls, &StopSignal::default())?;
        solver.set_body_records(&imprint.body_records(plan, self.step))?;
        self.begin_afresh()
    }

    /// The same from an `old` flow, which must just have been read.
    pub fn take_over(&mut self, old: &mut Member) -> Result<()> {
        let peak_speed = old.last.sums.peak_speed_squared.sqrt();
        let now = Moment { t: old.step as f64, courses: &old.helm.courses };
        let Some(transplant) = Transplant::between(&old.setup.plan, &self.setup.plan, now, peak_speed) else {
            return self.go_on_from(&Arc::new(old.imprint()?));
        };
        self.step = (old.time() / self.setup.plan.units.dt).round() as u64;
        self.prepare()?;
        let from = old.solver.present()?;
        let to = self.solver.present()?;
        for block in 0..self.setup.plan.nest.blocks.len() {
            let [before, after] = [&old.setup, &self.setup].map(|setup| setup.problem.block(block));
            transplant.carry(block_solver(from, block), before, block_solver(to, block), after)?;
        }
        to.set_body_records(&from.body_records()?)?;
        self.begin_afresh()
    }

    pub fn paint(&mut self, stroke: &Brushstroke) -> Result<()> {
        self.take_readings(Wait::ForAll)?;
        let solver = self.solver.present()?;
        for block in 0..self.setup.plan.nest.blocks.len() {
            stroke.paint(block_solver(solver, block), self.setup.problem.block(block))?;
        }
        self.is_read = false;
        solver.start_at(self.clock)
    }

    /// Goes back to step 0, and to the case's own values.
    pub fn reset(&mut self) -> Result<()> {
        self.helm = Helm::new(&self.setup);
        self.start()
    }

    /// Goes to step 0, with the values that the helm has then.
    fn start(&mut self) -> Result<()> {
        self.take_readings(Wait::ForAll)?;
        self.step = 0;
        self.prepare()?;
        write_initial_state(self.solver.present()?, &self.setup.problem, &self.controls, &StopSignal::default())?;
        self.begin_afresh()
    }

    /// Forgets all that was seen of the state which has just been written over.
    fn begin_afresh(&mut self) -> Result<()> {
        self.divergence = None;
        self.speed_warning = None;
        self.last = Reading::new(self.step, &self.setup.plan.boundaries);
        self.is_read = false;
        self.solver.present()?.start_at(self.clock)
    }
}

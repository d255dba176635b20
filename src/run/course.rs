//! A flow on its way: when to look at it, what was seen, and when it is over. It writes no files.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use super::engine::Engine;
use super::levelled::Levelled;
use super::mean::Mean;
use super::steady::{Doubt, Steady};
use crate::analysis::points::flow_rates;
use crate::case::{Every, LONGEST_UNWATCHED, Plan};
use crate::error::Result;
use crate::fields::{FieldSet, Fields};
use crate::geometry::Exposure;
use crate::results::{Divergence, LineSummary, Series, Status};
use crate::solver::Wait;
use crate::solver::{Reading, Solver, initialise, transfer_bands};

/// Where a new run's state comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum StartState {
    /// The case's own, at step 0.
    Initial,
    /// The caller writes it from a checkpoint.
    Restored,
}

pub struct Run {
    pub plan: Plan,
    pub solver: Box<dyn Solver>,
    pub fluid_sites: usize,
    pub step: u64,
    pub series: Series,
    /// The rows of the series that are on its schedule, which are all but perhaps the last.
    pub scheduled_rows: usize,
    /// The latest healthy reading.
    pub last: Reading,
    pub divergence: Option<Divergence>,
    pub steady: Option<Steady>,
    pub is_steady: bool,
    pub mean: Option<Mean>,
    /// Of each body, to the level of pressure. Empty if there is none.
    pub exposures: Vec<Exposure>,
    /// Known once the course is concluded.
    pub lines: BTreeMap<String, LineSummary>,
    pub setup_seconds: f64,
    pub stepping_seconds: f64,
    /// The step of the latest request for a reading.
    requested: Option<u64>,
    /// Readings up to this step have their rows already.
    recorded_through: Option<u64>,
}

impl Run {
    /// Builds the solver. With `at_start` it gets the initial state; otherwise the caller restores one.
    pub fn new(mut plan: Plan, state: StartState) -> Result<Run> {
        let start = Instant::now();
        let engine = Engine::for_plan(&mut plan, 1)?;
        let problem = Arc::new(plan.problem()?);
        // A run that may stop early cannot count on its whole length to pay for tuning.
        let steps = if plan.steady.is_some() {
            plan.steps.min(20 * (plan.scales.time() / plan.units.dt) as u64)
        } else {
            plan.steps
        };
        let mut solver =
            engine.solver(Arc::clone(&problem), &plan.settings, steps).map_err(|error| plan.case.locate(error))?;
        if state == StartState::Initial {
            initialise(solver.as_mut(), &problem)?;
        }
        let fluid_sites = plan.grid().sites() - problem.geometry.solid_sites(0..plan.grid().ny);
        Ok(Run { setup_seconds: start.elapsed().as_secs_f64(), ..Run::with_solver(plan, solver, fluid_sites) })
    }

    pub fn with_solver(plan: Plan, solver: Box<dyn Solver>, fluid_sites: usize) -> Run {
        Run {
            series: Series::new(&plan.boundaries.bodies, plan.outputs.probes.iter().map(|(name, _)| name))
                .with_sides(plan.gauges.iter().map(|gauge| &gauge.name)),
            last: Reading::new(0, &plan.boundaries),
            exposures: if plan.level.is_none() { Vec::new() } else { plan.boundaries.exposures() },
            lines: BTreeMap::new(),
            solver: Levelled::around(solver, &plan),
            steady: plan.steady.map(|_| Steady::new(&plan)),
            mean: plan.outputs.mean.then(|| Mean::new(plan.grid())),
            plan,
            fluid_sites,
            step: 0,
            scheduled_rows: 0,
            divergence: None,
            is_steady: false,
            setup_seconds: 0.0,
            stepping_seconds: 0.0,
            requested: None,
            recorded_through: None,
        }
    }

    /// Goes on from a restored state, whose own step has been seen to.
    pub fn continue_from(&mut self, step: u64, series: Series) {
        (self.step, self.recorded_through) = (step, Some(step));
        (self.scheduled_rows, self.series) = (series.rows(), series);
    }

    pub fn time(&self) -> f64 {
        self.plan.units.time(self.step)
    }

    /// When the flow's health is looked at, where rows of the series are too rare for that.
    fn watch(&self) -> Option<Every> {
        (self.plan.outputs.series_every.interval() > LONGEST_UNWATCHED).then(|| Every::steps(LONGEST_UNWATCHED))
    }

    /// The next step at which `arrive` has something to do.
    pub fn next_stop(&self) -> u64 {
        let schedules =
            [Some(self.plan.outputs.series_every), self.watch(), self.steady.as_ref().map(|steady| steady.every)];
        schedules.into_iter().flatten().map(|every| every.next_after(self.step)).fold(self.plan.steps, u64::min)
    }

    pub fn advance_to(&mut self, step: u64) -> Result<()> {
        self.solver.advance(step - self.step)?;
        self.step = step;
        Ok(())
    }

    /// Does what the present step is due for.
    pub fn arrive(&mut self) -> Result<()> {
        let (step, time) = (self.step, self.time());
        let has_row = self.plan.outputs.series_every.includes(step);
        if has_row || self.watch().is_some_and(|watch| watch.includes(step)) {
            self.request_reading()?;
        }
        self.take_readings(Wait::No)?;
        if let Some(mean) =
            self.mean.as_mut().filter(|_| has_row && self.plan.average_from.is_some_and(|from| time >= from))
        {
            mean.add(self.solver.as_mut())?;
        }
        let is_due = |steady: &Steady| steady.every.includes(step);
        if self.steady.as_ref().is_some_and(is_due) { self.check_steady(true) } else { Ok(()) }
    }

    fn check_steady(&mut self, on_schedule: bool) -> Result<()> {
        let (healthy, time) = (self.is_healthy()?, self.time());
        let (Some(steady), Some(tolerance), true) = (&mut self.steady, self.plan.steady, healthy) else {
            return Ok(());
        };
        let since = self.plan.units.time(steady.record.step.unwrap_or(0));
        let Some(test) = steady.test(self.solver.as_mut(), self.step, time, on_schedule)? else { return Ok(()) };
        // A flow whose period is the time between checks looks the same at each of them.
        let energies = &self.series.energy()[self.series.time().partition_point(|t| *t < since)..];
        let [low, high] = [f64::min, f64::max].map(|pick| energies.iter().copied().reduce(pick).unwrap_or(0.0));
        let doubt = if test.change >= tolerance {
            Some(Doubt::Change(test.change))
        } else if steady.is_change_to_come(&self.plan, since, tolerance) {
            Some(Doubt::ChangeToCome)
        } else if test.is_losing_symmetry || self.is_any_lift_growing() {
            Some(Doubt::Growth)
        } else {
            (high - low > (10.0 * tolerance + 1e-5) * high).then_some(Doubt::Energy((high - low) / high))
        };
        self.is_steady = doubt.is_none();
        if let Some(steady) = &mut self.steady {
            steady.doubt = doubt;
        }
        Ok(())
    }

    fn is_any_lift_growing(&self) -> bool {
        (0..self.plan.boundaries.bodies.len()).any(|body| self.history(body, self.scheduled_rows).is_growing())
    }

    fn request_reading(&mut self) -> Result<()> {
        if self.requested.replace(self.step) == Some(self.step) { Ok(()) } else { self.solver.request_reading() }
    }

    /// Waits for a reading of the present step.
    pub fn is_healthy(&mut self) -> Result<bool> {
        self.request_reading()?;
        self.take_readings(Wait::ForAll)?;
        Ok(self.divergence.is_none())
    }

    fn take_readings(&mut self, wait: Wait) -> Result<()> {
        for reading in self.solver.readings(wait)? {
            if self.divergence.is_some() {
                break;
            }
            if reading.sums.bad_sites > 0.0 {
                self.divergence = Some(self.describe_divergence(&reading));
                break;
            }
            self.last = reading;
            if self.plan.outputs.series_every.includes(self.last.step) && self.recorded_through < Some(self.last.step) {
                self.series.push(&self.row());
                self.scheduled_rows += 1;
            }
        }
        Ok(())
    }

    /// `None` while there is more to do.
    pub fn ending(&self) -> Option<Status> {
        match self.plan.steady {
            _ if self.divergence.is_some() => Some(Status::Diverged),
            Some(_) if self.is_steady => Some(Status::Steady),
            _ if self.step < self.plan.steps => None,
            Some(_) => Some(Status::NotSteady),
            None => Some(Status::Finished),
        }
    }

    /// Takes the last look at the flow. If it has not reached an ending, it was interrupted.
    pub fn conclude(&mut self) -> Result<Status> {
        // A spreadsheet may have rounded the times of a series that was read back.
        let is_healthy = self.is_healthy()?;
        let has_row =
            self.series.time().last().is_some_and(|last| (last - self.time()).abs() < self.plan.units.dt / 2.0);
        if is_healthy && !has_row {
            self.series.push(&self.row());
        }
        if self.ending() == Some(Status::NotSteady) {
            self.check_steady(false)?;
        }
        Ok(self.ending().unwrap_or(Status::Interrupted))
    }

    /// Measures the flow through the lines, for the summary.
    pub fn measure_lines(&mut self) -> Result<()> {
        let (plan, lines) = (&self.plan, &self.plan.outputs.lines);
        if self.divergence.is_none() {
            let ends: Vec<_> = lines.iter().map(|line| line.ends).collect();
            let rates = flow_rates(self.solver.as_mut(), &plan.boundaries, &ends)?;
            let summaries = rates.into_iter().map(|rate| LineSummary { flow_rate: rate * plan.units.dx });
            self.lines = lines.iter().map(|line| line.name.clone()).zip(summaries).collect();
        }
        Ok(())
    }

    pub fn fields(&mut self) -> Result<Fields> {
        let grid = self.plan.grid();
        let mut fields = FieldSet::zeros(&self.plan.physics.quantities.fields, grid.ny, grid.nx);
        for rows in transfer_bands(grid.nx, 0..grid.ny) {
            fields.assign_rows(rows.start, &self.solver.fields(rows)?);
        }
        Ok(Fields::from_set(fields))
    }
}

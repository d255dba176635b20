//! The first rank's solver, which speaks for all the slabs.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::time::Instant;

use super::agreement::facts_of_run;
use super::rank::Rank;
use super::team::{Team, decoded, encoded};
use super::{Order, rows_of};
use crate::case::Plan;
use crate::error::{Error, Result};
use crate::fields::{BlockSums, FieldSet};
use crate::geometry::shape::plus;
use crate::grid::Grid;
use crate::machine::STOP_SIGNAL;
use crate::physics::Physics;
use crate::physics::quantities::FieldQuantity;
use crate::run::StartState;
use crate::run::{Engine, Run};
use crate::solver::Wait;
use crate::solver::{Execution, Kernel, Layout, Precision, Preview, Reading, Solver};
use crate::study::sweep::Crew;

struct Leader {
    team: Team,
    own: Rank,
    grid: Grid,
    physics: Physics,
    readings: Vec<Reading>,
}

/// The steps between exchanges, which is also the rows in a halo.
fn depth(plan: &Plan, engine: Engine, ranks: usize) -> Result<usize> {
    let (settings, rows) = (&plan.settings, plan.grid().ny / ranks);
    let usual = match engine {
        Engine::Gpu(_) if settings.layout == Layout::Aos || settings.kernel == Some(Kernel::Site) => 1,
        Engine::Gpu(adapter) if adapter.capabilities.is_software() || settings.precision == Precision::F64 => 4,
        Engine::Gpu(_) => 8,
        _ => 12,
    };
    let depth = settings.steps_per_pass.unwrap_or((rows / 8).clamp(1, usual));
    if depth <= rows {
        return Ok(depth);
    }
    let ny = plan.grid().ny;
    Err(Error::input(format!(
        "{ny} rows are too few for {ranks} ranks, each of which needs {depth} at {depth} steps a pass"
    ))
    .help(format!("use at most {} ranks, or lower solver.steps_per_pass", (ny / depth).max(1))))
}

impl Team {
    /// Has every rank build its slab of `plan`, and gives the course that leads them.
    pub fn lead(&self, mut plan: Plan, state: StartState) -> Result<Run> {
        let at_start = state == StartState::Initial;
        let start = Instant::now();
        let engine = Engine::for_plan(&mut plan, self.size())?;
        let (depth, backend) = (depth(&plan, engine, self.size())?, engine.backend());
        let order = Order::Build { at_start, depth, backend, earlier: plan.case.earlier.clone() };
        (1..self.size()).for_each(|rank| self.send(rank, &encoded(&order)));
        self.agree(facts_of_run(&plan, at_start))?;
        let own = Rank::new(self, &mut plan, at_start, depth, backend);
        let answers: Vec<Vec<u8>> = (1..self.size()).map(|rank| self.receive(rank)).collect();
        let own = own.map_err(|error| plan.case.locate(error))?;
        let mut solid_sites = own.solid_sites;
        for (rank, answer) in (1..).zip(answers) {
            solid_sites += decoded::<Result<usize, String>>(&answer)?
                .map_err(|cause| Error::machine(format!("rank {rank}: {cause}")))?;
        }
        let (fluid_sites, grid) = (plan.fluid_sites(solid_sites)?, plan.grid());
        let physics = plan.physics.clone();
        let mut course = Run::with_solver(
            plan,
            Box::new(Leader { team: self.clone(), own, grid, physics, readings: Vec::new() }),
            fluid_sites,
        );
        course.setup_seconds = start.elapsed().as_secs_f64();
        Ok(course)
    }

    /// Lets the others end, unless they are stuck in work that this rank has failed at.
    pub fn dismiss(&self) {
        (1..self.size()).filter(|_| !self.is_working()).for_each(|rank| self.send(rank, &encoded(&Order::Dismiss)));
    }
}

impl Leader {
    /// Every rank's answer, in the order of their rows.
    fn ask_all(&mut self, order: Order) -> Result<Vec<Vec<u8>>> {
        let (team, others) = (&self.team, 1..self.team.size());
        team.jointly(|| {
            others.clone().for_each(|rank| team.send(rank, &encoded(&order)));
            Ok([self.own.obey(&order, &[])?].into_iter().chain(others.map(|rank| team.receive(rank))).collect())
        })
    }

    fn ask(&mut self, rank: usize, order: Order, populations: &[u8]) -> Result<Vec<f64>> {
        if rank == 0 {
            return self.own.obey(&order, populations).map(|answer| bytemuck::pod_collect_to_vec(&answer));
        }
        self.team.send(rank, &encoded(&order));
        if matches!(order, Order::WriteRows(_)) {
            self.team.send(rank, populations);
        }
        Ok(bytemuck::pod_collect_to_vec(&self.team.receive(rank)))
    }

    /// Each rank's part of `rows`.
    fn parts(&self, rows: Range<usize>) -> Vec<(usize, Range<usize>)> {
        let owned = (0..self.team.size()).map(|rank| (rank, rows_of(rank, self.team.size(), self.grid.ny)));
        owned
            .map(|(rank, owned)| (rank, owned.start.max(rows.start)..owned.end.min(rows.end)))
            .filter(|(_, part)| !part.is_empty())
            .collect()
    }
}

impl Solver for Leader {
    fn execution(&self) -> Execution {
        Execution { ranks: self.team.size(), ..self.own.solver.execution() }
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        self.ask_all(Order::Advance(steps)).map(drop)
    }

    fn request_reading(&mut self) -> Result<()> {
        let mut parts = Vec::new();
        for answer in self.ask_all(Order::Reading)? {
            let (reading, signal): (Option<Reading>, usize) = decoded(&answer)?;
            // A signal to any rank stops them all.
            STOP_SIGNAL.fetch_max(signal, Ordering::Relaxed);
            parts.extend(reading);
        }
        self.readings.extend(parts.into_iter().reduce(|mut total, part| {
            total.sums.add(&part.sums);
            total.sides.iter_mut().zip(&part.sides).for_each(|(sum, side)| sum.add(*side, 1.0));
            for (sum, load) in total.loads.iter_mut().zip(&part.loads) {
                sum.force = plus(sum.force, load.force);
                sum.torque += load.torque;
            }
            for (sum, probe) in total.probes.iter_mut().zip(&part.probes) {
                sum.add_weighted(1.0, *probe);
            }
            total
        }));
        Ok(())
    }

    fn readings(&mut self, _wait: Wait) -> Result<Vec<Reading>> {
        Ok(std::mem::take(&mut self.readings))
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        let mut fields = FieldSet::zeros(&self.physics.quantities.fields, rows.len(), self.grid.nx);
        for (rank, part) in self.parts(rows.clone()) {
            let (mut band, mut values) = (
                FieldSet::zeros(&self.physics.quantities.fields, part.len(), self.grid.nx),
                self.ask(rank, Order::Fields(part.clone()), &[])?.into_iter(),
            );
            band.planes_mut().flatten().zip(&mut values).for_each(|(to, value)| *to = value);
            band.solid.iter_mut().zip(values).for_each(|(solid, value)| *solid = value != 0.0);
            fields.assign_rows(part.start - rows.start, &band);
        }
        Ok(fields)
    }

    fn preview(&mut self, quantities: &[FieldQuantity], grid: Grid, side: usize) -> Result<Preview> {
        let mut blocks = BlockSums::new(quantities, grid, side);
        for ((_, rows), answer) in self.parts(0..grid.ny).into_iter().zip(self.ask_all(Order::Preview(side))?) {
            let values: Vec<f64> = bytemuck::pod_collect_to_vec(&answer);
            blocks
                .sums
                .slice_mut(ndarray::s![rows.start / side.., .., ..])
                .iter_mut()
                .zip(values)
                .for_each(|(sum, value)| *sum += value);
        }
        Ok(Box::new(move || Ok(blocks.means())))
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        let mut sites = Vec::new();
        for (rank, part) in self.parts(rows) {
            sites.extend(self.ask(rank, Order::ReadRows(part), &[])?);
        }
        Ok(sites)
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        let nx = self.grid.nx * self.physics.width();
        self.parts(first_row..first_row + sites.len() / nx).into_iter().try_for_each(|(rank, part)| {
            let own = &sites[(part.start - first_row) * nx..(part.end - first_row) * nx];
            self.ask(rank, Order::WriteRows(part.start), bytemuck::cast_slice(own)).map(drop)
        })
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.ask_all(Order::StartAt(step)).map(drop)
    }
}

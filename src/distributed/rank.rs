//! One rank's slab, and what it does on each order.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::agreement::facts_of_run;
use super::team::{Team, decoded, encoded};
use super::{Order, rows_of};
use crate::case::{Case, Plan};
use crate::error::Result;
use crate::fields::BlockSums;
use crate::geometry::Resolver;
use crate::grid::{Grid, wrap};
use crate::machine::STOP_SIGNAL;
use crate::physics::quantities::FieldQuantity;
use crate::run::Engine;
use crate::solver::Wait;
use crate::solver::{Backend, Reading, SlabSolver, transfer_bands};
use crate::study::sweep::Crew;

pub struct Rank {
    team: Team,
    pub solver: Box<dyn SlabSolver>,
    grid: Grid,
    quantities: Vec<FieldQuantity>,
    owned: Range<usize>,
    depth: usize,
    edges: [Vec<u8>; 2],
    halos: [Vec<u8>; 2],
    /// Whether the halos are those of the present step.
    is_fresh: bool,
    pub solid_sites: usize,
}

impl Rank {
    pub fn new(team: &Team, plan: &mut Plan, at_start: bool, depth: usize, backend: Backend) -> Result<Rank> {
        (plan.settings.backend, plan.settings.steps_per_pass) = (Some(backend), Some(depth));
        let engine = Engine::choose(&plan.settings, &mut Vec::new())?;
        let (grid, owned) = (plan.grid(), rows_of(team.rank(), team.size(), plan.grid().ny));
        let is_near = |y: usize| wrap((y + depth) as i64 - owned.start as i64, grid.ny) < owned.len() + 2 * depth;
        let geometry = Resolver::new(&plan.boundaries).rows(is_near);
        let problem = plan.problem_with(geometry);
        let mut solver = engine.slab_solver(Arc::new(problem.window(owned.clone(), depth)), &plan.settings, 0)?;
        let mut sites = Vec::new();
        for rows in transfer_bands(grid.nx, owned.clone()).filter(|_| at_start && !problem.starts_at_rest()) {
            problem.initial_rows(rows.clone(), &mut sites);
            solver.write_rows(rows.start - owned.start + depth, sites.as_flattened())?;
        }
        solver.start_at(0)?;
        let solid_sites = problem.geometry.solid_sites(owned.clone());
        Ok(Rank {
            team: team.clone(),
            solver,
            grid,
            quantities: plan.physics.quantities.fields.clone(),
            owned,
            depth,
            edges: Default::default(),
            halos: Default::default(),
            is_fresh: false,
            solid_sites,
        })
    }

    fn local(&self, rows: Range<usize>) -> Range<usize> {
        rows.start + self.depth - self.owned.start..rows.end + self.depth - self.owned.start
    }

    /// Renews the halos, and meanwhile computes the interior of a pass of `steps`, if there are any.
    fn exchange(&mut self, steps: u64) -> Result<()> {
        let (depth, own) = (self.depth, self.local(self.owned.clone()));
        let [lower, upper] = [(0, own.start), (1, own.end - depth)]
            .map(|(side, first)| self.solver.export_rows(first..first + depth, std::mem::take(&mut self.edges[side])));
        // A GPU only queues its pass, so that goes first, and the edges arrive while it runs.
        let is_queued = self.solver.execution().backend == Backend::Gpu;
        let mut begin = |now: bool| if now && steps > 0 { self.solver.begin_pass(steps) } else { Ok(()) };
        begin(is_queued)?;
        self.edges = [lower?()?, upper?()?];
        self.team.exchange(&self.edges, &mut self.halos, || begin(!is_queued))?;
        [0, own.end]
            .into_iter()
            .zip(&self.halos)
            .try_for_each(|(first, halo)| self.solver.import_rows(first..first + depth, halo))
    }

    fn advance(&mut self, mut steps: u64) -> Result<()> {
        while steps > 0 {
            let count = steps.min(self.depth as u64);
            if std::mem::take(&mut self.is_fresh) {
                self.solver.begin_pass(count)?
            } else {
                self.exchange(count)?
            }
            self.solver.end_pass(count)?;
            steps -= count;
        }
        Ok(())
    }

    fn reading(&mut self) -> Result<Option<Reading>> {
        // The force on a link beside the cut reads the row across it.
        if !std::mem::replace(&mut self.is_fresh, true) {
            self.exchange(0)?;
        }
        self.solver.request_reading()?;
        let (mut reading, shift) =
            (self.solver.readings(Wait::ForAll)?.pop(), self.owned.start as f64 - self.depth as f64);
        if let Some(sums) = reading.as_mut().map(|reading| &mut reading.sums) {
            sums.peak_site[1] = (sums.peak_site[1] as f64 + shift) as usize;
            sums.bad_position_sum[1] += shift * sums.bad_sites;
        }
        Ok(reading)
    }

    /// Rows in an order are the domain's, and all of them this rank's. Gives the answer, which may be empty.
    pub fn obey(&mut self, order: &Order, populations: &[u8]) -> Result<Vec<u8>> {
        let bytes = |values: &[f64]| bytemuck::cast_slice(values).to_vec();
        match order {
            Order::Advance(steps) => self.advance(*steps)?,
            Order::Reading => {
                let mut reading = self.reading()?;
                // JSON has no NaN, and the rest of a reading with bad sites is never used.
                let numbers = reading.iter_mut().flat_map(|reading| {
                    let sides = reading.sides.iter_mut().flat_map(|side| [&mut side.inflow, &mut side.excess_density]);
                    let loads =
                        reading.loads.iter_mut().flat_map(|load| load.force.iter_mut().chain([&mut load.torque]));
                    let probes =
                        reading.probes.iter_mut().flat_map(|at| at.velocity.iter_mut().chain([&mut at.excess_density]));
                    loads.chain(probes).chain(sides)
                });
                numbers.filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
                return Ok(encoded(&(reading, STOP_SIGNAL.load(Ordering::Relaxed))));
            }
            Order::Fields(rows) => {
                let band = self.solver.fields(self.local(rows.clone()))?;
                let values =
                    band.planes().flatten().copied().chain(band.solid.iter().map(|solid| f64::from(u8::from(*solid))));
                return Ok(bytes(&values.collect::<Vec<f64>>()));
            }
            Order::Preview(side) => {
                let mut blocks = BlockSums::new(
                    &self.quantities,
                    Grid { ny: self.owned.len() + self.owned.start % side, ..self.grid },
                    *side,
                );
                for rows in transfer_bands(self.grid.nx, self.owned.clone()) {
                    blocks
                        .add_rows(rows.start - self.owned.start / side * side, &self.solver.fields(self.local(rows))?);
                }
                return Ok(bytes(blocks.sums.as_slice().unwrap_or_default()));
            }
            Order::ReadRows(rows) => return Ok(bytes(&self.solver.read_rows(self.local(rows.clone()))?)),
            Order::WriteRows(first) => {
                self.solver.write_rows(self.local(*first..*first).start, &bytemuck::pod_collect_to_vec(populations))?
            }
            Order::StartAt(step) => {
                self.is_fresh = false;
                self.solver.start_at(*step)?;
            }
            Order::Build { .. } | Order::Dismiss => {}
        }
        Ok(Vec::new())
    }
}

impl Team {
    /// What every rank but the first does, until it is dismissed.
    pub fn serve(&self, case: impl Fn() -> Result<Case>) -> Result<()> {
        let mut slab: Option<Rank> = None;
        self.jointly(|| {
            loop {
                match (decoded(&self.receive(0))?, &mut slab) {
                    (Order::Build { at_start, depth, backend, earlier }, _) => {
                        let plan = case().and_then(|case| match earlier {
                            Some(earlier) => case.continuing(earlier).plan(),
                            None => case.plan(),
                        });
                        let facts = plan.as_ref().map(|plan| facts_of_run(plan, at_start)).map_err(Clone::clone);
                        if self.meet(facts).is_err() {
                            // The first rank says why, and dismisses the others.
                            continue;
                        }
                        let built = plan.and_then(|mut plan| Rank::new(self, &mut plan, at_start, depth, backend));
                        self.send(
                            0,
                            &encoded(&built.as_ref().map(|rank| rank.solid_sites).map_err(ToString::to_string)),
                        );
                        slab = built.ok();
                    }
                    (Order::Dismiss, _) | (_, None) => return Ok(()),
                    (order, Some(rank)) => {
                        let populations =
                            if matches!(order, Order::WriteRows(_)) { self.receive(0) } else { Vec::new() };
                        let answer = rank
                            .obey(&order, &populations)
                            .map_err(|error| error.about(format!("rank {}", self.rank())))?;
                        self.send(0, &answer);
                    }
                }
            }
        })
    }
}

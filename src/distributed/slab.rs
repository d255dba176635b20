//! One rank's rows, between two halos that it renews from its neighbours.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::bands::PreparedBand;
use super::job::{EndRows, FIRST_RANK, HaloCare, MpiJob};
use super::messages::{BandContent, BandRequest, ReadingAnswer, SlabRequest, SlabSetup, encode, encode_numbers};
use crate::case::Plan;
use crate::error::Result;
use crate::fields::{BlockSums, FieldSet};
use crate::geometry::RowResolver;
use crate::grid::{Grid, wrap};
use crate::machine::STOP_SIGNAL;
use crate::motion::{BodyRecord, BodySums, Motion};
use crate::physics::Controls;
use crate::physics::quantities::FieldQuantity;
use crate::problem::Problem;
use crate::run::{Engine, StartState};
use crate::solver::{
    Backend, Execution, PackedRows, Precision, Reading, SlabSolver, TuningBudget, Wait, transfer_bands,
};

/// A pass of fewer updates takes about a millisecond at most, and starting a thread for it would cost a twentieth.
const FEWEST_ATTENDED_UPDATES: u64 = 1 << 22;

/// The rows that `rank` owns. Their numbers differ by at most one from rank to rank.
pub fn rows_of(rank: usize, ranks: usize, ny: usize) -> Range<usize> {
    rank * ny / ranks..(rank + 1) * ny / ranks
}

pub struct RankSlab {
    job: MpiJob,
    /// Its row 0 is the first of the lower halo.
    solver: Box<dyn SlabSolver>,
    backend: Backend,
    /// The whole domain's.
    grid: Grid,
    quantities: Vec<FieldQuantity>,
    /// As the domain numbers them.
    owned: Range<usize>,
    /// The rows in each halo, and the most steps in a pass.
    depth: usize,
    /// The buffers of an exchange, which are kept because fresh memory would cost more than the copy.
    edges: EndRows,
    halos: EndRows,
    /// Whether the solver's halos are those of the present step.
    are_halos_fresh: bool,
    pub solid_sites: usize,
    step: u64,
    motion: Option<Arc<Motion>>,
}

impl RankSlab {
    /// Puts what `setup` has chosen into the plan's settings.
    pub fn new(job: &MpiJob, plan: &mut Plan, setup: SlabSetup) -> Result<RankSlab> {
        let SlabSetup { start, depth, backend, memory } = setup;
        plan.settings.memory = memory;
        plan.settings.backend = Some(backend);
        plan.settings.steps_per_pass = Some(depth);
        let engine = Engine::choose(&plan.settings, &mut Vec::new())?;

        let grid = plan.grid();
        let owned = rows_of(job.rank, job.size, grid.ny);
        let is_held = |y: usize| wrap((y + depth) as i64 - owned.start as i64, grid.ny) < owned.len() + 2 * depth;
        let geometry = RowResolver::new(&plan.fixed_boundaries()).rows(is_held);
        let problem = plan.problem_with(geometry);
        let window = Arc::new(problem.window(owned.clone(), depth));

        let mut slab = RankSlab {
            job: job.clone(),
            // With no steps to pay for it, the solver is not tuned.
            solver: engine.slab_solver(window, &plan.settings, &TuningBudget::default())?,
            backend,
            grid,
            quantities: plan.physics.quantities.fields.clone(),
            solid_sites: problem.geometry.solid_sites(owned.clone()),
            owned,
            depth,
            edges: EndRows::default(),
            halos: EndRows::default(),
            are_halos_fresh: false,
            step: 0,
            motion: plan.motion.clone(),
        };
        if start == StartState::Initial && !problem.starts_at_rest() {
            slab.write_initial_state(&problem)?;
        }
        slab.solver.start_at(0)?;
        Ok(slab)
    }

    fn write_initial_state(&mut self, problem: &Problem) -> Result<()> {
        let mut state = Vec::new();
        for rows in transfer_bands(self.grid.nx, self.owned.clone()) {
            problem.initial_state(&problem.initial, rows.clone(), &Controls::none(problem.physics.flow()), &mut state);
            self.solver.write_rows(self.local_row(rows.start), &state)?;
        }
        Ok(())
    }

    pub fn execution(&self) -> Execution {
        self.solver.execution()
    }

    /// Does what is asked, and gives the answer.
    pub fn answer(&mut self, request: &SlabRequest) -> Result<Vec<u8>> {
        match request {
            SlabRequest::Advance { steps } => {
                self.advance(*steps)?;
                Ok(Vec::new())
            }
            SlabRequest::Reading => {
                let reading = self.reading()?;
                Ok(encode(&ReadingAnswer { reading, stop_signal: STOP_SIGNAL.load(Ordering::Relaxed) }))
            }
            SlabRequest::Preview { side } => {
                let blocks = self.block_sums(*side)?;
                Ok(encode_numbers(blocks.sums.as_slice().unwrap_or_default()))
            }
            SlabRequest::StartAt { step } => {
                self.are_halos_fresh = false;
                self.step = *step;
                self.solver.start_at(*step)?;
                Ok(Vec::new())
            }
            SlabRequest::BodyRecords => Ok(encode(&self.joined_records()?)),
            SlabRequest::SetBodyRecords { records } => {
                // The sums are those of all the ranks, so only one takes them.
                let without_sums = |record: &BodyRecord| BodyRecord { sums: BodySums::default(), ..*record };
                let own = if self.job.rank == FIRST_RANK {
                    records.clone()
                } else {
                    records.iter().map(without_sums).collect()
                };
                self.solver.set_body_records(&own)?;
                Ok(Vec::new())
            }
        }
    }

    pub fn prepare(&mut self, BandRequest { rows, content }: &BandRequest) -> Result<PreparedBand> {
        Ok(match content {
            BandContent::Fields => PreparedBand::Fields(self.fields(rows)?),
            BandContent::State(precision) => PreparedBand::State(self.packed_state(rows, *precision)?),
        })
    }

    /// Here and below, rows are as the domain numbers them.
    pub fn fields(&mut self, rows: &Range<usize>) -> Result<FieldSet> {
        self.solver.fields(self.local_rows(rows))
    }

    pub fn packed_state(&mut self, rows: &Range<usize>, precision: Precision) -> Result<PackedRows> {
        Ok(PackedRows::new(rows.start, &self.solver.read_rows(self.local_rows(rows))?, precision))
    }

    pub fn write_rows(&mut self, first_row: usize, populations: &[f64]) -> Result<()> {
        self.solver.write_rows(self.local_row(first_row), populations)
    }

    /// The solver's number for one of the domain's rows.
    fn local_row(&self, row: usize) -> usize {
        row + self.depth - self.owned.start
    }

    fn local_rows(&self, rows: &Range<usize>) -> Range<usize> {
        self.local_row(rows.start)..self.local_row(rows.end)
    }

    fn advance(&mut self, mut steps_left: u64) -> Result<()> {
        while steps_left > 0 {
            let to_coupling = self.motion.as_ref().map_or(u64::MAX, |motion| motion.steps_to_coupling(self.step));
            let steps = steps_left.min(self.depth as u64).min(to_coupling);
            if self.are_halos_fresh {
                self.solver.begin_pass(steps)?;
            } else {
                self.renew_halos(Some(steps))?;
            }
            self.solver.end_pass(steps)?;
            self.are_halos_fresh = false;
            steps_left -= steps;
            self.step += steps;
            if steps == to_coupling {
                let records = self.joined_records()?;
                self.solver.set_body_records(&records)?;
                self.solver.couple_bodies()?;
            }
        }
        Ok(())
    }

    /// Those of the moving bodies, with the sums of all the ranks. Every rank must ask at once.
    fn joined_records(&mut self) -> Result<Vec<BodyRecord>> {
        let mut records = self.solver.body_records()?;
        let own = Vec::from_iter(records.iter().flat_map(|record| record.sums.0));
        for (record, sums) in records.iter_mut().zip(self.job.sums_of(&own).as_chunks().0) {
            record.sums = BodySums(*sums);
        }
        Ok(records)
    }

    /// With `steps_of_pass`, it also begins that pass, whose interior is computed while the halos travel.
    fn renew_halos(&mut self, mut steps_of_pass: Option<u64>) -> Result<()> {
        let depth = self.depth;
        let own = self.local_rows(&self.owned);
        let await_lower =
            self.solver.export_rows(own.start..own.start + depth, std::mem::take(&mut self.edges.lower))?;
        let await_upper = self.solver.export_rows(own.end - depth..own.end, std::mem::take(&mut self.edges.upper))?;
        // A GPU only queues its pass, so that goes first, and the edges arrive while it runs.
        if self.backend == Backend::Gpu
            && let Some(steps) = steps_of_pass.take()
        {
            self.solver.begin_pass(steps)?;
        }
        self.edges = EndRows { lower: await_lower()?, upper: await_upper()? };
        let updates = steps_of_pass.unwrap_or(0) * (own.len() * self.grid.nx) as u64;
        let care = if updates < FEWEST_ATTENDED_UPDATES { HaloCare::LeftAlone } else { HaloCare::Attended };
        self.job.exchange(&self.edges, &mut self.halos, care, || match steps_of_pass {
            Some(steps) => self.solver.begin_pass(steps),
            None => Ok(()),
        })?;
        self.solver.import_rows(0..depth, &self.halos.lower)?;
        self.solver.import_rows(own.end..own.end + depth, &self.halos.upper)?;
        self.are_halos_fresh = true;
        Ok(())
    }

    /// The sums over this rank's rows, with positions as the domain has them.
    fn reading(&mut self) -> Result<Option<Reading>> {
        // The force on a link beside the cut reads the row across it.
        if !self.are_halos_fresh {
            self.renew_halos(None)?;
        }
        self.solver.request_reading()?;
        let Some(mut reading) = self.solver.readings(Wait::ForAll)?.pop() else { return Ok(None) };
        // It is negative on the first rank, whose lower halo lies below the domain.
        let first_held_row = self.owned.start as f64 - self.depth as f64;
        let sums = &mut reading.sums;
        sums.peak_site[1] = (sums.peak_site[1] as f64 + first_held_row) as usize;
        sums.bad_position_sum[1] += first_held_row * sums.bad_sites;
        Ok(Some(reading))
    }

    /// This rank's part of the sums over the domain's blocks, from the row of blocks that holds its first row.
    fn block_sums(&mut self, side: usize) -> Result<BlockSums> {
        let bottom = self.owned.start / side * side;
        let covered = Grid { ny: self.owned.end - bottom, ..self.grid };
        let mut blocks = BlockSums::new(&self.quantities, covered, side);
        for rows in transfer_bands(self.grid.nx, self.owned.clone()) {
            let band = self.fields(&rows)?;
            blocks.add_rows(rows.start - bottom, &band);
        }
        Ok(blocks)
    }
}

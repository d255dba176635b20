//! Small flows that advance together in one dispatch, each behind a solver of its own.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Adapter, Gpu};
use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::lattice::Q;
use crate::problem::Problem;
use crate::solver::Wait;
use crate::solver::{Execution, Reading, Settings, Solver};

/// Enough to fill a large card.
const MAX_SITES: usize = 1 << 23;
/// Each has output threads of its own.
const MAX_MEMBERS: usize = 256;

struct Shared {
    gpu: Gpu,
    /// For each member, the steps that it has asked for and the readings that it has not yet taken.
    wanted: Vec<VecDeque<u64>>,
    delivered: Vec<Vec<Reading>>,
}

/// Whoever drives the members must bring them all to each step before looking at any.
struct Member {
    shared: Arc<Mutex<Shared>>,
    problem: Arc<Problem>,
    index: usize,
    step: u64,
}

/// How many flows on `grid` make one stack.
pub fn stack_capacity(adapter: &Adapter, grid: Grid, settings: &Settings) -> usize {
    let limit = settings.max_binding_bytes.unwrap_or(u64::MAX).min(adapter.capabilities.max_binding_bytes) as usize;
    // Half of a binding, which leaves the links room in theirs.
    let sites = MAX_SITES.min(limit / (2 * Q * settings.precision.bytes()));
    (sites / (super::partition::pitch(grid.nx) * grid.ny)).clamp(1, MAX_MEMBERS)
}

pub fn stacked_solvers(
    adapter: &Adapter,
    problems: &[Arc<Problem>],
    settings: &Settings,
    steps: u64,
) -> Result<Vec<Box<dyn Solver>>> {
    let gpu = Gpu::new(adapter, Arc::new(Problem::stack(problems.to_vec())), settings, steps)?;
    let count = problems.len();
    let shared =
        Arc::new(Mutex::new(Shared { gpu, wanted: vec![VecDeque::new(); count], delivered: vec![Vec::new(); count] }));
    let member = |(index, problem): (usize, &Arc<Problem>)| -> Box<dyn Solver> {
        Box::new(Member { shared: Arc::clone(&shared), problem: Arc::clone(problem), index, step: 0 })
    };
    Ok(problems.iter().enumerate().map(member).collect())
}

impl Member {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn first_row(&self) -> usize {
        self.index * self.problem.grid().ny
    }
}

impl Solver for Member {
    fn execution(&self) -> Execution {
        self.shared().gpu.execution()
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        self.step += steps;
        let gpu = &mut self.shared().gpu;
        gpu.advance(self.step.saturating_sub(gpu.step))
    }

    fn request_reading(&mut self) -> Result<()> {
        let mut shared = self.shared();
        shared.wanted[self.index].push_back(self.step);
        if shared.gpu.monitor.is_pending(self.step) { Ok(()) } else { shared.gpu.request_reading() }
    }

    fn readings(&mut self, wait: Wait) -> Result<Vec<Reading>> {
        let shared = &mut *self.shared();
        let must_wait = if shared.wanted[self.index].is_empty() { Wait::No } else { wait };
        for (member, reading) in (0..shared.wanted.len()).cycle().zip(shared.gpu.readings(must_wait)?) {
            if shared.wanted[member].front() == Some(&reading.step) {
                shared.wanted[member].pop_front();
                shared.delivered[member].push(reading);
            }
        }
        Ok(std::mem::take(&mut shared.delivered[self.index]))
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        self.shared().gpu.download_fields(&self.problem, self.first_row(), rows)
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        self.shared().gpu.read_rows(self.first_row() + rows.start..self.first_row() + rows.end)
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        self.shared().gpu.write_rows(self.first_row() + first_row, sites)
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.step = step;
        self.shared().gpu.start_at(step)
    }
}

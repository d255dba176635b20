//! Small flows that advance together in one dispatch, each behind a solver of its own.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::adapter::Adapter;
use super::coupling::coupling_bytes;
use super::kept::KeptArrays;
use super::partition::pitch;
use super::solver::Gpu;
use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::level::PressurePlane;
use crate::physics::{Controls, Physics};
use crate::problem::Problem;
use crate::solver::{
    AfterComparing, Execution, Keeper, KeptArray, Memory, Reading, Settings, Solver, TuningBudget, VelocitySums, Wait,
};

/// Enough to fill a large card.
const MAX_SITES: usize = 1 << 23;
/// Each has output threads of its own.
const MAX_MEMBERS: usize = 256;

/// What desktop GPUs allow a uniform buffer.
const MAX_UNIFORM_BYTES: usize = 1 << 16;

/// The solver that the members share. Each of its readings is of all of them.
struct Stack {
    gpu: Gpu,
    /// One for each member.
    readings: Vec<MemberReadings>,
}

#[derive(Clone, Default)]
struct MemberReadings {
    /// The steps that it has asked for, oldest first.
    wanted: VecDeque<u64>,
    /// What has come, and it has not yet taken.
    delivered: Vec<Reading>,
}

/// Whoever drives the members must bring them all to each step before looking at any.
struct StackMember {
    stack: Arc<Mutex<Stack>>,
    problem: Arc<Problem>,
    kept: KeptArrays,
    index: usize,
    step: u64,
}

/// How many flows on `grid`, with this `physics`, make one stack.
pub fn flows_per_stack(adapter: &Adapter, grid: Grid, physics: &Physics, settings: &Settings) -> usize {
    // A stack is one slab, and so has two copies. Its members would not couple their bodies at the same steps.
    if settings.memory == Some(Memory::Low) || physics.quantities.has_motion() {
        return 1;
    }
    // Half of a binding, which leaves the links room in theirs.
    let bytes = adapter.capabilities.binding_limit(settings) as usize / 2;
    let sites = MAX_SITES.min(bytes / (physics.width() * settings.precision.bytes()));
    let mut most = MAX_MEMBERS;
    if !physics.is_plain() {
        most = most.min(MAX_UNIFORM_BYTES / coupling_bytes(physics.parameters.media.len(), settings.precision));
    }
    (sites / (pitch(grid.nx) * grid.ny)).clamp(1, most)
}

/// A solver for each of `problems`, which `Problem::stack` must accept.
pub fn stacked_solvers(
    adapter: &Adapter,
    problems: &[Arc<Problem>],
    settings: &Settings,
    budget: &TuningBudget,
) -> Result<Vec<Box<dyn Solver>>> {
    let gpu = Gpu::new(adapter, Arc::new(Problem::stack(problems.to_vec())), settings, budget)?;
    let staging = gpu.staging.clone();
    let stack = Arc::new(Mutex::new(Stack { gpu, readings: vec![MemberReadings::default(); problems.len()] }));
    let mut members: Vec<Box<dyn Solver>> = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let kept = KeptArrays::new(Arc::clone(problem), index, staging.clone());
        members.push(Box::new(StackMember {
            stack: Arc::clone(&stack),
            problem: Arc::clone(problem),
            kept,
            index,
            step: 0,
        }));
    }
    Ok(members)
}

impl Stack {
    /// Hands the readings that have come to the members that asked for them.
    fn deliver_readings(&mut self, wait: Wait) -> Result<()> {
        let member_count = self.readings.len();
        for (index, reading) in self.gpu.readings(wait)?.into_iter().enumerate() {
            let member = &mut self.readings[index % member_count];
            if member.wanted.front() == Some(&reading.step) {
                member.wanted.pop_front();
                member.delivered.push(reading);
            }
        }
        Ok(())
    }
}

fn locked(stack: &Mutex<Stack>) -> MutexGuard<'_, Stack> {
    stack.lock().unwrap_or_else(PoisonError::into_inner)
}

impl StackMember {
    fn stack(&self) -> MutexGuard<'_, Stack> {
        locked(&self.stack)
    }

    fn first_row(&self) -> usize {
        self.index * self.problem.grid().ny
    }
}

impl Keeper for StackMember {
    fn make_room(&mut self, array: KeptArray) -> bool {
        self.kept.make_room(&mut locked(&self.stack).gpu.state.slabs, array)
    }

    fn add_to_mean(&mut self, level: PressurePlane) -> Result<()> {
        self.kept.add_to_mean(&mut locked(&self.stack).gpu.state, level)
    }

    fn compare_velocity(&mut self, after: AfterComparing) -> Result<VelocitySums> {
        self.kept.compare_velocity(&mut locked(&self.stack).gpu.state, after)
    }

    fn read_kept(&mut self, array: KeptArray, rows: Range<usize>) -> Result<Vec<f64>> {
        self.kept.read(&mut locked(&self.stack).gpu.state, array, rows)
    }

    fn write_kept(&mut self, array: KeptArray, rows: Range<usize>, values: &[f64]) -> Result<()> {
        self.kept.write(&mut locked(&self.stack).gpu.state, array, rows, values)
    }
}

impl Solver for StackMember {
    fn execution(&self) -> Execution {
        self.stack().gpu.execution()
    }

    /// The first member to ask moves them all.
    fn advance(&mut self, steps: u64) -> Result<()> {
        self.step += steps;
        let gpu = &mut self.stack().gpu;
        gpu.advance(self.step.saturating_sub(gpu.state.step))
    }

    fn steer(&mut self, controls: &Controls) -> Result<()> {
        self.stack().gpu.state.steer(self.index, controls)
    }

    fn request_reading(&mut self) -> Result<()> {
        let mut stack = self.stack();
        stack.readings[self.index].wanted.push_back(self.step);
        if stack.gpu.monitor.is_pending(self.step) { Ok(()) } else { stack.gpu.request_reading() }
    }

    fn readings(&mut self, wait: Wait) -> Result<Vec<Reading>> {
        let mut stack = self.stack();
        let expects_any = !stack.readings[self.index].wanted.is_empty();
        stack.deliver_readings(if expects_any { wait } else { Wait::No })?;
        Ok(std::mem::take(&mut stack.readings[self.index].delivered))
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        let gpu = &mut self.stack().gpu;
        gpu.sampler.fields(&mut gpu.state, &self.problem, self.first_row(), rows)
    }

    fn keeper(&mut self) -> Option<&mut dyn Keeper> {
        Some(self)
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        self.stack().gpu.read_rows(self.first_row() + rows.start..self.first_row() + rows.end)
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        self.stack().gpu.write_rows(self.first_row() + first_row, sites)
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.step = step;
        self.stack().gpu.start_member_at(self.index, step)
    }
}

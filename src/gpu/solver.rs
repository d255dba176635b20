//! The GPU's solver.

use std::ops::Range;
use std::sync::Arc;

use super::adapter::Adapter;
use super::choice::{Choice, candidates, check, edge_choice};
use super::device::Device;
use super::monitor::Monitor;
use super::partition::Partition;
use super::plan::PassPlan;
use super::sample::Sampler;
use super::shader::{KernelSpec, ShaderConfig};
use super::slabs::Slabs;
use super::state::DeviceState;
use super::transfer::{StagingPool, download_rows, state_spans, upload_bytes, upload_rows};
use super::tune::{TunedPlan, tune};
use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::physics::quantities::FieldQuantity;
use crate::problem::Problem;
use crate::solver::{Backend, Execution, Export, Precision, Preview, Reading, Settings, SlabSolver, Solver, Wait};

/// A slab should have at least this many rows for each row of one halo, so that it owns half of them.
const ROWS_A_HALO_ROW: usize = 4;

pub struct Gpu {
    pub(super) state: DeviceState,
    pub(super) plan: PassPlan,
    /// For the rows beside the halos, if the problem has any.
    edge_plan: Option<PassPlan>,
    pub(super) monitor: Monitor,
    pub(super) sampler: Sampler,
    staging: StagingPool,
    tuning_seconds: f64,
}

/// A pass that has its block of the schedule, and is still to be recorded.
struct ScheduledPass {
    /// The buffers that it reads.
    source: usize,
    steps: u64,
    offset: u32,
}

/// The depth to build the slabs for: that of the deepest candidate whose halos are worth their room.
fn slab_depth(problem: &Problem, settings: &Settings, candidates: &[Choice], binding_limit: u64) -> usize {
    let depths = || candidates.iter().map(|choice| choice.depth());
    let shallowest = depths().min().unwrap_or(1);
    // Such a force needs a plane for each step of a pass.
    if problem.physics.parameters.force.is_entangled() {
        return shallowest;
    }
    // Where bindings are small, halos for the deepest passes would be most of each slab.
    let suits = |depth: &usize| {
        let config = ShaderConfig::new(problem, settings, *depth);
        let partition = Partition::new(problem, &config, *depth, binding_limit);
        partition.is_ok_and(|partition| partition.extent.rows >= ROWS_A_HALO_ROW * partition.extent.halo)
    };
    depths().filter(suits).max().unwrap_or(shallowest)
}

impl Gpu {
    /// `steps` is about how long the run will be, which sets how much tuning it can afford.
    pub fn new(adapter: &Adapter, problem: Arc<Problem>, settings: &Settings, steps: u64) -> Result<Gpu> {
        let capabilities = &adapter.capabilities;
        check(capabilities, settings)?;
        let binding_limit = capabilities.binding_limit(settings);
        let mut candidates = candidates(capabilities, settings, &problem);
        let depth = slab_depth(&problem, settings, &candidates, binding_limit);
        candidates.retain(|choice| choice.depth() <= depth);

        let config = ShaderConfig::new(&problem, settings, depth);
        let mut slabs = Slabs::new(Device::open(adapter)?, Arc::clone(&problem), config, depth, binding_limit)?;
        slabs.compile(&[KernelSpec::Sample, KernelSpec::Monitor])?;
        let TunedPlan { plan, tuning_seconds } = tune(&mut slabs, &candidates, steps)?;
        let mut edge_plan = None;
        if problem.halo > 0 {
            let choice = edge_choice(capabilities, settings, &problem.physics, depth)?;
            edge_plan = Some(PassPlan::over(&mut slabs, choice, &problem.edge_rows(depth))?);
        }
        let staging = StagingPool::default();
        let monitor = Monitor::new(&mut slabs)?;
        let sampler = Sampler::new(&mut slabs, staging.clone())?;
        Ok(Gpu { state: DeviceState::new(slabs)?, plan, edge_plan, monitor, sampler, staging, tuning_seconds })
    }

    /// Records passes towards step `end`, up to the first thing that must come between two of them.
    fn record_passes(&mut self, end: u64) -> Result<()> {
        let state = &mut self.state;
        let is_entangled = state.slabs.problem.physics.parameters.force.is_entangled();
        if is_entangled {
            // The upload lands ahead of its whole submission, so what needs the old planes goes first.
            state.submit()?;
        }
        let mut passes = Vec::new();
        while state.step < end && !state.batch.is_full(&state.slabs) {
            let steps = (end - state.step).min(self.plan.choice.depth() as u64);
            state.refresh_force(steps);
            passes.push(ScheduledPass { source: state.buffer, steps, offset: state.schedule_pass(steps) });
            state.count_pass(steps);
            if is_entangled || state.slabs.has_halos() {
                break;
            }
        }
        state.batch.compute(&state.slabs, "time steps", |pass| {
            for ScheduledPass { source, steps, offset } in passes {
                self.plan.record(pass, source, steps, offset);
            }
        });
        state.exchange_halos();
        state.batch.submit_if_full(&state.slabs)
    }
}

/// Records one pass of `plan` into the spare buffers, and leaves the state as it is.
fn record_part(state: &mut DeviceState, label: &str, plan: &PassPlan, steps: u64) {
    let offset = state.schedule_pass(steps);
    state.batch.compute(&state.slabs, label, |pass| plan.record(pass, state.buffer, steps, offset));
}

impl SlabSolver for Gpu {
    fn export_rows(&mut self, rows: Range<usize>, mut buffer: Vec<u8>) -> Result<Export> {
        let spans = state_spans(&self.state, rows);
        let download = self.staging.download(&mut self.state, &spans)?;
        Ok(Box::new(move || {
            download.read(|bytes| bytes.clone_into(&mut buffer))?;
            Ok(buffer)
        }))
    }

    fn import_rows(&mut self, rows: Range<usize>, bytes: &[u8]) -> Result<()> {
        upload_bytes(&mut self.state, rows.clone(), bytes);
        // The slabs' own halos may hold copies of these rows. At the ring's seam those are never used.
        let partition = &self.state.slabs.partition;
        let halo = partition.extent.halo;
        let slabs_reached = partition.split(rows.start.saturating_sub(halo)..rows.end + halo).count();
        if slabs_reached > 1 {
            self.state.exchange_halos();
        }
        Ok(())
    }

    /// The rows beside the halos come out wrong here, and `end_pass` writes over them.
    fn begin_pass(&mut self, steps: u64) -> Result<()> {
        self.state.refresh_force(steps);
        record_part(&mut self.state, "time steps", &self.plan, steps);
        self.state.submit()
    }

    fn end_pass(&mut self, steps: u64) -> Result<()> {
        let plan = self.edge_plan.as_ref().unwrap_or(&self.plan);
        record_part(&mut self.state, "time steps beside the halos", plan, steps);
        self.state.count_pass(steps);
        self.state.exchange_halos();
        self.state.submit()
    }
}

impl Solver for Gpu {
    fn execution(&self) -> Execution {
        let slabs = &self.state.slabs;
        Execution {
            backend: Backend::Gpu,
            device: slabs.device.capabilities.name.clone(),
            layout: slabs.config.layout,
            precision: slabs.config.precision,
            kernel: self.plan.choice.kernel().to_string(),
            steps_per_pass: self.plan.choice.depth(),
            workgroup_size: Some(self.plan.choice.workgroup()),
            threads: None,
            ranks: 1,
            slabs: slabs.slabs.len(),
            memory_bytes: slabs.memory_bytes(),
            tuning_seconds: self.tuning_seconds,
        }
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        let end = self.state.step + steps;
        while self.state.step < end {
            self.record_passes(end)?;
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.state.batch.finish(&self.state.slabs)
    }

    fn request_reading(&mut self) -> Result<()> {
        self.monitor.request(&mut self.state)
    }

    fn readings(&mut self, wait: Wait) -> Result<Vec<Reading>> {
        if wait == Wait::ForAll {
            self.finish()?;
        }
        let readings = self.monitor.collect(&self.state.slabs, wait)?;
        self.state.batch.check_arrived(&self.state.slabs)?;
        Ok(readings)
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        let problem = Arc::clone(&self.state.slabs.problem);
        self.sampler.fields(&mut self.state, &problem, 0, rows)
    }

    fn preview(&mut self, quantities: &[FieldQuantity], _grid: Grid, side: usize) -> Result<Preview> {
        self.sampler.preview(&mut self.state, quantities, side)
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        let state = &mut self.state;
        match state.slabs.config.precision {
            Precision::F16 => download_rows::<half::f16>(state, &self.staging, rows),
            Precision::F32 => download_rows::<f32>(state, &self.staging, rows),
            Precision::F64 => download_rows::<f64>(state, &self.staging, rows),
        }
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        let state = &mut self.state;
        match state.slabs.config.precision {
            Precision::F16 => upload_rows::<half::f16>(state, first_row, sites),
            Precision::F32 => upload_rows::<f32>(state, first_row, sites),
            Precision::F64 => upload_rows::<f64>(state, first_row, sites),
        }
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.state.step = step;
        self.sampler.forget();
        self.state.slabs.start_force(step);
        self.state.exchange_halos();
        self.finish()
    }
}

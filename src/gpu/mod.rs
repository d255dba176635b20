//! The GPU back end. Nothing outside this module names wgpu.

mod adapter;
mod allotment;
mod batch;
mod choice;
mod copy;
mod device;
mod lanes;
mod monitor;
mod partition;
mod plan;
mod regions;
mod sample;
mod shader;
mod slabs;
mod stack;
mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod transfer;
mod tune;

use std::ops::Range;
use std::sync::{Arc, Mutex};

pub use adapter::{Adapter, Capabilities};
pub use choice::check;
pub use copy::Copier;
pub use stack::{stack_capacity, stacked_solvers};

use crate::error::Result;
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::physics::quantities::FieldQuantity;
use crate::problem::Problem;
use crate::solver::Wait;
use crate::solver::{Backend, Execution, Export, Precision, Preview, Reading, Settings, SlabSolver, Solver};
use batch::Batch;
use device::Device;
use monitor::Monitor;
use partition::Partition;
use plan::Plan;
use sample::Sampler;
use shader::{Entry, Variant};
use slabs::Slabs;

pub struct Gpu {
    slabs: Slabs,
    batch: Batch,
    plan: Plan,
    /// For the rows beside the halos, if the problem has any.
    edges: Option<Plan>,
    idle_staging: Arc<Mutex<Vec<wgpu::Buffer>>>,
    monitor: Monitor,
    sampler: Sampler,
    /// Which of each slab's two buffers holds the state.
    state: usize,
    step: u64,
    tuning_seconds: f64,
}

impl Gpu {
    /// `steps` is about how long the run will be, which sets how much tuning it can afford.
    pub fn new(adapter: &Adapter, problem: Arc<Problem>, settings: &Settings, steps: u64) -> Result<Gpu> {
        let capabilities = &adapter.capabilities;
        check(capabilities, settings)?;
        let limit = settings.max_binding_bytes.unwrap_or(u64::MAX).min(capabilities.max_binding_bytes);
        let mut candidates = choice::candidates(capabilities, settings, &problem);
        // Where bindings are small, halos for the deepest passes would be most of each slab.
        let shallowest = candidates.iter().map(|choice| choice.depth()).min().unwrap_or(1);
        let suits = |depth: &usize| {
            let partition = Partition::new(&problem, &Variant::new(&problem, settings, *depth), *depth, limit);
            !problem.physics.parameters.force.is_entangled()
                && partition.is_ok_and(|p| p.extent.rows >= 4 * p.extent.halo)
        };
        let depth = candidates.iter().map(|choice| choice.depth()).filter(suits).max().unwrap_or(shallowest);
        candidates.retain(|choice| choice.depth() <= depth);

        let variant = Variant::new(&problem, settings, depth);
        let mut slabs = Slabs::new(Device::open(adapter)?, problem, variant, depth, limit)?;
        slabs.pipelines(&[Entry::Sample, Entry::Monitor])?;
        let (plan, tuning_seconds) = tune::tune(&mut slabs, &candidates, steps)?;
        let edge_rows = slabs.problem.edge_rows(depth);
        let edges = (slabs.problem.halo > 0)
            .then(|| Plan::over(&mut slabs, choice::edge_choice(capabilities, settings, depth)?, &edge_rows))
            .transpose()?;
        let (batch, monitor, sampler) = (Batch::new(&slabs)?, Monitor::new(&mut slabs)?, Sampler::new(&mut slabs)?);
        Ok(Gpu {
            slabs,
            batch,
            plan,
            edges,
            idle_staging: Arc::default(),
            monitor,
            sampler,
            state: 0,
            step: 0,
            tuning_seconds,
        })
    }

    /// Records passes towards step `end`, up to the first thing that must come between two of them.
    fn record_passes(&mut self, end: u64) -> Result<()> {
        let is_entangled = self.slabs.problem.physics.parameters.force.is_entangled();
        if is_entangled {
            // The upload lands ahead of its whole submission, so what needs the old planes goes first.
            self.batch.submit(&self.slabs)?;
        }
        let mut passes: Vec<(u64, u32)> = Vec::new();
        while self.step < end && !self.batch.is_full(&self.slabs) {
            let count = (end - self.step).min(self.plan.choice.depth() as u64);
            let steps = self.step + 1..=self.step + count;
            steps.clone().for_each(|step| self.slabs.refresh_force(step, false));
            passes.push((count, self.batch.schedule(&self.slabs, count, steps)));
            self.step += count;
            if is_entangled || self.slabs.has_halos() {
                break;
            }
        }
        self.batch.compute(&self.slabs, |pass| {
            for (count, offset) in passes {
                self.plan.record(pass, self.state, count, offset);
                self.state = 1 - self.state;
            }
        });
        self.slabs.exchange_halos(self.batch.encoder(&self.slabs), self.state);
        self.batch.submit_if_full(&self.slabs)
    }
}

impl Gpu {
    /// Records a pass over all rows or only over the `edges`, and leaves the state as it is.
    fn record_part(&mut self, steps: u64, edges: bool) {
        let offset = self.batch.schedule(&self.slabs, steps, self.step + 1..=self.step + steps);
        let plan = self.edges.as_ref().filter(|_| edges).unwrap_or(&self.plan);
        self.batch.compute(&self.slabs, |pass| plan.record(pass, self.state, steps, offset));
    }
}

impl SlabSolver for Gpu {
    fn export_rows(&mut self, rows: Range<usize>, mut buffer: Vec<u8>) -> Result<Export> {
        let download = self.request(&self.state_ranges(rows))?;
        Ok(Box::new(move || download.read(|bytes| bytes.clone_into(&mut buffer)).map(|()| buffer)))
    }

    fn import_rows(&mut self, rows: Range<usize>, bytes: &[u8]) -> Result<()> {
        self.upload(rows.clone(), bytes);
        // The slabs' own halos may hold copies of these rows. At the ring's seam those are never used.
        let (partition, reach) = (&self.slabs.partition, self.slabs.partition.extent.halo);
        if partition.split(rows.start.saturating_sub(reach)..rows.end + reach).count() > 1 {
            self.slabs.exchange_halos(self.batch.encoder(&self.slabs), self.state);
        }
        Ok(())
    }

    /// The rows beside the halos come out wrong here, and `end_pass` writes over them.
    fn begin_pass(&mut self, steps: u64) -> Result<()> {
        (self.step + 1..=self.step + steps).for_each(|step| self.slabs.refresh_force(step, false));
        self.record_part(steps, false);
        self.batch.submit(&self.slabs)
    }

    fn end_pass(&mut self, steps: u64) -> Result<()> {
        self.record_part(steps, true);
        (self.state, self.step) = (1 - self.state, self.step + steps);
        self.slabs.exchange_halos(self.batch.encoder(&self.slabs), self.state);
        self.batch.submit(&self.slabs)
    }
}

impl Solver for Gpu {
    fn execution(&self) -> Execution {
        Execution {
            backend: Backend::Gpu,
            device: self.slabs.device.capabilities.name.clone(),
            layout: self.slabs.variant.layout,
            precision: self.slabs.variant.precision,
            kernel: self.plan.choice.kernel().to_string(),
            steps_per_pass: self.plan.choice.depth(),
            workgroup_size: Some(self.plan.choice.workgroup()),
            threads: None,
            ranks: 1,
            slabs: self.slabs.slabs.len(),
            memory_bytes: self.slabs.memory_bytes(),
            tuning_seconds: self.tuning_seconds,
        }
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        let end = self.step + steps;
        while self.step < end {
            self.record_passes(end)?;
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.batch.finish(&self.slabs)
    }

    fn request_reading(&mut self) -> Result<()> {
        self.monitor.request(&self.slabs, &mut self.batch, self.state, self.step)
    }

    fn readings(&mut self, wait: Wait) -> Result<Vec<Reading>> {
        let wait = wait == Wait::ForAll;
        if wait {
            self.finish()?;
        }
        let readings = self.monitor.collect(&self.slabs, wait)?;
        self.batch.check_arrived(&self.slabs)?;
        Ok(readings)
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        self.download_fields(&Arc::clone(&self.slabs.problem), 0, rows)
    }

    fn preview(&mut self, _quantities: &[FieldQuantity], _grid: Grid, side: usize) -> Result<Preview> {
        self.request_preview(side)
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        match self.slabs.variant.precision {
            Precision::F16 => self.download_rows::<half::f16>(rows),
            Precision::F32 => self.download_rows::<f32>(rows),
            Precision::F64 => self.download_rows::<f64>(rows),
        }
        .map(Vec::into_flattened)
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        match self.slabs.variant.precision {
            Precision::F16 => self.upload_rows::<half::f16>(first_row, sites.as_chunks().0),
            Precision::F32 => self.upload_rows::<f32>(first_row, sites.as_chunks().0),
            Precision::F64 => self.upload_rows::<f64>(first_row, sites.as_chunks().0),
        }
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.step = step;
        self.sampler.forget();
        self.slabs.refresh_force(step, true);
        self.slabs.exchange_halos(self.batch.encoder(&self.slabs), self.state);
        self.finish()
    }
}

//! Queues readings behind the passes, and collects those that have arrived.

use std::collections::VecDeque;

use super::jobs::{SumJob, jobs_of_slab, work_items};
use super::results::{JobResult, add_results, blank_readings};
use crate::error::Result;
use crate::gpu::bindings::SlabBindings;
use crate::gpu::dispatch::dispatch;
use crate::gpu::readback::Readback;
use crate::gpu::shader::KernelSpec;
use crate::gpu::slabs::Slabs;
use crate::gpu::state::DeviceState;
use crate::gpu::tables::size_in_reals;
use crate::solver::{Reading, Wait};

struct SlabJobs {
    jobs: Vec<SumJob>,
    bindings: SlabBindings,
    results: wgpu::Buffer,
}

impl SlabJobs {
    fn new(slabs: &Slabs, slab: usize) -> Result<SlabJobs> {
        let mut jobs = jobs_of_slab(slabs, slab);
        let result_bytes = jobs.len() * size_in_reals::<JobResult>(slabs.config.precision);
        let results = slabs.device.storage(&format!("slab {slab}: results of monitor"), result_bytes as u64)?;
        let bindings = slabs.bind(slab, "monitor", bytemuck::cast_slice(&work_items(&mut jobs)), Some(&results))?;
        Ok(SlabJobs { jobs, bindings, results })
    }
}

struct PendingReading {
    step: u64,
    /// The results of every slab, end to end.
    readback: Readback,
}

pub struct Monitor {
    pipeline: wgpu::ComputePipeline,
    slabs: Vec<SlabJobs>,
    /// Oldest first.
    pending: VecDeque<PendingReading>,
    idle_staging: Vec<wgpu::Buffer>,
}

impl Monitor {
    pub fn new(slabs: &mut Slabs) -> Result<Monitor> {
        let pipeline = slabs.pipeline(KernelSpec::Monitor)?;
        let jobs = (0..slabs.slabs.len()).map(|slab| SlabJobs::new(slabs, slab)).collect::<Result<_>>()?;
        Ok(Monitor { pipeline, slabs: jobs, pending: VecDeque::new(), idle_staging: Vec::new() })
    }

    /// Records a reading of the current step.
    pub fn request(&mut self, state: &mut DeviceState) -> Result<()> {
        let staging = match self.idle_staging.pop() {
            Some(staging) => staging,
            None => state.slabs.device.staging("reading", self.slabs.iter().map(|slab| slab.results.size()).sum())?,
        };
        let offset = state.schedule_reading(0);
        state.batch.compute(&state.slabs, "monitor", |pass| {
            pass.set_pipeline(&self.pipeline);
            for slab in &self.slabs {
                pass.set_bind_group(0, &slab.bindings[state.buffer], &[offset]);
                dispatch(pass, slab.jobs.len());
            }
        });
        let encoder = state.batch.encoder(&state.slabs);
        let mut at = 0;
        for slab in &self.slabs {
            encoder.copy_buffer_to_buffer(&slab.results, 0, &staging, at, slab.results.size());
            at += slab.results.size();
        }
        self.pending.push_back(PendingReading { step: state.step, readback: Readback::after(encoder, staging) });
        state.batch.submit_if_full(&state.slabs)
    }

    /// Whether the latest request was for `step`, and has not been collected.
    pub fn is_pending(&self, step: u64) -> bool {
        self.pending.back().is_some_and(|last| last.step == step)
    }

    /// Each request gives a reading for each member. To wait for all, they must have been submitted.
    pub fn collect(&mut self, slabs: &Slabs, wait: Wait) -> Result<Vec<Reading>> {
        let is_due = |pending: &&PendingReading| wait == Wait::ForAll || pending.readback.is_ready();
        let due_count = self.pending.iter().take_while(is_due).count();
        let due: Vec<PendingReading> = self.pending.drain(..due_count).collect();
        let mut readings = Vec::new();
        for PendingReading { step, readback } in due {
            readings.extend(readback.read(&slabs.device, |results| self.add_up(slabs, step, results))?);
            self.idle_staging.push(readback.buffer);
        }
        Ok(readings)
    }

    fn add_up(&self, slabs: &Slabs, step: u64, mut results: &[u8]) -> Vec<Reading> {
        let mut readings = blank_readings(slabs, step);
        for (index, slab) in self.slabs.iter().enumerate() {
            let (own, rest) = results.split_at(slab.results.size() as usize);
            add_results(&mut readings, slabs, index, &slab.jobs, own);
            results = rest;
        }
        readings
    }
}

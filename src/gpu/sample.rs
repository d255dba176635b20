//! Fields and previews. They are made in the spare populations, so they cost no memory on the GPU.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use ndarray::Axis;
use rayon::prelude::*;

use super::Gpu;
use super::device::{Readback, dispatch};
use super::shader::{Entry, HELPER_WORKGROUP};
use super::slabs::{Bound, Slabs};
use super::tables::read_reals;
use crate::error::Result;
use crate::fields::{BlockSums, Fields};
use crate::solver::Preview;

pub struct Sampler {
    pipeline: wgpu::ComputePipeline,
    bound: Vec<Bound>,
    /// The step and the block size that the spare buffers hold.
    held: Option<(u64, usize)>,
    /// Staging buffers that previews have finished with. Making one takes longer than filling it.
    idle: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

impl Sampler {
    pub fn new(slabs: &mut Slabs) -> Result<Sampler> {
        let bound = (0..slabs.slabs.len()).map(|slab| slabs.bind(slab, &[], None)).collect::<Result<_>>()?;
        Ok(Sampler { pipeline: slabs.pipelines(&[Entry::Sample])?.remove(0), bound, held: None, idle: Arc::default() })
    }

    pub fn forget(&mut self) {
        self.held = None;
    }
}

/// The rows of blocks that `rows` reach.
fn block_rows(rows: &Range<usize>, side: usize) -> Range<usize> {
    rows.start / side..rows.end.div_ceil(side)
}

impl Gpu {
    /// Sums the moments over blocks of `side` sites, and gives the bytes in a row of blocks.
    fn sample(&mut self, side: usize) -> usize {
        let across = self.slabs.partition.extent.nx.div_ceil(side);
        if self.sampler.held.replace((self.step, side)) != Some((self.step, side)) {
            let offset = self.batch.schedule(&self.slabs, side as u64, self.step..=self.step);
            let mut pass = self.batch.encoder(&self.slabs).begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.sampler.pipeline);
            for (bound, owned) in self.sampler.bound.iter().zip(&self.slabs.partition.owned) {
                pass.set_bind_group(0, &bound[self.state], &[offset]);
                dispatch(&mut pass, (across * block_rows(owned, side).len()).div_ceil(HELPER_WORKGROUP as usize));
            }
        }
        across * 4 * self.slabs.variant.precision.real_bytes()
    }

    pub(super) fn download_fields(&mut self, rows: Range<usize>) -> Result<Fields> {
        let row_bytes = self.sample(1);
        let (partition, problem) = (self.slabs.partition.clone(), Arc::clone(&self.slabs.problem));
        let mut bytes = Vec::with_capacity(rows.len() * row_bytes);
        for part in partition.split(rows.clone()) {
            let slab = partition.locate(part.start).0;
            let [start, end] = [part.start, part.end].map(|y| ((y - partition.owned[slab].start) * row_bytes) as u64);
            let spare = self.slabs.slabs[slab].populations[1 - self.state].clone();
            self.download(&spare, std::slice::from_ref(&(start..end)), |read| bytes.extend(read))?;
        }
        let precision = self.slabs.variant.precision;
        Ok(problem.fields(rows.clone(), |y| {
            let values = read_reals(&bytes[(y - rows.start) * row_bytes..][..row_bytes], precision);
            values.as_chunks().0.iter().map(|&[excess, ux, uy, _]| [excess, ux, uy]).collect()
        }))
    }

    pub(super) fn request_preview(&mut self, side: usize) -> Result<Preview> {
        let row_bytes = self.sample(side);
        let mut parts: Vec<(Range<usize>, Readback)> = Vec::new();
        for (slab, owned) in self.slabs.slabs.iter().zip(&self.slabs.partition.owned) {
            let size = (block_rows(owned, side).len() * row_bytes) as u64;
            let mut idle = self.sampler.idle.lock().unwrap_or_else(PoisonError::into_inner);
            let reused = idle.iter().position(|buffer| buffer.size() >= size).map(|index| idle.swap_remove(index));
            let staging = reused.map_or_else(|| self.slabs.device.staging(size), Ok)?;
            let encoder = self.batch.encoder(&self.slabs);
            encoder.copy_buffer_to_buffer(&slab.populations[1 - self.state], 0, &staging, 0, size);
            parts.push((block_rows(owned, side), Readback::after(encoder, staging)));
        }
        self.batch.submit(&self.slabs)?;
        let (device, idle) = (Arc::clone(&self.slabs.device), Arc::clone(&self.sampler.idle));
        let (grid, units, precision) =
            (self.slabs.problem.grid(), self.slabs.problem.units, self.slabs.variant.precision);
        let (speed, pressure) = (units.velocity(), units.pressure());
        Ok(Box::new(move || {
            let mut blocks = BlockSums::new(grid, side);
            for (rows, readback) in parts {
                let mut sums = blocks.sums.slice_mut(ndarray::s![rows, ..]);
                readback.read(&device, |bytes| {
                    bytes.par_chunks(row_bytes).zip(sums.axis_iter_mut(Axis(0))).for_each(|(row, mut sums)| {
                        for (sum, &[excess, ux, uy, count]) in
                            sums.iter_mut().zip(read_reals(row, precision).as_chunks().0)
                        {
                            *sum =
                                [sum[0] + ux * speed, sum[1] + uy * speed, sum[2] + excess * pressure, sum[3] + count];
                        }
                    });
                })?;
                idle.lock().unwrap_or_else(PoisonError::into_inner).push(readback.buffer);
            }
            Ok(blocks.means())
        }))
    }
}

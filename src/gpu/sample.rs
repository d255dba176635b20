//! Fields and previews. They are made in the spare populations, so they cost no memory on the GPU.
//!
//! The device sums the sites' moments. The host turns those into each of the physics' field quantities.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::bindings::SlabBindings;
use super::dispatch::dispatch;
use super::shader::{HELPER_WORKGROUP, KernelSpec};
use super::slabs::Slabs;
use super::state::DeviceState;
use super::tables::{read_reals, size_in_reals};
use super::transfer::{BufferSpan, StagingPool};
use crate::error::Result;
use crate::fields::{BlockSums, FieldSet, SummedMoments};
use crate::physics::Moments;
use crate::physics::quantities::FieldQuantity;
use crate::problem::Problem;
use crate::solver::{Precision, Preview};

/// What `sample.wgsl` writes for a block: sums over its fluid sites.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SampledBlock {
    excess_density: f64,
    velocity: [f64; 2],
    fluid_sites: f64,
}

impl SampledBlock {
    fn moments(self) -> Moments {
        Moments { excess_density: self.excess_density, velocity: self.velocity }
    }

    fn summed(self) -> SummedMoments {
        SummedMoments { sum: self.moments(), fluid_sites: self.fluid_sites }
    }
}

/// How the samples of one block size are stored.
#[derive(Clone, Copy)]
struct SampleRows {
    /// Of one row of blocks.
    bytes: usize,
    precision: Precision,
}

impl SampleRows {
    /// Converts each block of `row` in `samples`.
    fn read<T>(self, samples: &[u8], row: usize, convert: impl Fn(SampledBlock) -> T) -> Vec<T> {
        let reals = read_reals(&samples[row * self.bytes..][..self.bytes], self.precision);
        bytemuck::cast_slice(&reals).iter().copied().map(convert).collect()
    }

    /// Where `rows` of blocks lie in a slab's spare buffer.
    fn span(self, state: &DeviceState, slab: usize, rows: Range<usize>) -> BufferSpan {
        let buffer = state.slabs.slabs[slab].populations[state.spare_buffer()].clone();
        BufferSpan { buffer, bytes: (rows.start * self.bytes) as u64..(rows.end * self.bytes) as u64 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct HeldSamples {
    step: u64,
    block_side: usize,
}

pub struct Sampler {
    pipeline: wgpu::ComputePipeline,
    /// For each slab.
    bindings: Vec<SlabBindings>,
    pool: StagingPool,
    /// What the spare buffers hold.
    held: Option<HeldSamples>,
}

/// The rows of blocks that `rows` reach.
fn block_rows(rows: &Range<usize>, side: usize) -> Range<usize> {
    rows.start / side..rows.end.div_ceil(side)
}

impl Sampler {
    pub fn new(slabs: &mut Slabs, pool: StagingPool) -> Result<Sampler> {
        let bindings =
            (0..slabs.slabs.len()).map(|slab| slabs.bind(slab, "sample", &[], None)).collect::<Result<_>>()?;
        Ok(Sampler { pipeline: slabs.pipeline(KernelSpec::Sample)?, bindings, pool, held: None })
    }

    /// Call this when the state changes and its step may not.
    pub fn forget(&mut self) {
        self.held = None;
    }

    /// `rows` of the fields of `member`, whose own rows start at `first_row` of the slabs.
    pub fn fields(
        &mut self,
        state: &mut DeviceState,
        member: &Problem,
        first_row: usize,
        rows: Range<usize>,
    ) -> Result<FieldSet> {
        let stored = self.sample(state, 1);
        let partition = &state.slabs.partition;
        let mut spans = Vec::new();
        for part in partition.split(first_row + rows.start..first_row + rows.end) {
            let slab = partition.locate(part.start).slab;
            let first_owned = partition.owned[slab].start;
            spans.push(stored.span(state, slab, part.start - first_owned..part.end - first_owned));
        }
        self.pool.download(state, &spans)?.read(|samples| {
            member.fields(rows.clone(), |y| stored.read(samples, y - rows.start, SampledBlock::moments))
        })
    }

    /// Starts to fetch the means of `quantities` over blocks of `side` sites.
    pub fn preview(&mut self, state: &mut DeviceState, quantities: &[FieldQuantity], side: usize) -> Result<Preview> {
        let stored = self.sample(state, side);
        // Two slabs may each have a part of one row of blocks.
        let parts: Vec<Range<usize>> =
            state.slabs.partition.owned.iter().map(|owned| block_rows(owned, side)).collect();
        let spans: Vec<_> =
            parts.iter().enumerate().map(|(slab, rows)| stored.span(state, slab, 0..rows.len())).collect();
        let download = self.pool.download(state, &spans)?;

        let grid = state.slabs.problem.grid();
        let units = state.slabs.problem.units;
        let quantities = quantities.to_vec();
        let add_up = move |mut samples: &[u8]| {
            let mut blocks = BlockSums::new(&quantities, grid, side);
            for rows in parts {
                let (own, rest) = samples.split_at(rows.len() * stored.bytes);
                blocks.add_moments(rows, units, |y| stored.read(own, y, SampledBlock::summed));
                samples = rest;
            }
            blocks.means()
        };
        Ok(Box::new(move || download.read(add_up)))
    }

    /// Sums the moments over blocks of `side` sites, unless the spare buffers hold those sums already.
    fn sample(&mut self, state: &mut DeviceState, side: usize) -> SampleRows {
        let across = state.slabs.partition.extent.nx.div_ceil(side);
        let wanted = HeldSamples { step: state.step, block_side: side };
        if self.held != Some(wanted) {
            self.held = Some(wanted);
            let offset = state.schedule_reading(side as u64);
            state.batch.compute(&state.slabs, "sample", |pass| {
                pass.set_pipeline(&self.pipeline);
                for (bindings, owned) in self.bindings.iter().zip(&state.slabs.partition.owned) {
                    let blocks = across * block_rows(owned, side).len();
                    pass.set_bind_group(0, &bindings[state.buffer], &[offset]);
                    dispatch(pass, blocks.div_ceil(HELPER_WORKGROUP as usize));
                }
            });
        }
        let precision = state.slabs.config.precision;
        SampleRows { bytes: across * size_in_reals::<SampledBlock>(precision), precision }
    }
}

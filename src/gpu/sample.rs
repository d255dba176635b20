//! Fields and previews. They are made in the spare populations, so they cost no memory on the GPU.

use std::ops::Range;

use super::Gpu;
use super::device::dispatch;
use super::shader::{Entry, HELPER_WORKGROUP};
use super::slabs::{Bound, Slabs};
use super::tables::read_reals;
use crate::error::Result;
use crate::fields::{BlockSums, FieldSet, SummedMoments};
use crate::physics::Moments;
use crate::problem::Problem;
use crate::solver::Preview;

pub struct Sampler {
    pipeline: wgpu::ComputePipeline,
    bound: Vec<Bound>,
    /// The step and the block size that the spare buffers hold.
    held: Option<(u64, usize)>,
}

impl Sampler {
    pub fn new(slabs: &mut Slabs) -> Result<Sampler> {
        let bound = (0..slabs.slabs.len()).map(|slab| slabs.bind(slab, &[], None)).collect::<Result<_>>()?;
        Ok(Sampler { pipeline: slabs.pipelines(&[Entry::Sample])?.remove(0), bound, held: None })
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
            self.batch.compute(&self.slabs, |pass| {
                pass.set_pipeline(&self.sampler.pipeline);
                for (bound, owned) in self.sampler.bound.iter().zip(&self.slabs.partition.owned) {
                    pass.set_bind_group(0, &bound[self.state], &[offset]);
                    dispatch(pass, (across * block_rows(owned, side).len()).div_ceil(HELPER_WORKGROUP as usize));
                }
            });
        }
        across * 4 * self.slabs.variant.precision.real_bytes()
    }

    fn spare(&self, slab: usize, rows: Range<usize>, row_bytes: usize) -> (wgpu::Buffer, Range<u64>) {
        let bytes = (rows.start * row_bytes) as u64..(rows.end * row_bytes) as u64;
        (self.slabs.slabs[slab].populations[1 - self.state].clone(), bytes)
    }

    /// `rows` of the slabs as fields of `problem`, whose own rows start at `first_row` of them.
    pub(super) fn download_fields(
        &mut self,
        problem: &Problem,
        first_row: usize,
        rows: Range<usize>,
    ) -> Result<FieldSet> {
        let (row_bytes, partition) = (self.sample(1), &self.slabs.partition);
        let range = |part: Range<usize>| {
            let slab = partition.locate(part.start).0;
            self.spare(
                slab,
                part.start - partition.owned[slab].start..part.end - partition.owned[slab].start,
                row_bytes,
            )
        };
        let ranges: Vec<_> = partition.split(first_row + rows.start..first_row + rows.end).map(range).collect();
        let precision = self.slabs.variant.precision;
        self.request(&ranges)?.read(|bytes| {
            problem.fields(rows.clone(), |y| {
                let values = read_reals(&bytes[(y - rows.start) * row_bytes..][..row_bytes], precision);
                values
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&[excess, ux, uy, _]| Moments { excess_density: excess, velocity: [ux, uy] })
                    .collect()
            })
        })
    }

    pub(super) fn request_preview(&mut self, side: usize) -> Result<Preview> {
        let row_bytes = self.sample(side);
        let parts: Vec<Range<usize>> = self.slabs.partition.owned.iter().map(|owned| block_rows(owned, side)).collect();
        let ranges: Vec<_> =
            parts.iter().enumerate().map(|(slab, rows)| self.spare(slab, 0..rows.len(), row_bytes)).collect();
        let download = self.request(&ranges)?;
        let (grid, units, precision) =
            (self.slabs.problem.grid(), self.slabs.problem.units, self.slabs.variant.precision);
        let quantities = self.slabs.problem.physics.quantities.fields.clone();
        let add_up = move |mut bytes: &[u8]| {
            let mut blocks = BlockSums::new(&quantities, grid, side);
            for rows in parts {
                let (own, rest) = bytes.split_at(rows.len() * row_bytes);
                blocks.add_moments(rows, units, |y| {
                    let values = read_reals(&own[y * row_bytes..][..row_bytes], precision);
                    let block = |&[excess_density, ux, uy, fluid_sites]: &[f64; 4]| SummedMoments {
                        sum: Moments { excess_density, velocity: [ux, uy] },
                        fluid_sites,
                    };
                    values.as_chunks().0.iter().map(block).collect()
                });
                bytes = rest;
            }
            blocks.means()
        };
        Ok(Box::new(move || download.read(add_up)))
    }
}

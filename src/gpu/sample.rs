//! Fields and previews. They are made in the spare populations, so they cost no memory on the GPU.
//!
//! The device sums the sites' moments. The host turns those into each of the physics' field quantities.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::bindings::{Output, SlabBindings};
use super::coupling::CoupledTerms;
use super::dispatch::dispatch;
use super::reals::read_reals;
use super::shader::{HELPER_WORKGROUP, KernelSpec};
use super::slabs::Slabs;
use super::state::DeviceState;
use super::transfer::{BufferSpan, Download, StagingPool};
use crate::error::Result;
use crate::fields::{BlockSums, FieldSet, SummedMoments};
use crate::physics::Moments;
use crate::physics::quantities::FieldQuantity;
use crate::problem::Problem;
use crate::solver::{Precision, Preview};

/// How the samples of one block size are stored.
#[derive(Clone, Copy)]
struct SampleRows {
    /// Of one row of blocks.
    bytes: usize,
    precision: Precision,
    coupled: CoupledTerms,
}

/// The numbers that `sample.wgsl` writes for a block.
fn block_length(coupled: CoupledTerms) -> usize {
    4 + 2 * usize::from(coupled.scalar) + usize::from(coupled.rheology)
}

impl SampleRows {
    fn of(slabs: &Slabs, side: usize) -> SampleRows {
        let precision = slabs.config.precision;
        let coupled = slabs.config.coupled;
        let across = slabs.partition.extent.nx.div_ceil(side);
        SampleRows { bytes: across * block_length(coupled) * precision.real_bytes(), precision, coupled }
    }

    fn block(self, numbers: &[f64]) -> SummedMoments {
        let [scalar, scalar_sites] = if self.coupled.scalar { [numbers[4], numbers[5]] } else { [0.0; 2] };
        let viscosity = if self.coupled.rheology { numbers[numbers.len() - 1] } else { 0.0 };
        let sum = Moments { excess_density: numbers[0], velocity: [numbers[1], numbers[2]], scalar, viscosity };
        SummedMoments { sum, fluid_sites: numbers[3], scalar_sites }
    }

    /// Those of the `rows` of a problem, from `samples` of single sites.
    fn fields(self, problem: &Problem, rows: Range<usize>, samples: &[u8]) -> FieldSet {
        let mut fields = problem.fields(rows.clone(), |y| self.read(samples, y - rows.start, |site| site.sum));
        if problem.motion.is_none() {
            return fields;
        }
        let is_empty = |row: usize| self.read(samples, row, |site| site.fluid_sites == 0.0);
        let empty: Vec<Vec<bool>> = (0..rows.len()).into_par_iter().map(is_empty).collect();
        for (y, row) in empty.iter().enumerate() {
            for x in (0..row.len()).filter(|x| row[*x]) {
                fields.cover([x, y]);
            }
        }
        fields
    }

    /// Converts each block of `row` in `samples`.
    fn read<T>(self, samples: &[u8], row: usize, convert: impl Fn(SummedMoments) -> T) -> Vec<T> {
        let reals = read_reals(&samples[row * self.bytes..][..self.bytes], self.precision);
        reals.chunks_exact(block_length(self.coupled)).map(|numbers| convert(self.block(numbers))).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct HeldSamples {
    slab: usize,
    step: u64,
    block_side: usize,
}

pub struct Sampler {
    pipeline: wgpu::ComputePipeline,
    /// For each slab.
    bindings: Vec<SlabBindings>,
    pool: StagingPool,
    /// What the spare buffer that was last written holds.
    held: Option<HeldSamples>,
}

/// The rows of blocks that `rows` reach.
fn block_rows(rows: &Range<usize>, side: usize) -> Range<usize> {
    rows.start / side..rows.end.div_ceil(side)
}

impl Sampler {
    pub fn new(slabs: &mut Slabs, pool: StagingPool) -> Result<Sampler> {
        let bindings =
            (0..slabs.slabs.len()).map(|slab| slabs.bind(slab, "sample", &[], Output::Spare)).collect::<Result<_>>()?;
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
        let stored = SampleRows::of(&state.slabs, 1);
        let parts: Vec<_> = state.slabs.partition.split(first_row + rows.start..first_row + rows.end).collect();
        let mut fields = Vec::new();
        for part in parts {
            let partition = &state.slabs.partition;
            let slab = partition.locate(part.start).slab;
            let first_owned = partition.owned[slab].start;
            let download = self.fetch(state, slab, 1, part.start - first_owned..part.end - first_owned)?;
            let own = part.start - first_row..part.end - first_row;
            fields.push(download.read(|samples| stored.fields(member, own, samples))?);
        }
        Ok(FieldSet::joined(&member.physics.quantities.fields, member.grid().nx, fields))
    }

    /// Starts to fetch the means of `quantities` over blocks of `side` sites.
    pub fn preview(&mut self, state: &mut DeviceState, quantities: &[FieldQuantity], side: usize) -> Result<Preview> {
        let stored = SampleRows::of(&state.slabs, side);
        // A site is its own mean, so the fields need no sums.
        if side == 1 && state.slabs.slabs.len() == 1 {
            let problem = Arc::clone(&state.slabs.problem);
            let rows = 0..problem.grid().ny;
            let download = self.fetch(state, 0, side, rows.clone())?;
            let fields = move |samples: &[u8]| stored.fields(&problem, rows, samples);
            return Ok(Box::new(move || download.read(fields)));
        }
        let mut downloads = Vec::new();
        for (slab, owned) in state.slabs.partition.owned.clone().iter().enumerate() {
            // Two slabs may each have a part of one row of blocks.
            let rows = block_rows(owned, side);
            downloads.push((rows.clone(), self.fetch(state, slab, side, 0..rows.len())?));
        }
        let grid = state.slabs.problem.grid();
        let units = state.slabs.problem.units;
        let quantities = quantities.to_vec();
        Ok(Box::new(move || {
            let mut blocks = BlockSums::new(&quantities, grid, side);
            for (rows, download) in downloads {
                download.read(|own| blocks.add_moments(rows, units, |y| stored.read(own, y, |block| block)))?;
            }
            Ok(blocks.means())
        }))
    }

    /// Starts to fetch some of a slab's `rows` of blocks of `side` sites. It sums them unless that has just been done.
    fn fetch(&mut self, state: &mut DeviceState, slab: usize, side: usize, rows: Range<usize>) -> Result<Download> {
        let wanted = HeldSamples { slab, step: state.step, block_side: side };
        if self.held != Some(wanted) {
            self.held = Some(wanted);
            let partition = &state.slabs.partition;
            let blocks = partition.extent.nx.div_ceil(side) * block_rows(&partition.owned[slab], side).len();
            let offset = state.schedule_reading(side as u64);
            let bindings = &self.bindings[slab][state.phase];
            let pass = state.pass();
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, bindings, &[offset]);
            dispatch(pass, blocks.div_ceil(HELPER_WORKGROUP as usize));
        }
        let row_bytes = SampleRows::of(&state.slabs, side).bytes;
        let bytes = (rows.start * row_bytes) as u64..(rows.end * row_bytes) as u64;
        let span = BufferSpan { buffer: state.slabs.spare(slab, state.phase).clone(), bytes };
        self.pool.download(state, &[span])
    }
}

//! The sums of the mean and the velocity of the steady test, kept on the device.
//!
//! They are in f64 and in the case's units, as a checkpoint stores them. So an adapter without f64 leaves them to the host.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::bindings::{Output, SlabBindings};
use super::dispatch::dispatch;
use super::partition::overlap;
use super::regions::Region;
use super::shader::{HELPER_WORKGROUP, KernelSpec, STEADY_WORKGROUPS};
use super::slab_part::SlabPart;
use super::slabs::Slabs;
use super::state::DeviceState;
use super::transfer::{BufferSpan, StagingPool, upload};
use crate::error::Result;
use crate::grid::centre;
use crate::level::PressurePlane;
use crate::physics::quantities::{PRESSURE, UX, UY};
use crate::problem::Problem;
use crate::solver::{AfterComparing, KeptArray, Memory, VelocitySums, transfer_bands};

// The arguments of `steady.wgsl`.
const COMPARE: u64 = 0;
const REPLACE: u64 = 1;

/// What comes before the sums of `mean.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MeanHead {
    velocity_unit: f64,
    pressure_unit: f64,
    /// At the first site.
    level: f64,
    /// From one site to the next.
    level_rise: [f64; 2],
}

/// What comes first in the output of `steady.wgsl`. The result of each workgroup follows, and then the velocity.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SteadyHead {
    velocity_unit: f64,
    band_rows: f64,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SteadyResult {
    change: f64,
    velocity: f64,
    asymmetry: [f64; 2],
}

const STEADY_RESULTS: Range<usize> =
    size_of::<SteadyHead>()..size_of::<SteadyHead>() + STEADY_WORKGROUPS * size_of::<SteadyResult>();

/// How an array lies in its buffers, and what works on it.
struct ArrayForm {
    kernel: KernelSpec,
    head_bytes: usize,
    components: usize,
}

impl ArrayForm {
    fn of(array: KeptArray) -> ArrayForm {
        match array {
            KeptArray::MeanSums => {
                ArrayForm { kernel: KernelSpec::Mean, head_bytes: size_of::<MeanHead>(), components: 3 }
            }
            KeptArray::Velocity => {
                ArrayForm { kernel: KernelSpec::Steady, head_bytes: STEADY_RESULTS.end, components: 2 }
            }
        }
    }

    /// Where row `y` of a buffer starts.
    fn offset(&self, nx: usize, y: usize) -> u64 {
        (self.head_bytes + y * nx * self.components * size_of::<f64>()) as u64
    }
}

/// One slab's rows of an array.
struct KeptPart {
    rows: Range<usize>,
    buffer: wgpu::Buffer,
    pipeline: wgpu::ComputePipeline,
    bindings: SlabBindings,
}

impl KeptPart {
    fn record(&self, state: &mut DeviceState, argument: u64, workgroups: usize) -> Result<()> {
        let offset = state.schedule_reading(argument);
        let bindings = &self.bindings[state.phase];
        let pass = state.pass();
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bindings, &[offset]);
        dispatch(pass, workgroups);
        state.submit_if_full()
    }
}

/// Those of one flow. An array that has no room has no parts.
pub struct KeptArrays {
    problem: Arc<Problem>,
    /// Its place in a stack, or 0.
    member: usize,
    pool: StagingPool,
    mean: Vec<KeptPart>,
    velocity: Vec<KeptPart>,
}

impl KeptArrays {
    pub fn new(problem: Arc<Problem>, member: usize, pool: StagingPool) -> KeptArrays {
        KeptArrays { problem, member, pool, mean: Vec::new(), velocity: Vec::new() }
    }

    pub fn memory_bytes(&self) -> u64 {
        self.mean.iter().chain(&self.velocity).map(|part| part.buffer.size()).sum()
    }

    fn parts(&self, array: KeptArray) -> &[KeptPart] {
        match array {
            KeptArray::MeanSums => &self.mean,
            KeptArray::Velocity => &self.velocity,
        }
    }

    pub fn make_room(&mut self, slabs: &mut Slabs, array: KeptArray) -> bool {
        if !self.suits(slabs, array) {
            return false;
        }
        // The buffers may be more than the memory or a binding holds.
        let parts: Result<Vec<KeptPart>> =
            (0..slabs.slabs.len()).map(|slab| self.new_part(slabs, slab, array)).collect();
        let Ok(parts) = parts else { return false };
        match array {
            KeptArray::MeanSums => self.mean = parts,
            KeptArray::Velocity => self.velocity = parts,
        }
        true
    }

    fn suits(&self, slabs: &Slabs, array: KeptArray) -> bool {
        let form = ArrayForm::of(array);
        let fits_a_binding = form
            .offset(self.problem.grid().nx, slabs.partition.owned[0].len().min(self.problem.grid().ny))
            <= slabs.binding_limit();
        let has_a_kernel = match array {
            KeptArray::MeanSums => self.problem.physics.quantities.fields == [UX, UY, PRESSURE],
            // A site's mirror image must lie in its own slab, and the kernel does not watch a scalar.
            KeptArray::Velocity => slabs.slabs.len() == 1 && !slabs.config.coupled.scalar,
        };
        slabs.device.capabilities.f64 && slabs.config.memory != Some(Memory::Low) && fits_a_binding && has_a_kernel
    }

    fn new_part(&self, slabs: &mut Slabs, slab: usize, array: KeptArray) -> Result<KeptPart> {
        let form = ArrayForm::of(array);
        let pipeline = slabs.pipeline(form.kernel)?;
        let nx = self.problem.grid().nx;
        let part = SlabPart::all_of(slabs, slab, &[self.problem.owned_rows()]).swap_remove(self.member);
        let rectangle = part.rectangle(&Region { columns: 0..nx, rows: part.rows.clone() });
        let buffer = slabs.device.storage(&format!("slab {slab}: {array:?}"), form.offset(nx, part.rows.len()))?;
        let purpose = format!("{:?}", form.kernel);
        let bindings = slabs.bind(slab, &purpose, bytemuck::bytes_of(&rectangle), Output::Buffer(&buffer))?;
        if array == KeptArray::Velocity {
            let band_rows = transfer_bands(nx, part.rows.clone()).next().map_or(1, |band| band.len());
            let head = SteadyHead { velocity_unit: (UX.unit)(self.problem.units), band_rows: band_rows as f64 };
            slabs.device.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(&head));
        }
        Ok(KeptPart { rows: part.rows, buffer, pipeline, bindings })
    }

    pub fn add_to_mean(&self, state: &mut DeviceState, level: PressurePlane) -> Result<()> {
        let units = self.problem.units;
        for part in &self.mean {
            let head = MeanHead {
                velocity_unit: (UX.unit)(units),
                pressure_unit: (PRESSURE.unit)(units),
                level: level.pressure(units.to_case(centre([0, part.rows.start]))),
                level_rise: level.gradient.map(|gradient| gradient * units.dx),
            };
            state.batch.write(&state.slabs, &part.buffer, 0, bytemuck::bytes_of(&head));
            let sites = part.rows.len() * self.problem.grid().nx;
            part.record(state, 0, sites.div_ceil(HELPER_WORKGROUP as usize))?;
        }
        Ok(())
    }

    pub fn compare_velocity(&self, state: &mut DeviceState, after: AfterComparing) -> Result<VelocitySums> {
        let mut sums = VelocitySums::default();
        for part in &self.velocity {
            part.record(state, COMPARE, STEADY_WORKGROUPS)?;
            if after == AfterComparing::Replace {
                part.record(state, REPLACE, STEADY_WORKGROUPS)?;
            }
            let bytes = STEADY_RESULTS.start as u64..STEADY_RESULTS.end as u64;
            let download = self.pool.download(state, &[BufferSpan { buffer: part.buffer.clone(), bytes }])?;
            state.batch.finish(&state.slabs)?;
            for result in download.read(bytemuck::pod_collect_to_vec::<u8, SteadyResult>)? {
                sums.change += result.change;
                sums.velocity += result.velocity;
                sums.asymmetry = [0, 1].map(|axis| sums.asymmetry[axis] + result.asymmetry[axis]);
            }
        }
        Ok(sums)
    }

    fn spans(&self, array: KeptArray, rows: Range<usize>) -> Vec<BufferSpan> {
        let form = ArrayForm::of(array);
        let mut spans = Vec::new();
        for part in self.parts(array) {
            let shared = overlap(&part.rows, &rows);
            if !shared.is_empty() {
                let offset = |y: usize| form.offset(self.problem.grid().nx, y - part.rows.start);
                spans.push(BufferSpan { buffer: part.buffer.clone(), bytes: offset(shared.start)..offset(shared.end) });
            }
        }
        spans
    }

    pub fn read(&self, state: &mut DeviceState, array: KeptArray, rows: Range<usize>) -> Result<Vec<f64>> {
        self.pool.download(state, &self.spans(array, rows))?.read(bytemuck::pod_collect_to_vec)
    }

    pub fn write(&self, state: &mut DeviceState, array: KeptArray, rows: Range<usize>, values: &[f64]) -> Result<()> {
        upload(state, &self.spans(array, rows), bytemuck::cast_slice(values));
        // Only a submission frees the staging memory of the writes.
        state.submit()
    }
}

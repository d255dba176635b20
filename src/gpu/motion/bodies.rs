//! The buffers and the dispatches of the moving bodies.

use std::num::NonZeroU64;

use strum::VariantArray;

use super::slab::MotionBindings;
use super::tables::{MotionTables, read_states, state_bytes, states_as_bytes};
use crate::error::{Error, Result};
use crate::gpu::bindings::{MOTION_STORAGE_BUFFERS, STAGE_BYTES};
use crate::gpu::dispatch::dispatch;
use crate::gpu::shader::{KernelSpec, MotionKernel, MotionSizes, TILE_SIDE};
use crate::gpu::slabs::Slabs;
use crate::motion::{BodyRecord, BodySums, MOST_COUPLING_STEPS, Motion, SUM_COUNT};
use crate::solver::Precision;

/// The workgroups that share the listed tiles, for each of the adapter's cores. The host does not know how many those
/// are.
const WORKGROUPS_A_CORE: usize = 8;
/// Of one tile in the list.
const ENTRY_WORDS: usize = 2;

pub struct DeviceBodies {
    sizes: MotionSizes,
    precision: Precision,
    /// By `MotionKernel`.
    pipelines: Vec<wgpu::ComputePipeline>,
    slabs: Vec<MotionBindings>,
    /// The kernels' second group, which a stage is picked in.
    shared: wgpu::BindGroup,
    stage_stride: u32,
    /// It starts with the bodies' states.
    pub bodies: wgpu::Buffer,
    /// It starts with their sums.
    pub counters: wgpu::Buffer,
    /// In one slab.
    tiles: usize,
    step_workgroups: usize,
    pub memory_bytes: u64,
}

/// Where some dispatches belong.
#[derive(Clone, Copy)]
pub struct PassPlace {
    /// Of the buffers' rotation, before the pass.
    pub phase: usize,
    /// Of its block in the schedule, which holds so many `steps`.
    pub offset: u32,
    pub steps: u64,
}

/// Every `Stage` that a pass can be at, `stride` bytes apart.
fn stages(stride: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for steps in 1..=MOST_COUPLING_STEPS as u32 {
        for level in 0..MOST_COUPLING_STEPS as u32 {
            bytes.extend(bytemuck::bytes_of(&[level, steps]));
            bytes.resize(bytes.len().next_multiple_of(stride), 0);
        }
    }
    bytes
}

impl DeviceBodies {
    /// `None` if no body moves.
    pub fn new(slabs: &mut Slabs) -> Result<Option<DeviceBodies>> {
        match slabs.problem.motion.clone().zip(slabs.config.motion) {
            Some((motion, sizes)) => DeviceBodies::of(slabs, &motion, sizes).map(Some),
            None => Ok(None),
        }
    }

    fn of(slabs: &mut Slabs, motion: &Motion, sizes: MotionSizes) -> Result<DeviceBodies> {
        let limits = slabs.device.handle.limits();
        if limits.max_storage_buffers_per_shader_stage < MOTION_STORAGE_BUFFERS {
            let name = &slabs.device.capabilities.name;
            return Err(
                Error::machine(format!("{name} binds too few buffers for moving bodies")).help("use --backend cpu")
            );
        }
        let kernels = Vec::from_iter(MotionKernel::VARIANTS.iter().map(|kernel| KernelSpec::Motion(*kernel)));
        slabs.compile(&kernels)?;
        let pipelines = kernels.into_iter().map(|kernel| slabs.pipeline(kernel)).collect::<Result<_>>()?;

        let device = &slabs.device;
        let precision = slabs.config.precision;
        let extent = slabs.partition.extent;
        let tiles = extent.nx.div_ceil(TILE_SIDE) * extent.rows.div_ceil(TILE_SIDE);
        let mut tables = MotionTables::new(motion, precision);
        let shapes = device.storage_with("shapes of the moving bodies", bytemuck::cast_slice(&tables.shapes))?;
        let tile_words = tiles * (ENTRY_WORDS + sizes.pieces.div_ceil(u32::BITS as usize));
        // A binding must hold the whole of the shaders' struct, which is padded to its widest vector.
        let body_bytes = (tables.bodies.len() + tile_words * size_of::<u32>()).next_multiple_of(size_of::<[f64; 4]>());
        tables.bodies.resize(body_bytes, 0);
        let bodies = device.storage_with("moving bodies", &tables.bodies)?;
        let counters = device.storage("sums of the moving bodies", (sum_bytes(sizes) + size_of::<u32>()) as u64)?;
        let largest = [&shapes, &bodies, &counters].map(wgpu::Buffer::size).into_iter().max().unwrap_or(0);
        if largest > device.capabilities.max_binding_bytes {
            return Err(Error::at("body", "the tables of the moving bodies do not fit one binding of this GPU")
                .help("use fewer or simpler bodies, or --backend cpu"));
        }
        let scratch = device.storage("populations near the moving bodies", slabs.state(0, 0).size())?;
        let stage_stride = limits.min_uniform_buffer_offset_alignment;
        let stages = device.uniform_with("stages of a pass", &stages(stage_stride as usize))?;
        let stage = wgpu::BufferBinding { buffer: &stages, offset: 0, size: NonZeroU64::new(STAGE_BYTES) };
        let resources =
            [bodies.as_entire_binding(), counters.as_entire_binding(), wgpu::BindingResource::Buffer(stage)];
        let entries =
            Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some("moving bodies"),
            layout: &slabs.motion_bindings,
            entries: &entries,
        };
        Ok(DeviceBodies {
            shared: device.handle.create_bind_group(&descriptor),
            slabs: (0..slabs.slabs.len()).map(|slab| MotionBindings::new(slabs, slab, &shapes, &scratch)).collect(),
            memory_bytes: [&shapes, &bodies, &counters, &scratch].map(wgpu::Buffer::size).iter().sum(),
            step_workgroups: tiles.min(WORKGROUPS_A_CORE * device.capabilities.cores),
            sizes,
            precision,
            pipelines,
            stage_stride,
            bodies,
            counters,
            tiles,
        })
    }

    fn start(&self, pass: &mut wgpu::ComputePass<'_>, kernel: MotionKernel, level: u64, steps: u64) {
        pass.set_pipeline(&self.pipelines[kernel as usize]);
        pass.set_bind_group(1, &self.shared, &[((steps - 1) * MOST_COUPLING_STEPS + level) as u32 * self.stage_stride]);
    }

    /// Places the bodies, and finds the tiles of a `slab` that they are near.
    fn record_survey(&self, pass: &mut wgpu::ComputePass<'_>, slab: usize, place: PassPlace) {
        let threads = |kernel: MotionKernel, count: usize| count.div_ceil(kernel.workgroup() as usize);
        pass.set_bind_group(0, &self.slabs[slab].of_step(0, MOST_COUPLING_STEPS)[place.phase], &[place.offset]);
        self.start(pass, MotionKernel::PlaceBodies, 0, place.steps);
        dispatch(pass, 1 + threads(MotionKernel::PlaceBodies, self.sizes.bodies * place.steps as usize));
        self.start(pass, MotionKernel::ListTiles, 0, place.steps);
        dispatch(pass, threads(MotionKernel::ListTiles, self.tiles));
    }

    /// Puts right what a pass over one `slab` has made near the bodies. It spoils the state before that pass.
    pub fn record_steps(&self, pass: &mut wgpu::ComputePass<'_>, slab: usize, place: PassPlace) {
        self.record_survey(pass, slab, place);
        for level in 0..place.steps {
            pass.set_bind_group(0, &self.slabs[slab].of_step(level, place.steps)[place.phase], &[place.offset]);
            self.start(pass, MotionKernel::NearBodies, level, place.steps);
            dispatch(pass, self.step_workgroups);
        }
    }

    /// For the interval that ends with the last step of `place`.
    pub fn record_coupling(&self, pass: &mut wgpu::ComputePass<'_>, place: PassPlace) {
        pass.set_bind_group(0, &self.slabs[0].of_step(0, MOST_COUPLING_STEPS)[place.phase], &[place.offset]);
        self.start(pass, MotionKernel::CoupleBodies, 0, place.steps);
        dispatch(pass, 1);
    }

    /// Tells the kernels that read the state where the bodies are, at the one step of `place`.
    pub fn record_cover(&self, pass: &mut wgpu::ComputePass<'_>, place: PassPlace) {
        for (slab, bindings) in self.slabs.iter().enumerate() {
            self.record_survey(pass, slab, place);
            pass.set_bind_group(0, &bindings.cover[place.phase], &[place.offset]);
            self.start(pass, MotionKernel::Cover, 0, place.steps);
            dispatch(pass, self.tiles);
        }
    }

    /// How many bytes at the start of `bodies`, and of `counters`, the records are made of.
    pub fn record_bytes(&self) -> [u64; 2] {
        [state_bytes(self.sizes.bodies, self.precision), sum_bytes(self.sizes)].map(|bytes| bytes as u64)
    }

    /// From those bytes, end to end.
    pub fn read_records(&self, bytes: &[u8]) -> Vec<BodyRecord> {
        let (states, sums) = bytes.split_at(state_bytes(self.sizes.bodies, self.precision));
        let record = |state| BodyRecord { state, sums: BodySums::default() };
        let mut records = Vec::from_iter(read_states(states, self.precision).into_iter().map(record));
        let of_lanes: Vec<[i64; SUM_COUNT]> = bytemuck::pod_collect_to_vec(sums);
        for (index, sums) in of_lanes.into_iter().enumerate() {
            records[index % self.sizes.bodies].sums.absorb(&BodySums(sums));
        }
        records
    }

    /// The other way.
    pub fn records_as_bytes(&self, records: &[BodyRecord]) -> Vec<u8> {
        let mut bytes = states_as_bytes(&Vec::from_iter(records.iter().map(|record| record.state)), self.precision);
        let length = bytes.len() + sum_bytes(self.sizes);
        for record in records {
            bytes.extend(bytemuck::bytes_of(&record.sums.0));
        }
        bytes.resize(length, 0);
        bytes
    }
}

fn sum_bytes(sizes: MotionSizes) -> usize {
    sizes.sum_lanes() * sizes.bodies * size_of::<[i64; SUM_COUNT]>()
}

//! A problem's buffers on the device, and the kernels that are compiled for them.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU64;
use std::sync::Arc;

use rayon::prelude::*;
use strum::VariantArray;

use super::bindings::{
    Binding, Output, SlabBindings, SlabBuffers, bind_group_layout, motion_group_layout, pipeline_layout,
};
use super::coupling::coupling;
use super::device::Device;
use super::partition::{HaloCopy, Partition};
use super::rotation::Rotation;
use super::shader::{KernelSpec, ShaderConfig, kernel_source};
use super::tables::{BoundaryTables, push_model};
use crate::error::{Error, Result};
use crate::physics::Controls;
use crate::problem::Problem;

/// The most dispatches, and about the most bytes of their signals, in one submission.
const SCHEDULE_BLOCKS: usize = 1024;
const SCHEDULE_BYTES: usize = 1 << 20;

/// All of a slab's buffers but its populations.
pub struct Slab {
    pub models: wgpu::Buffer,
    pub flags: wgpu::Buffer,
    /// Where bodies move: the same, with the sites that they cover at the last reading flagged as solid.
    covered_flags: Option<wgpu::Buffer>,
    links: wgpu::Buffer,
    pub force: wgpu::Buffer,
}

impl Slab {
    fn new(
        device: &Device,
        problem: &Problem,
        config: &ShaderConfig,
        partition: &Partition,
        index: usize,
    ) -> Result<Slab> {
        let extent = partition.extent;
        let mut tables = BoundaryTables::default();
        if config.flagged {
            let rows: Vec<_> = partition.grid_rows(index).map(|y| &problem.geometry.rows[y]).collect();
            tables = BoundaryTables::new(&rows, extent, config);
        }
        let mut models = Vec::new();
        for member in problem.members() {
            push_model(&mut models, config.precision, member.physics.flow(), &partition.owned[index], &tables);
        }
        let label = |contents: &str| format!("slab {index}: {contents}");
        let sites = (extent.pitch * extent.rows) as u64;
        let flags = |contents: &str| device.storage_with(&label(contents), bytemuck::cast_slice(&tables.flags));
        Ok(Slab {
            models: device.uniform_with(&label("models"), &models)?,
            flags: flags("flags")?,
            covered_flags: config.motion.map(|_| flags("flags with the moving bodies")).transpose()?,
            links: device.storage_with(&label("links"), &tables.links)?,
            force: device.storage(&label("planes of force"), sites * config.force_bytes() as u64)?,
        })
    }

    fn memory_bytes(&self) -> u64 {
        let always = [&self.models, &self.flags, &self.links, &self.force];
        always.into_iter().chain(&self.covered_flags).map(wgpu::Buffer::size).sum()
    }

    /// For the kernels that only read the state.
    pub fn flags_to_read(&self) -> &wgpu::Buffer {
        self.covered_flags.as_ref().unwrap_or(&self.flags)
    }
}

pub struct Slabs {
    pub device: Arc<Device>,
    pub problem: Arc<Problem>,
    /// For each member.
    pub controls: Vec<Controls>,
    pub config: ShaderConfig,
    pub partition: Partition,
    pub slabs: Vec<Slab>,
    pub rotation: Rotation,
    populations: Vec<wgpu::Buffer>,
    /// Blocks of `block_bytes`, one for each pass of a submission.
    pub schedule: wgpu::Buffer,
    pub block_bytes: usize,
    /// The shaders' `Coupling` of each member.
    pub couplings: wgpu::Buffer,
    halo_copies: Vec<HaloCopy>,
    binding_limit: u64,
    bindings: wgpu::BindGroupLayout,
    pub motion_bindings: wgpu::BindGroupLayout,
    pipelines: HashMap<KernelSpec, wgpu::ComputePipeline>,
}

impl Slabs {
    /// For passes of up to `depth` steps, with no binding larger than `limit`.
    pub fn new(
        device: Arc<Device>,
        problem: Arc<Problem>,
        config: ShaderConfig,
        depth: usize,
        limit: u64,
    ) -> Result<Slabs> {
        let partition = Partition::new(&problem, &config, depth, limit)?;
        if config.members > 1 && partition.owned.len() > 1 {
            let finding = "a stack of flows does not fit one binding";
            return Err(Error::at("solver.max_binding_bytes", finding).help("allow more"));
        }
        let mut slabs = Vec::new();
        for index in 0..partition.owned.len() {
            slabs.push(Slab::new(&device, &problem, &config, &partition, index)?);
        }
        let rotation = Rotation::new(slabs.len(), config.memory);
        let slab_bytes = partition.extent.pitch * partition.extent.rows * config.site_bytes();
        let mut populations = Vec::new();
        for index in 0..rotation.buffers() {
            populations.push(device.storage(&format!("populations {index}"), slab_bytes as u64)?);
        }
        // A block holds its dispatch's argument, and then the signals.
        let block_reals = 1 + depth * config.members * config.signals();
        let alignment = device.handle.limits().min_storage_buffer_offset_alignment as usize;
        let block_bytes = (block_reals * config.precision.real_bytes()).next_multiple_of(alignment);
        let blocks = (SCHEDULE_BYTES / block_bytes).clamp(1, SCHEDULE_BLOCKS);
        let members = problem.members().into_iter().take(config.couplings());
        let couplings = Vec::from_iter(
            members.flat_map(|member| coupling(&member.physics, member.physics.flow(), config.precision)),
        );
        Ok(Slabs {
            couplings: device.uniform_with("couplings", &couplings)?,
            schedule: device.storage("schedule", (blocks * block_bytes) as u64)?,
            halo_copies: partition.halo_copies(),
            bindings: bind_group_layout(&device),
            motion_bindings: motion_group_layout(&device),
            pipelines: HashMap::new(),
            binding_limit: limit,
            controls: problem.no_controls(),
            device,
            problem,
            config,
            partition,
            slabs,
            rotation,
            populations,
            block_bytes,
        })
    }

    pub fn memory_bytes(&self) -> u64 {
        let tables: u64 = self.slabs.iter().map(Slab::memory_bytes).sum();
        let populations: u64 = self.populations.iter().map(wgpu::Buffer::size).sum();
        tables + populations + self.schedule.size()
    }

    /// The buffer that holds the populations of `slab`.
    pub fn state(&self, slab: usize, phase: usize) -> &wgpu::Buffer {
        &self.populations[self.rotation.state(slab, phase)]
    }

    /// A buffer that `slab` may use until the next pass, or until another slab does.
    pub fn spare(&self, slab: usize, phase: usize) -> &wgpu::Buffer {
        &self.populations[self.rotation.spare(slab, phase)]
    }

    /// Puts every buffer of populations back to fluid at rest.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        for buffer in &self.populations {
            encoder.clear_buffer(buffer, 0, None);
        }
    }

    pub fn binding_limit(&self) -> u64 {
        self.binding_limit
    }

    /// Compiles those of `kernels` that are new, side by side.
    pub fn compile(&mut self, kernels: &[KernelSpec]) -> Result<()> {
        let groups = [Some(&self.bindings), Some(&self.motion_bindings)];
        let new: HashSet<KernelSpec> =
            kernels.iter().copied().filter(|kernel| !self.pipelines.contains_key(kernel)).collect();
        let compile = |kernel: KernelSpec| {
            let group_count = if matches!(kernel, KernelSpec::Motion(_)) { 2 } else { 1 };
            let layout = pipeline_layout(&self.device, &groups[..group_count]);
            let source = kernel_source(&self.config, self.partition.extent, kernel);
            Ok((kernel, self.device.pipeline(&format!("{kernel:?}"), &source, Some(&layout))?))
        };
        let compiled: Vec<_> = new.into_par_iter().map(compile).collect::<Result<_>>()?;
        self.pipelines.extend(compiled);
        Ok(())
    }

    /// Compiles `kernel`, unless that has been done.
    pub fn pipeline(&mut self, kernel: KernelSpec) -> Result<wgpu::ComputePipeline> {
        if !self.pipelines.contains_key(&kernel) {
            self.compile(&[kernel])?;
        }
        Ok(self.pipelines[&kernel].clone())
    }

    /// Binds a slab for `purpose`, with a list of `work`.
    pub fn bind(&self, index: usize, purpose: &str, work: &[u8], output: Output) -> Result<SlabBindings> {
        let slab = &self.slabs[index];
        let destination = |phase: usize| match output {
            Output::NextState => self.state(index, self.rotation.next(phase)),
            Output::Spare => self.spare(index, phase),
            Output::Buffer(buffer) => buffer,
        };
        let largest = destination(0).size().max(work.len().max(self.block_bytes) as u64);
        if largest > self.binding_limit {
            let finding = "the tables of this case's boundaries do not fit one binding";
            return Err(Error::at("solver.max_binding_bytes", finding).help(format!("allow at least {largest} bytes")));
        }
        let work = self.device.storage_with(&format!("slab {index}: work of {purpose}"), work)?;
        let flags = if matches!(output, Output::NextState) { &slab.flags } else { slab.flags_to_read() };
        Ok(self.bind_buffers(index, purpose, |phase| SlabBuffers {
            source: self.state(index, phase).clone(),
            destination: destination(phase).clone(),
            flags: flags.clone(),
            work: work.clone(),
        }))
    }

    /// The same with the `buffers` that the caller gives for each phase.
    pub fn bind_buffers(&self, index: usize, purpose: &str, buffers: impl Fn(usize) -> SlabBuffers) -> SlabBindings {
        let slab = &self.slabs[index];
        let bind_group = |phase: usize| {
            let SlabBuffers { source, destination, flags, work } = buffers(phase);
            let resource = |binding: Binding| match binding {
                Binding::Couplings => self.couplings.as_entire_binding(),
                Binding::Models => slab.models.as_entire_binding(),
                Binding::Source => source.as_entire_binding(),
                Binding::Destination => destination.as_entire_binding(),
                Binding::Flags => flags.as_entire_binding(),
                Binding::Links | Binding::Records => slab.links.as_entire_binding(),
                Binding::Schedule => self.schedule_block(),
                Binding::ForcePlanes => slab.force.as_entire_binding(),
                Binding::Work => work.as_entire_binding(),
            };
            let entry =
                |binding: &Binding| wgpu::BindGroupEntry { binding: *binding as u32, resource: resource(*binding) };
            self.device.handle.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(&format!("slab {index}: {purpose} in phase {phase}")),
                layout: &self.bindings,
                entries: &Binding::VARIANTS.iter().map(entry).collect::<Vec<_>>(),
            })
        };
        (0..self.rotation.phases()).map(bind_group).collect()
    }

    fn schedule_block(&self) -> wgpu::BindingResource<'_> {
        let size = NonZeroU64::new(self.block_bytes as u64);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.schedule, offset: 0, size })
    }

    pub fn has_halos(&self) -> bool {
        !self.halo_copies.is_empty()
    }

    /// Renews the halos of the state.
    pub fn exchange_halos(&self, encoder: &mut wgpu::CommandEncoder, phase: usize) {
        for copy in &self.halo_copies {
            let source = self.state(copy.from.slab, phase);
            let destination = self.state(copy.to.slab, phase);
            let sent = self.partition.byte_ranges(&self.config, copy.from.row, copy.rows);
            let received = self.partition.byte_ranges(&self.config, copy.to.row, copy.rows);
            for (from, to) in sent.zip(received) {
                encoder.copy_buffer_to_buffer(source, from.start, destination, to.start, from.end - from.start);
            }
        }
    }
}

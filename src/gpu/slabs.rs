//! A problem's buffers on the device, and the kernels that are compiled for them.

use std::collections::HashMap;
use std::num::NonZeroU64;
use std::sync::Arc;

use rayon::prelude::*;

use super::device::Device;
use super::partition::{HaloCopy, Partition};
use super::shader::{Entry, Variant};
use super::tables::{flags_and_links, model_bytes, push_reals};
use crate::error::{Error, Result};
use crate::lattice::Q;
use crate::problem::Problem;

/// The most dispatches, and about the most bytes of their signals, in one submission.
const SCHEDULE_BLOCKS: usize = 1024;
const SCHEDULE_BYTES: usize = 1 << 20;

pub struct Slab {
    /// The state, and the spare that the next pass writes. They change roles after every pass.
    pub populations: [wgpu::Buffer; 2],
    model: wgpu::Buffer,
    flags: wgpu::Buffer,
    links: wgpu::Buffer,
    force: wgpu::Buffer,
}

pub struct Slabs {
    pub device: Arc<Device>,
    pub problem: Arc<Problem>,
    pub variant: Variant,
    pub partition: Partition,
    pub slabs: Vec<Slab>,
    /// Blocks of `block_bytes`, one for each pass of a submission.
    pub schedule: wgpu::Buffer,
    pub block_bytes: usize,
    halo_copies: Vec<HaloCopy>,
    binding_limit: u64,
    bindings: wgpu::BindGroupLayout,
    pipelines: HashMap<Entry, wgpu::ComputePipeline>,
}

/// A slab's bind group for each of its two buffers as the state.
pub type Bound = [wgpu::BindGroup; 2];

fn binding_layout(device: &Device) -> wgpu::BindGroupLayout {
    let entry = |binding: u32| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: match binding {
                0 => wgpu::BufferBindingType::Uniform,
                _ => wgpu::BufferBindingType::Storage { read_only: binding != 2 },
            },
            has_dynamic_offset: binding == 5,
            min_binding_size: None,
        },
        count: None,
    };
    let entries: Vec<_> = (0..8).map(entry).collect();
    device.handle.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

impl Slabs {
    /// For passes of up to `depth` steps, with no binding larger than `limit`.
    pub fn new(
        device: Arc<Device>,
        problem: Arc<Problem>,
        variant: Variant,
        depth: usize,
        limit: u64,
    ) -> Result<Slabs> {
        let partition = Partition::new(&problem, &variant, depth, limit)?;
        if variant.members > 1 && partition.owned.len() > 1 {
            return Err(
                Error::at("solver.max_binding_bytes", "a stack of flows does not fit one binding").help("allow more")
            );
        }
        let (precision, extent) = (variant.precision, partition.extent);
        let sites = (extent.pitch * extent.rows) as u64;
        let slab = |index: usize| {
            let rows: Vec<_> = partition.grid_rows(index).map(|y| &problem.geometry.rows[y]).collect();
            let (flags, links) =
                if variant.flagged { flags_and_links(&rows, extent.pitch, precision) } else { Default::default() };
            let of_member = |member: &Problem| model_bytes(member.physics.flow(), precision, &partition.owned[index]);
            let models: Vec<u8> = problem.members().into_iter().flat_map(of_member).collect();
            let model =
                device.buffer(models.len() as u64, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST)?;
            device.queue.write_buffer(&model, 0, &models);
            let populations = || device.storage(sites * (Q * precision.bytes()) as u64);
            Ok(Slab {
                populations: [populations()?, populations()?],
                model,
                flags: device.storage_with(bytemuck::cast_slice(&flags))?,
                links: device.storage_with(&links)?,
                force: device.storage(sites * (2 * precision.real_bytes() * variant.force_planes) as u64)?,
            })
        };
        let slabs = (0..partition.owned.len()).map(slab).collect::<Result<_>>()?;
        let alignment = device.handle.limits().min_storage_buffer_offset_alignment as usize;
        let block_bytes =
            ((1 + depth * variant.members * variant.signals()) * precision.real_bytes()).next_multiple_of(alignment);
        let blocks = (SCHEDULE_BYTES / block_bytes).clamp(1, SCHEDULE_BLOCKS);
        Ok(Slabs {
            schedule: device.storage((blocks * block_bytes) as u64)?,
            halo_copies: partition.halo_copies(),
            bindings: binding_layout(&device),
            pipelines: HashMap::new(),
            binding_limit: limit,
            device,
            problem,
            variant,
            partition,
            slabs,
            block_bytes,
        })
    }

    pub fn memory_bytes(&self) -> u64 {
        let buffers =
            self.slabs.iter().flat_map(|s| s.populations.iter().chain([&s.model, &s.flags, &s.links, &s.force]));
        buffers.chain([&self.schedule]).map(wgpu::Buffer::size).sum()
    }

    /// Compiles those of `entries` that are new, side by side.
    pub fn pipelines(&mut self, entries: &[Entry]) -> Result<Vec<wgpu::ComputePipeline>> {
        let descriptor =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&self.bindings)], ..Default::default() };
        let layout = self.device.handle.create_pipeline_layout(&descriptor);
        let new: std::collections::HashSet<Entry> =
            entries.iter().copied().filter(|e| !self.pipelines.contains_key(e)).collect();
        let compile = |entry: Entry| {
            Ok((entry, self.device.pipeline(&self.variant.source(self.partition.extent, entry), Some(&layout))?))
        };
        let compiled: Vec<_> = new.into_par_iter().map(compile).collect::<Result<_>>()?;
        self.pipelines.extend(compiled);
        Ok(entries.iter().map(|entry| self.pipelines[entry].clone()).collect())
    }

    /// Binds a slab with a list of `work`. The kernel writes to `output`, or else to the spare populations.
    pub fn bind(&self, index: usize, work: &[[u32; 4]], output: Option<&wgpu::Buffer>) -> Result<Bound> {
        let (slab, work) = (&self.slabs[index], self.device.storage_with(bytemuck::cast_slice(work))?);
        let largest = work.size().max(self.block_bytes as u64).max(output.map_or(0, wgpu::Buffer::size));
        if largest > self.binding_limit {
            return Err(Error::at(
                "solver.max_binding_bytes",
                "the tables of this case's boundaries do not fit one binding",
            )
            .help(format!("allow at least {largest} bytes")));
        }
        let group = |state: usize| {
            let output = output.unwrap_or(&slab.populations[1 - state]);
            let buffers = [
                &slab.model,
                &slab.populations[state],
                output,
                &slab.flags,
                &slab.links,
                &self.schedule,
                &slab.force,
                &work,
            ];
            let entry = |(binding, buffer): (u32, _)| {
                let size = NonZeroU64::new(self.block_bytes as u64).filter(|_| binding == 5);
                wgpu::BindGroupEntry {
                    binding,
                    resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size }),
                }
            };
            let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
            self.device.handle.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.bindings,
                entries: &entries,
            })
        };
        Ok([group(0), group(1)])
    }

    pub fn has_halos(&self) -> bool {
        !self.halo_copies.is_empty()
    }

    pub fn exchange_halos(&self, encoder: &mut wgpu::CommandEncoder, state: usize) {
        for copy in &self.halo_copies {
            let [from, to] =
                [copy.from, copy.to].map(|(_, row)| self.partition.byte_ranges(&self.variant, row, copy.rows));
            let [source, destination] = [copy.from, copy.to].map(|(slab, _)| &self.slabs[slab].populations[state]);
            for (from, to) in from.zip(to) {
                encoder.copy_buffer_to_buffer(source, from.start, destination, to.start, from.end - from.start);
            }
        }
    }

    /// Uploads the planes of force that `step` needs. They land before the next submission.
    pub fn refresh_force(&self, step: u64, starting: bool) {
        let (forcing, extent, precision) =
            (&self.problem.physics.parameters.force, self.partition.extent, self.variant.precision);
        for plane in if starting {
            forcing.first_planes(step, self.variant.force_planes)
        } else {
            forcing.stale_planes(step, self.variant.force_planes)
        } {
            let row_bytes = |y: usize| {
                let ([gx, gy], mut bytes) = (forcing.plane_row(plane, step, extent.nx, y), Vec::new());
                push_reals(&mut bytes, precision, gx.into_iter().zip(gy).flat_map(<[f64; 2]>::from));
                bytes.resize(2 * precision.real_bytes() * extent.pitch, 0);
                bytes
            };
            for (index, slab) in self.slabs.iter().enumerate() {
                let rows: Vec<Vec<u8>> =
                    self.partition.grid_rows(index).collect::<Vec<_>>().into_par_iter().map(row_bytes).collect();
                self.device.queue.write_buffer(
                    &slab.force,
                    (plane * extent.rows * rows[0].len()) as u64,
                    &rows.concat(),
                );
            }
        }
    }
}

//! A plain copy on the GPU: the yardstick for the kernels.

use std::sync::Arc;

use super::adapter::Adapter;
use super::device::{Device, Readback, dispatch};
use crate::error::Result;

/// The last words of the source, which are looked for after the copies.
const MARK: [u32; 4] = [9, 2, 1, 36];

pub struct Copier {
    device: Arc<Device>,
    pipeline: wgpu::ComputePipeline,
    buffers: [wgpu::Buffer; 2],
    groups: [wgpu::BindGroup; 2],
}

impl Copier {
    /// For copies of `bytes`, or of as many as one binding holds.
    pub fn new(adapter: &Adapter, bytes: u64) -> Result<Copier> {
        let device = Device::open(adapter)?;
        let size = bytes.min(device.capabilities.max_binding_bytes) / 64 * 64;
        let pipeline = device.pipeline(super::shader::COPY, None)?;
        let buffers = [device.storage(size)?, device.storage(size)?];
        device.queue.write_buffer(&buffers[0], buffers[0].size() - 16, bytemuck::bytes_of(&MARK));
        let groups = [0, 1].map(|from: usize| {
            let entry = |binding: u32| wgpu::BindGroupEntry {
                binding,
                resource: buffers[(from + binding as usize) % 2].as_entire_binding(),
            };
            let layout = pipeline.get_bind_group_layout(0);
            device.handle.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout,
                entries: &[0, 1].map(entry),
            })
        });
        Ok(Copier { device, pipeline, buffers, groups })
    }

    pub fn bytes(&self) -> u64 {
        self.buffers[0].size()
    }

    /// Copies back and forth `times` times in all, and waits.
    pub fn run(&self, times: u64) -> Result<()> {
        for first in (0..times).step_by(256) {
            let mut encoder = self.device.encoder();
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            for time in first..times.min(first + 256) {
                pass.set_bind_group(0, &self.groups[time as usize % 2], &[]);
                dispatch(&mut pass, (self.bytes() as usize).div_ceil(16 * 256));
            }
            drop(pass);
            self.device.queue.submit([encoder.finish()]);
        }
        self.device.wait(None)
    }

    /// Whether the last words reached the second buffer.
    pub fn has_copied(&self) -> Result<bool> {
        let (staging, mut encoder) = (self.device.staging(16)?, self.device.encoder());
        encoder.copy_buffer_to_buffer(&self.buffers[1], self.bytes() - 16, &staging, 0, 16);
        let readback = Readback::after(&encoder, staging);
        self.device.queue.submit([encoder.finish()]);
        readback.read(&self.device, |bytes| bytes.starts_with(bytemuck::bytes_of(&MARK)))
    }
}

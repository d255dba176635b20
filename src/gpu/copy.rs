//! A plain copy on the GPU: the yardstick for the kernels.

use std::sync::Arc;

use super::adapter::Adapter;
use super::device::{Device, begin_compute_pass};
use super::dispatch::dispatch;
use super::readback::Readback;
use super::shader::COPY;
use crate::error::Result;

/// What one thread copies.
type CopiedWords = [u32; 4];

const THREAD_BYTES: u64 = size_of::<CopiedWords>() as u64;
/// As in `copy.wgsl`.
const WORKGROUP: u64 = 256;
/// The size of a copy is rounded down to whole cache lines.
const LINE_BYTES: u64 = 64;
/// It bounds the commands in one submission.
const COPIES_A_SUBMISSION: u64 = 256;
/// The last words of the source, which are looked for after the copies. Any would do but zeros.
const MARK: CopiedWords = [3, 1, 4, 1];

pub struct Copier {
    device: Arc<Device>,
    pipeline: wgpu::ComputePipeline,
    buffers: [wgpu::Buffer; 2],
    /// For a copy out of each buffer.
    groups: [wgpu::BindGroup; 2],
}

impl Copier {
    /// For copies of `bytes`, or of as many as one binding holds.
    pub fn new(adapter: &Adapter, bytes: u64) -> Result<Copier> {
        let device = Device::open(adapter)?;
        let size = bytes.min(device.capabilities.max_binding_bytes) / LINE_BYTES * LINE_BYTES;
        let pipeline = device.pipeline("copy", COPY, None)?;
        let first = device.storage("copy: first buffer", size)?;
        let second = device.storage("copy: second buffer", size)?;
        device.queue.write_buffer(&first, first.size() - THREAD_BYTES, bytemuck::bytes_of(&MARK));
        let groups = [
            device.bind_whole("copy forth", &pipeline, &[&first, &second]),
            device.bind_whole("copy back", &pipeline, &[&second, &first]),
        ];
        Ok(Copier { device, pipeline, buffers: [first, second], groups })
    }

    pub fn bytes(&self) -> u64 {
        self.buffers[0].size()
    }

    /// Copies back and forth `times` times in all, and waits.
    pub fn run(&self, times: u64) -> Result<()> {
        let workgroups = self.bytes().div_ceil(THREAD_BYTES * WORKGROUP) as usize;
        for first in (0..times).step_by(COPIES_A_SUBMISSION as usize) {
            let mut encoder = self.device.encoder("copies");
            let mut pass = begin_compute_pass(&mut encoder, "copies");
            pass.set_pipeline(&self.pipeline);
            for time in first..times.min(first + COPIES_A_SUBMISSION) {
                pass.set_bind_group(0, &self.groups[time as usize % 2], &[]);
                dispatch(&mut pass, workgroups);
            }
            drop(pass);
            self.device.queue.submit([encoder.finish()]);
        }
        self.device.wait(None)
    }

    /// Whether the last words reached the second buffer.
    pub fn has_copied(&self) -> Result<bool> {
        let staging = self.device.staging("copy: last words", THREAD_BYTES)?;
        let mut encoder = self.device.encoder("check of the copies");
        encoder.copy_buffer_to_buffer(&self.buffers[1], self.bytes() - THREAD_BYTES, &staging, 0, THREAD_BYTES);
        let readback = Readback::after(&encoder, staging);
        self.device.queue.submit([encoder.finish()]);
        readback.read(&self.device, |bytes| bytes.starts_with(bytemuck::bytes_of(&MARK)))
    }
}

//! A copy on the GPU: the yardstick for what memory can do.

use std::sync::Arc;

use super::adapter::Adapter;
use super::device::Device;
use super::repeated::{read_words, run_repeatedly};
use super::shader::{COPY, strided_copy_source};
use crate::error::Result;

/// What one workgroup copies, as in `copy.wgsl` and `strided_copy.wgsl`.
const WORKGROUP_WORDS: u64 = 256 * 4;
const WORD_BYTES: u64 = size_of::<u32>() as u64;
/// Two words near the end of the source, which are looked for after the copies. Any would do but zeros.
const MARK: [u32; 2] = [3, 1];

pub struct Copier {
    device: Arc<Device>,
    pipeline: wgpu::ComputePipeline,
    buffers: [wgpu::Buffer; 2],
    /// For a copy out of each buffer.
    groups: [wgpu::BindGroup; 2],
    stride: u64,
    workgroups: u64,
}

impl Copier {
    /// For copies within about `bytes`, or as many as one binding holds. With a `stride`, each thread copies single
    /// words that lie so many apart. Without one, it copies in the fastest way.
    pub fn new(adapter: &Adapter, bytes: u64, stride: Option<usize>) -> Result<Copier> {
        let device = Device::open(adapter)?;
        let pipeline = match stride {
            Some(stride) => device.pipeline("strided copy", &strided_copy_source(stride), None)?,
            None => device.pipeline("copy", COPY, None)?,
        };
        let stride = stride.unwrap_or(1) as u64;
        let workgroup_reach = WORKGROUP_WORDS * stride * WORD_BYTES;
        let workgroups = (bytes.min(device.capabilities.max_binding_bytes) / workgroup_reach).max(1);
        let first = device.storage("copy: first buffer", workgroups * workgroup_reach)?;
        let second = device.storage("copy: second buffer", workgroups * workgroup_reach)?;
        let groups = [
            device.bind_whole("copy forth", &pipeline, &[&first, &second]),
            device.bind_whole("copy back", &pipeline, &[&second, &first]),
        ];
        let copier = Copier { device, pipeline, buffers: [first, second], groups, stride, workgroups };
        copier.device.queue.write_buffer(&copier.buffers[0], copier.mark_offset(), bytemuck::bytes_of(&MARK));
        Ok(copier)
    }

    /// Those that one copy moves, without those that it skips.
    pub fn bytes(&self) -> u64 {
        self.workgroups * WORKGROUP_WORDS * WORD_BYTES
    }

    /// At the last word but one that is copied.
    fn mark_offset(&self) -> u64 {
        (self.bytes() - 2 * WORD_BYTES) * self.stride
    }

    /// Copies back and forth `times` times in all, and waits.
    pub fn run(&self, times: u64) -> Result<()> {
        run_repeatedly(&self.device, &self.pipeline, &self.groups, self.workgroups as usize, times)
    }

    /// Whether the mark reached the second buffer, but for a word that the stride skips.
    pub fn has_copied(&self) -> Result<bool> {
        let expected = if self.stride == 1 { MARK } else { [MARK[0], 0] };
        Ok(read_words(&self.device, &self.buffers[1], self.mark_offset())? == expected)
    }
}

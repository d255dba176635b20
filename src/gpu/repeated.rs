//! Runs a small kernel of its own many times, and reads a few of its words: what the yardsticks have in common.

use super::device::{Device, begin_compute_pass};
use super::dispatch::dispatch;
use super::readback::Readback;
use crate::error::Result;

/// It bounds the commands in one submission.
const DISPATCHES_A_SUBMISSION: u64 = 256;

/// Takes the `groups` in turns, `times` times in all, and waits.
pub fn run_repeatedly(
    device: &Device,
    pipeline: &wgpu::ComputePipeline,
    groups: &[wgpu::BindGroup],
    workgroups: usize,
    times: u64,
) -> Result<()> {
    for first in (0..times).step_by(DISPATCHES_A_SUBMISSION as usize) {
        let mut encoder = device.encoder("yardstick");
        let mut pass = begin_compute_pass(&mut encoder, "yardstick");
        pass.set_pipeline(pipeline);
        for time in first..times.min(first + DISPATCHES_A_SUBMISSION) {
            pass.set_bind_group(0, &groups[time as usize % groups.len()], &[]);
            dispatch(&mut pass, workgroups);
        }
        drop(pass);
        device.queue.submit([encoder.finish()]);
    }
    device.wait(None)
}

/// Those of `buffer` from the byte at `offset` on.
pub fn read_words<const N: usize>(device: &Device, buffer: &wgpu::Buffer, offset: u64) -> Result<[u32; N]> {
    let bytes = size_of::<[u32; N]>() as u64;
    let staging = device.staging("yardstick: words to check", bytes)?;
    let mut encoder = device.encoder("check of a yardstick");
    encoder.copy_buffer_to_buffer(buffer, offset, &staging, 0, bytes);
    let readback = Readback::after(&encoder, staging);
    device.queue.submit([encoder.finish()]);
    readback.read(device, |bytes| std::array::from_fn(|word| u32::from_le_bytes(bytes.as_chunks().0[word])))
}

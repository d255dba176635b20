//! Proof that submitted work was done.
//!
//! Metal abandons commands that take too long or run out of memory, and wgpu reports them as finished. The old
//! state would then pass for the new one. So the GPU counts the compute passes that reach their end, and each
//! submission ends by sending that count to the host.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use super::device::{Device, gpu_failure};
use super::readback::Readback;
use super::shader::TALLY;
use crate::error::Result;

/// Not zero, which is what a receipt holds if it was never written.
const FIRST_COUNT: u32 = 1;
const COUNT_BYTES: usize = size_of::<u32>();

pub struct Tally {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    counter: wgpu::Buffer,
    /// What the counter will hold once all that is recorded has run.
    expected: u32,
    /// Oldest first.
    unchecked: VecDeque<Arc<Receipt>>,
}

/// The count at the end of one submission. Any thread may wait for it.
pub struct Receipt {
    readback: Readback,
    expected: u32,
    verdict: OnceLock<Result<()>>,
}

impl Receipt {
    /// Waits for the submission, and fails if a part of it or of an earlier one was not done.
    pub fn check(&self, device: &Device) -> Result<()> {
        let judge = || {
            let count: u32 = self.readback.read(device, |bytes| bytemuck::pod_read_unaligned(&bytes[..COUNT_BYTES]))?;
            if count == self.expected { Ok(()) } else { Err(gpu_failure("it dropped some of its work")) }
        };
        self.verdict.get_or_init(judge).clone()
    }
}

impl Tally {
    pub fn new(device: &Device) -> Result<Tally> {
        let pipeline = device.pipeline("tally", TALLY, None)?;
        let counter = device.storage_with("tally counter", bytemuck::bytes_of(&FIRST_COUNT))?;
        let group = device.bind_whole("tally", &pipeline, &[&counter]);
        Ok(Tally { pipeline, group, counter, expected: FIRST_COUNT, unchecked: VecDeque::new() })
    }

    /// Ends a compute pass. Each is a command buffer of its own on Metal, and can fail alone.
    pub fn count(&mut self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        self.expected = self.expected.wrapping_add(1);
    }

    /// Ends a submission.
    pub fn request_receipt(&mut self, device: &Device, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        // A buffer that was used before could hold the right count already.
        let staging = device.staging("receipt", COUNT_BYTES as u64)?;
        encoder.copy_buffer_to_buffer(&self.counter, 0, &staging, 0, COUNT_BYTES as u64);
        let readback = Readback::after(encoder, staging);
        self.unchecked.push_back(Arc::new(Receipt { readback, expected: self.expected, verdict: OnceLock::new() }));
        Ok(())
    }

    /// That of the last submission, unless it has been found good.
    pub fn latest_receipt(&self) -> Option<Arc<Receipt>> {
        self.unchecked.back().cloned()
    }

    /// Checks the receipts that have come, without waiting for more.
    pub fn check_arrived(&mut self, device: &Device) -> Result<()> {
        while let Some(receipt) = self.unchecked.front().filter(|receipt| receipt.readback.is_ready()) {
            receipt.check(device)?;
            self.unchecked.pop_front();
        }
        Ok(())
    }

    /// Waits for every receipt, and checks it.
    pub fn check_all(&mut self, device: &Device) -> Result<()> {
        for receipt in &self.unchecked {
            receipt.check(device)?;
        }
        self.unchecked.clear();
        Ok(())
    }
}

//! Buffers that the host reads once the GPU has filled them.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::device::{Device, gpu_failure};
use crate::error::Result;

/// Between two looks at a buffer that is not ready. It trades a reader's delay against its load on the processor.
const POLL_INTERVAL: Duration = Duration::from_micros(50);

#[derive(Clone)]
pub struct Readback {
    pub buffer: wgpu::Buffer,
    /// Set, to whether it succeeded, when the mapping has ended.
    mapped: Arc<OnceLock<bool>>,
}

impl Readback {
    /// It is not ready until `map_after` has been called.
    pub fn of(buffer: wgpu::Buffer) -> Readback {
        Readback { buffer, mapped: Arc::default() }
    }

    /// Maps `buffer` when the commands of `encoder` have run.
    pub fn after(encoder: &wgpu::CommandEncoder, buffer: wgpu::Buffer) -> Readback {
        let readback = Readback::of(buffer);
        readback.map_after(encoder);
        readback
    }

    pub fn map_after(&self, encoder: &wgpu::CommandEncoder) {
        let signal = Arc::clone(&self.mapped);
        let on_mapped = move |result: Result<(), _>| _ = signal.set(result.is_ok());
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., on_mapped);
    }

    pub fn is_ready(&self) -> bool {
        self.mapped.get().is_some()
    }

    /// Waits for the contents, whose commands must have been submitted, and lends them to `read`.
    pub fn read<T>(&self, device: &Device, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        while !self.is_ready() {
            // A blocking wait on this thread would hold up the one that submits.
            device.poll()?;
            std::thread::sleep(POLL_INTERVAL);
        }
        let result = read(&self.buffer.get_mapped_range(..).map_err(gpu_failure)?);
        self.buffer.unmap();
        Ok(result)
    }
}

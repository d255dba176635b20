//! A copy of the state that stays on the device.

use super::state::DeviceState;
use crate::error::Result;

pub struct Backup {
    buffer: wgpu::Buffer,
    step: u64,
}

impl Backup {
    /// The state must be one slab.
    pub fn new(state: &DeviceState) -> Result<Backup> {
        let buffer = state.slabs.device.storage("backup of the populations", state.slabs.state(0, 0).size())?;
        Ok(Backup { buffer, step: 0 })
    }

    pub fn memory_bytes(&self) -> u64 {
        self.buffer.size()
    }

    pub fn fill(&mut self, state: &mut DeviceState) {
        self.step = state.step;
        let populations = state.slabs.state(0, state.phase);
        state.batch.encoder(&state.slabs).copy_buffer_to_buffer(populations, 0, &self.buffer, 0, None);
    }

    pub fn put_back(&self, state: &mut DeviceState) {
        state.step = self.step;
        let populations = state.slabs.state(0, state.phase);
        state.batch.encoder(&state.slabs).copy_buffer_to_buffer(&self.buffer, 0, populations, 0, None);
    }
}

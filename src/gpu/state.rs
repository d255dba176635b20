//! A flow on the device: its buffers, the step that they hold, and the commands that are queued for them.

use super::batch::Batch;
use super::slabs::Slabs;
use crate::error::Result;

pub struct DeviceState {
    pub slabs: Slabs,
    pub batch: Batch,
    /// Which of each slab's two buffers holds the state, once the queued commands have run.
    pub buffer: usize,
    pub step: u64,
}

impl DeviceState {
    pub fn new(slabs: Slabs) -> Result<DeviceState> {
        Ok(DeviceState { batch: Batch::new(&slabs)?, slabs, buffer: 0, step: 0 })
    }

    pub fn spare_buffer(&self) -> usize {
        1 - self.buffer
    }

    /// Uploads the planes of force that the next `steps` steps need.
    pub fn refresh_force(&self, steps: u64) {
        for step in self.step + 1..=self.step + steps {
            self.slabs.refresh_force(step);
        }
    }

    /// Schedules the signals of the next `steps` steps, and gives the offset of their block.
    pub fn schedule_pass(&mut self, steps: u64) -> u32 {
        self.batch.schedule(&self.slabs, steps, self.step + 1..=self.step + steps)
    }

    /// The same for a kernel that reads the state, with the signals of the current step.
    pub fn schedule_reading(&mut self, argument: u64) -> u32 {
        self.batch.schedule(&self.slabs, argument, self.step..=self.step)
    }

    /// Makes the result of a pass of `steps` the state.
    pub fn count_pass(&mut self, steps: u64) {
        self.buffer = self.spare_buffer();
        self.step += steps;
    }

    pub fn exchange_halos(&mut self) {
        self.slabs.exchange_halos(self.batch.encoder(&self.slabs), self.buffer);
    }

    pub fn submit(&mut self) -> Result<()> {
        self.batch.submit(&self.slabs)
    }
}

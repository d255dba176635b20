//! A flow on the device: its buffers, the step that they hold, and the commands that are queued for them.

use super::batch::Batch;
use super::coupling::coupling;
use super::motion::{DeviceBodies, PassPlace};
use super::slabs::Slabs;
use super::tables::{model_bytes, push_model_reals};
use crate::error::Result;
use crate::geometry::SignalUse;
use crate::physics::Controls;

pub struct DeviceState {
    pub slabs: Slabs,
    pub batch: Batch,
    /// Of the buffers' rotation, once the queued commands have run.
    pub phase: usize,
    pub step: u64,
    /// `None` if no body moves.
    pub bodies: Option<DeviceBodies>,
}

impl DeviceState {
    pub fn new(mut slabs: Slabs) -> Result<DeviceState> {
        Ok(DeviceState { bodies: DeviceBodies::new(&mut slabs)?, batch: Batch::new(&slabs)?, slabs, phase: 0, step: 0 })
    }

    /// Uploads the planes of force that the next `steps` steps need.
    pub fn refresh_force(&self, steps: u64) {
        for step in self.step + 1..=self.step + steps {
            self.slabs.refresh_force(step);
        }
    }

    /// They hold for what is recorded from now on.
    pub fn steer(&mut self, member: usize, controls: &Controls) -> Result<()> {
        let before = std::mem::replace(&mut self.slabs.controls[member], controls.clone());
        if controls.model != before.model {
            let precision = self.slabs.config.precision;
            let mut bytes = Vec::new();
            push_model_reals(&mut bytes, precision, controls.model);
            for slab in &self.slabs.slabs {
                self.batch.write(&self.slabs, &slab.models, (member * model_bytes(precision)) as u64, &bytes);
            }
            if self.slabs.config.coupled.any() {
                let bytes = coupling(&self.slabs.problem.members()[member].physics, controls.model, precision);
                self.batch.write(&self.slabs, &self.slabs.couplings, (member * bytes.len()) as u64, &bytes);
            }
        }
        if controls.profile_courses != before.profile_courses {
            // The upload lands ahead of its whole submission, so what needs the old planes goes first.
            self.submit()?;
            self.slabs.start_force(member, self.step);
        }
        Ok(())
    }

    /// Schedules the signals of the next `steps` steps, and gives the offset of their block.
    pub fn schedule_pass(&mut self, steps: u64) -> u32 {
        self.batch.schedule(&self.slabs, steps, self.step + 1..=self.step + steps, SignalUse::Update)
    }

    /// The same for a kernel that reads the state, with the signals of the current step. It shows that kernel
    /// where the moving bodies are.
    pub fn schedule_reading(&mut self, argument: u64) -> u32 {
        let offset = self.batch.schedule(&self.slabs, argument, self.step..=self.step, SignalUse::Reading);
        if let Some(bodies) = &self.bodies {
            bodies.record_cover(self.batch.pass(&self.slabs), PassPlace { phase: self.phase, offset, steps: 1 });
        }
        offset
    }

    /// The most that the next pass may take. Where bodies move, it ends at their next coupling.
    pub fn steps_to_coupling(&self) -> u64 {
        self.slabs.problem.steps_to_coupling(self.slabs.controls[0].own_step(self.step))
    }

    /// Ends the interval of the moving bodies, whose last steps are those of `place`.
    pub fn couple_bodies(&mut self, place: PassPlace) {
        if let Some(bodies) = &self.bodies {
            bodies.record_coupling(self.batch.pass(&self.slabs), place);
        }
    }

    /// Makes the result of a pass of `steps` the state.
    pub fn count_pass(&mut self, steps: u64) {
        self.phase = self.slabs.rotation.next(self.phase);
        self.step += steps;
    }

    pub fn exchange_halos(&mut self) {
        // Asking for the encoder ends the compute pass.
        if self.slabs.has_halos() {
            self.slabs.exchange_halos(self.batch.encoder(&self.slabs), self.phase);
        }
    }

    pub fn pass(&mut self) -> &mut wgpu::ComputePass<'static> {
        self.batch.pass(&self.slabs)
    }

    pub fn submit_if_full(&mut self) -> Result<()> {
        self.batch.submit_if_full(&self.slabs)
    }

    pub fn submit(&mut self) -> Result<()> {
        self.batch.submit(&self.slabs)
    }
}

//! How the kernels of the moving bodies are bound to one slab.

use crate::gpu::bindings::{SlabBindings, SlabBuffers};
use crate::gpu::slabs::Slabs;

/// The steps near the bodies go to and fro between the old state, which the pass no longer needs, and a scratch buffer.
pub struct MotionBindings {
    /// For the even steps of a pass, and for the odd ones.
    onwards: [SlabBindings; 2],
    /// The same where the step is the last.
    to_result: [SlabBindings; 2],
    /// Its output is the flags of the kernels that read the state.
    pub cover: SlabBindings,
}

impl MotionBindings {
    pub fn new(slabs: &Slabs, index: usize, shapes: &wgpu::Buffer, scratch: &wgpu::Buffer) -> MotionBindings {
        let slab = &slabs.slabs[index];
        let state = |phase: usize| slabs.state(index, phase).clone();
        let result = |phase: usize| state(slabs.rotation.next(phase));
        let spare = |_: usize| scratch.clone();
        let between = |source: &dyn Fn(usize) -> wgpu::Buffer, destination: &dyn Fn(usize) -> wgpu::Buffer| {
            slabs.bind_buffers(index, "moving bodies", |phase| SlabBuffers {
                source: source(phase),
                destination: destination(phase),
                flags: slab.flags.clone(),
                work: shapes.clone(),
            })
        };
        MotionBindings {
            onwards: [between(&state, &spare), between(&spare, &state)],
            to_result: [between(&state, &result), between(&spare, &result)],
            cover: between(&state, &|_| slab.flags_to_read().clone()),
        }
    }

    /// For the step that is `level` steps into a pass of `steps`.
    pub fn of_step(&self, level: u64, steps: u64) -> &SlabBindings {
        let choices = if level + 1 == steps { &self.to_result } else { &self.onwards };
        &choices[level as usize % 2]
    }
}

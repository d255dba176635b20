//! Asks a compiled `march` kernel whether its subgroups are wide enough, where the adapter does not tell.
//!
//! The size belongs to the pipeline and not to the GPU: a compiler may narrow the subgroups of a kernel that needs
//! many registers. So no other kernel can answer for it.

use super::batch::Batch;
use super::readback::Readback;
use super::slabs::Slabs;
use super::tables::WorkRectangle;
use crate::error::{Error, Result};

/// A rectangle with a height and no width, which `march.wgsl` takes for the question.
const QUESTION: WorkRectangle = WorkRectangle { x: 0, y: 0, width: 0, height: 1 };
/// The widest pair of populations.
const ANSWER_BYTES: u64 = 2 * size_of::<f64>() as u64;
const LABEL: &str = "subgroup question";

/// `pipeline` is a `march` kernel of `depth` steps that was built to answer.
pub fn require_enough_lanes(slabs: &Slabs, pipeline: &wgpu::ComputePipeline, depth: usize) -> Result<()> {
    let device = &slabs.device;
    let answer = device.storage("subgroup answer", ANSWER_BYTES)?;
    let staging = device.staging("subgroup answer for the host", ANSWER_BYTES)?;
    let bindings = slabs.bind(0, LABEL, bytemuck::bytes_of(&QUESTION), Some(&answer))?;

    let mut batch = Batch::new(slabs)?;
    batch.compute(slabs, LABEL, |pass| {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings[0], &[0]);
        pass.dispatch_workgroups(1, 1, 1);
    });
    let encoder = batch.encoder(slabs);
    encoder.copy_buffer_to_buffer(&answer, 0, &staging, 0, ANSWER_BYTES);
    let readback = Readback::after(encoder, staging);
    batch.finish(slabs)?;

    let said_yes = readback.read(device, |bytes| bytes.iter().any(|byte| *byte != 0))?;
    if said_yes {
        return Ok(());
    }
    let finding = format!("the subgroups of {} are too narrow to march {depth} steps a pass", device.capabilities.name);
    Err(Error::at("solver.steps_per_pass", finding).help("set solver.steps_per_pass = \"auto\""))
}

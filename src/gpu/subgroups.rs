//! Asks a compiled kernel whether its subgroups are wide enough, where the adapter does not tell.
//!
//! The size belongs to the pipeline and not to the GPU: a compiler may narrow the subgroups of a kernel that needs
//! many registers. So no other kernel can answer for it.

use std::collections::HashSet;

use super::batch::Batch;
use super::bindings::Output;
use super::block_tables::block_question;
use super::readback::Readback;
use super::shader::KernelSpec;
use super::slabs::Slabs;
use super::tables::WorkRectangle;
use crate::error::{Error, Result};

/// A rectangle with a height and no width, which `pairs.wgsl` takes for the question.
const QUESTION: WorkRectangle = WorkRectangle { x: 0, y: 0, width: 0, height: 1 };
/// The widest pair of populations.
const ANSWER_BYTES: u64 = 2 * size_of::<f64>() as u64;
const LABEL: &str = "subgroup question";

/// Asks those of `kernels` that were built to answer.
pub fn require_fit_subgroups(slabs: &mut Slabs, kernels: &[KernelSpec]) -> Result<()> {
    for &kernel in kernels.iter().collect::<HashSet<_>>() {
        let (question, task) = match kernel {
            KernelSpec::March(march) if march.answers => {
                (bytemuck::bytes_of(&QUESTION).to_vec(), format!("to march {} steps a pass", march.depth))
            }
            KernelSpec::Block(block) if block.answers => {
                (block_question(QUESTION), format!("for blocks of {} lanes", block.lanes))
            }
            _ => continue,
        };
        if !says_yes(slabs, kernel, &question)? {
            let finding = format!("the subgroups of {} are too narrow {task}", slabs.device.capabilities.name);
            return Err(Error::at("solver.steps_per_pass", finding).help("set solver.steps_per_pass = \"auto\""));
        }
    }
    Ok(())
}

fn says_yes(slabs: &mut Slabs, kernel: KernelSpec, question: &[u8]) -> Result<bool> {
    let pipeline = slabs.pipeline(kernel)?;
    let device = &slabs.device;
    let answer = device.storage("subgroup answer", ANSWER_BYTES)?;
    let staging = device.staging("subgroup answer for the host", ANSWER_BYTES)?;
    let bindings = slabs.bind(0, LABEL, question, Output::Buffer(&answer))?;

    let mut batch = Batch::new(slabs)?;
    let pass = batch.pass(slabs);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings[0], &[0]);
    pass.dispatch_workgroups(1, 1, 1);
    let encoder = batch.encoder(slabs);
    encoder.copy_buffer_to_buffer(&answer, 0, &staging, 0, ANSWER_BYTES);
    let readback = Readback::after(encoder, staging);
    batch.finish(slabs)?;
    readback.read(device, |bytes| bytes.iter().any(|byte| *byte != 0))
}

//! Chains of fused multiply-adds on the GPU: the yardstick for what its arithmetic can do.

use std::sync::Arc;

use super::adapter::Adapter;
use super::device::Device;
use super::repeated::{read_words, run_repeatedly};
use super::shader::arithmetic_source;
use crate::error::Result;
use crate::solver::Precision;

// These are as in `arithmetic.wgsl`.
const WORKGROUP: usize = 256;
const CHAINS: usize = 16;
const CHAIN_LENGTH: usize = 4 * 64;

/// Enough to fill the largest card many times over.
const WORKGROUPS: usize = 8192;
const WORKGROUPS_IN_SOFTWARE: usize = 64;

pub struct Multiplier {
    device: Arc<Device>,
    pipeline: wgpu::ComputePipeline,
    sums: wgpu::Buffer,
    groups: [wgpu::BindGroup; 1],
    workgroups: usize,
}

impl Multiplier {
    pub fn new(adapter: &Adapter, precision: Precision) -> Result<Multiplier> {
        let device = Device::open(adapter)?;
        let workgroups = if device.capabilities.is_software() { WORKGROUPS_IN_SOFTWARE } else { WORKGROUPS };
        let pipeline = device.pipeline("arithmetic", &arithmetic_source(precision), None)?;
        let given = device.storage_with("arithmetic: factor and term", bytemuck::bytes_of(&[1f32; 2]))?;
        let sums = device.storage("arithmetic: sums", (workgroups * WORKGROUP * size_of::<f32>()) as u64)?;
        let groups = [device.bind_whole("arithmetic", &pipeline, &[&given, &sums])];
        Ok(Multiplier { device, pipeline, sums, groups, workgroups })
    }

    /// Of one dispatch. A multiply-add counts as two.
    pub fn operations(&self) -> f64 {
        (2 * CHAINS * CHAIN_LENGTH) as f64 * (WORKGROUP * self.workgroups) as f64
    }

    /// Waits for so many dispatches.
    pub fn run(&self, times: u64) -> Result<()> {
        run_repeatedly(&self.device, &self.pipeline, &self.groups, self.workgroups, times)
    }

    /// Whether the last thread's chains have each grown by their length.
    pub fn has_computed(&self) -> Result<bool> {
        let [bits] = read_words(&self.device, &self.sums, self.sums.size() - size_of::<f32>() as u64)?;
        let expected: usize = (0..CHAINS).map(|chain| WORKGROUP - 1 + chain + CHAIN_LENGTH).sum();
        Ok(f32::from_bits(bits) == expected as f32)
    }
}

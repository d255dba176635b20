//! Dispatches of more workgroups than one dimension holds.

/// WebGPU's limit on each dimension of a dispatch.
const MAX_WORKGROUPS: usize = 65_535;

/// `count` workgroups as columns and rows. A few more than `count` may be needed to fill the last row.
fn folded(count: usize) -> [usize; 2] {
    let rows = count.div_ceil(MAX_WORKGROUPS).max(1);
    [count.div_ceil(rows), rows]
}

/// The workgroups that run when `count` are asked for.
pub fn dispatched(count: usize) -> usize {
    folded(count).iter().product()
}

pub fn dispatch(pass: &mut wgpu::ComputePass<'_>, count: usize) {
    let [columns, rows] = folded(count);
    pass.dispatch_workgroups(columns as u32, rows as u32, 1);
}

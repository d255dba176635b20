//! What the host has, so that a grid too large is refused before anything is allocated.

use crate::error::{Error, Result};
use crate::text::bytes;

/// The bytes of main memory that this process could still take.
pub fn available_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let allowed = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    // Zero means that the platform does not tell.
    match system.available_memory() {
        0 => allowed,
        free => free.min(allowed),
    }
}

/// Refuses a run that needs more of the `kind` of memory than is `available`.
pub fn require_memory(kind: &str, needed: f64, available: u64) -> Result<()> {
    if needed <= available as f64 {
        return Ok(());
    }
    Err(Error::machine(format!(
        "the grid needs {} of {kind} ({needed:.0} bytes), but {} is available ({available} bytes)",
        bytes(needed),
        bytes(available as f64),
    ))
    .help("use fewer cells, a lower precision (f16 needs half of f32), or a machine with more memory"))
}

pub fn cpu_name() -> String {
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim().to_owned());
    brand.filter(|brand| !brand.is_empty()).unwrap_or_else(|| "CPU".to_owned())
}

/// The threads that this process may run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

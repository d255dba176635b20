//! What the host has, so that a grid too large is refused before anything is allocated.

mod memory;

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, LazyLock, OnceLock};

pub use memory::available_memory;

use crate::error::{Error, Result};
use crate::text::bytes;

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

/// This process's part of a machine that it shares with others of the same job.
#[derive(Clone, Copy)]
pub struct Share {
    /// Its place among those on the machine.
    pub turn: usize,
    /// How many may run on the same cores, itself included.
    pub rivals: usize,
}

pub static SHARE: OnceLock<Share> = OnceLock::new();

/// The number of a signal that asks the work to stop, or 0.
pub static STOP_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn share() -> Share {
    SHARE.get().copied().unwrap_or(Share { turn: 0, rivals: 1 })
}

/// The threads that this process should run at once.
pub fn cores() -> usize {
    (std::thread::available_parallelism().map_or(1, usize::from) / share().rivals).max(1)
}

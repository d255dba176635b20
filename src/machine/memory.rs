//! How much memory this process could still take, so that a grid too large is refused before it is allocated.

use std::sync::LazyLock;

use super::processor::cores;
use crate::error::{Error, Result};
use crate::text::bytes;

/// About two frames of the usual size: one that the core draws, and one that waits for it.
const DRAWING_BYTES_A_CORE: u64 = 64 << 20;
/// Frames take at most one part in so many of the free memory, so that a grid which nearly fills it still runs.
const PARTS_OF_FREE_MEMORY: u64 = 16;

/// The bytes that all the frames which this process is drawing may hold together. A larger frame is drawn alone.
pub fn drawing_memory() -> u64 {
    static BYTES: LazyLock<u64> =
        LazyLock::new(|| (DRAWING_BYTES_A_CORE * cores() as u64).min(available_memory() / PARTS_OF_FREE_MEMORY));
    *BYTES
}

/// Refuses a run that needs more of the `kind` of memory than is `available`.
pub fn require_memory(kind: &str, needed: f64, available: u64) -> Result<()> {
    if needed <= available as f64 {
        return Ok(());
    }
    let cause = format!(
        "the grid needs {} of {kind} ({needed:.0} bytes), but {} is available ({available} bytes)",
        bytes(needed),
        bytes(available as f64),
    );
    let fix = "use fewer cells, a lower precision (f16 needs half of f32), or a machine with more memory";
    Err(Error::machine(cause).help(fix))
}

/// The bytes of main memory that are free, and that the limits on this process let it take.
pub fn available_memory() -> u64 {
    let free = free_in_system();
    #[cfg(target_os = "linux")]
    let free = free.min(super::linux_limits::left_by_limits());
    free
}

fn free_in_system() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let mut free = system.available_memory();
    if cfg!(target_os = "macos") {
        // There sysinfo takes the compressed pages off the free ones, which never counted them.
        free = free.max(system.total_memory().saturating_sub(system.used_memory()));
    }
    // Zero means that the platform does not tell.
    if free == 0 { u64::MAX } else { free }
}

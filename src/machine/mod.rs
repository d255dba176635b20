//! What the host has and what this process may use of it: memory, cores, and whether it has been asked to stop.

#[cfg(target_os = "linux")]
mod linux_limits;
mod memory;
mod processor;
mod stop;

pub use memory::{available_memory, require_memory};
#[allow(unused_imports, reason = "only a build with MPI shares its machine")]
pub use processor::{MachineShare, set_machine_share};
pub use processor::{cores, cpu_name};
pub use stop::STOP_SIGNAL;

// SEAM: write `set_machine_share(MachineShare { local_rank, processes_on_same_cores })` for `SHARE.get_or_init(..)`,
// and `local_rank()` for `share().turn`.
#[allow(unused_imports)]
pub use processor::{SHARE, Share, local_rank, share};

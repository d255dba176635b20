//! What the host has and what this process may use of it: memory, cores, and whether it has been asked to stop.

mod fork;
#[cfg(target_os = "linux")]
mod linux_limits;
mod memory;
mod processor;
mod stop;
mod turns;

pub use fork::{Origin, Threaded, is_forked, with_live_threads};
pub use memory::{available_memory, drawing_memory, require_memory};
#[allow(unused_imports, reason = "only a build with MPI shares its machine")]
pub use processor::{MachineShare, set_machine_share};
pub use processor::{cores, cpu_name, local_rank};
pub use stop::STOP_SIGNAL;
pub use turns::Turns;

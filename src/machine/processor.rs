//! The host's processor, and this process's share of it.

use std::sync::OnceLock;

/// This process's part of a machine that it shares with others of the same job.
#[derive(Clone, Copy)]
pub struct MachineShare {
    /// Its place among the job's processes on this machine, from 0.
    pub local_rank: usize,
    /// How many processes may run on the same cores, itself included.
    pub processes_on_same_cores: usize,
}

const WHOLE_MACHINE: MachineShare = MachineShare { local_rank: 0, processes_on_same_cores: 1 };

static MACHINE_SHARE: OnceLock<MachineShare> = OnceLock::new();

/// Only the first call counts. Without one, the process has the machine to itself.
#[allow(dead_code, reason = "only a build with MPI shares its machine")]
pub fn set_machine_share(share: MachineShare) {
    MACHINE_SHARE.get_or_init(|| share);
}

fn machine_share() -> MachineShare {
    MACHINE_SHARE.get().copied().unwrap_or(WHOLE_MACHINE)
}

/// This process's place among those of its job on this machine, from 0.
pub fn local_rank() -> usize {
    machine_share().local_rank
}

/// The threads that this process should run at once.
pub fn cores() -> usize {
    let allowed = std::thread::available_parallelism().map_or(1, usize::from);
    (allowed / machine_share().processes_on_same_cores).max(1)
}

/// The processor's brand, or "CPU" where the system does not tell it.
pub fn cpu_name() -> String {
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    let brand = system.cpus().first().map_or("", |cpu| cpu.brand().trim());
    if brand.is_empty() { "CPU".to_owned() } else { brand.to_owned() }
}

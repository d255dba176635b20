//! Starts the command in one process, or in each of those that an MPI launcher has started.

use clap::Parser;

use super::args::Cli;
use super::{execute, report};
use crate::run::Run;
use crate::study::sweep::Alone;

/// Open MPI, then MPICH and its kin, then Slurm with PMIx. Each names a rank and their number.
const LAUNCHERS: [[&str; 2]; 3] =
    [["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"], ["PMI_RANK", "PMI_SIZE"], ["PMIX_RANK", "SLURM_STEP_NUM_TASKS"]];

/// How many processes a launcher has started, if they are several and are meant to work together.
fn launched_tasks() -> Option<usize> {
    if std::env::var_os("NINEFOLD_NO_MPI").is_some_and(|value| !value.is_empty() && value != "0") {
        return None;
    }
    let number = |name: &str| std::env::var(name).ok()?.parse::<usize>().ok();
    let tasks = LAUNCHERS.iter().find_map(|[rank, size]| number(rank).and(number(size)))?;
    (tasks > 1).then_some(tasks)
}

pub fn launch() -> u8 {
    match launched_tasks() {
        None => execute(Cli::parse(), &Run::new, &Alone).unwrap_or_else(report),
        #[cfg(feature = "mpi")]
        Some(tasks) => super::ranks::launch(tasks),
        // Every task says so, since each may have a log and a case of its own.
        #[cfg(not(feature = "mpi"))]
        Some(tasks) => report(
            crate::error::Error::input(format!("this lbm is one of {tasks} MPI tasks, but was built without MPI"))
                .help("build it with --features mpi, or set NINEFOLD_NO_MPI=1 to run one case a task"),
        ),
    }
}

//! Starts the command in one process, or in each of those that an MPI launcher has started.

use clap::Parser;

use super::args::Cli;
use super::{execute, report};
use crate::run::Course;
use crate::study::sweep::Alone;

/// Open MPI, then MPICH and its kin, then Slurm with PMIx. Each names a rank and their number.
const LAUNCHERS: [[&str; 2]; 3] =
    [["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"], ["PMI_RANK", "PMI_SIZE"], ["PMIX_RANK", "SLURM_STEP_NUM_TASKS"]];

/// This process's rank, if it is one of several.
fn launched_rank() -> Option<usize> {
    let number = |name: &str| std::env::var(name).ok()?.parse::<usize>().ok();
    let (rank, size) = LAUNCHERS.iter().find_map(|[rank, size]| number(rank).zip(number(size)))?;
    (size > 1).then_some(rank)
}

pub fn launch() -> u8 {
    match launched_rank() {
        None => execute(Cli::parse(), &Course::new, &Alone).unwrap_or_else(report),
        Some(rank) => in_team(rank),
    }
}

/// Only the first rank prints, and its exit status is the job's.
#[cfg(not(feature = "mpi"))]
fn in_team(rank: usize) -> u8 {
    let error = crate::error::Error::input("this lbm was started by an MPI launcher, but was built without MPI");
    if rank == 0 { report(error.help("build it with --features mpi, or start it without mpirun")) } else { 0 }
}

#[cfg(feature = "mpi")]
fn in_team(_rank: usize) -> u8 {
    use super::args::Command;
    use super::console::Console;
    use crate::distributed::Team;
    use crate::study::sweep::Crew;

    let (team, _session) = match Team::join() {
        Ok(joined) => joined,
        Err(error) => return report(error),
    };
    let outcome = match (Cli::try_parse(), team.rank() == 0) {
        (Err(error), true) => return error.print().map_or(1, |()| error.exit_code() as u8),
        (Ok(cli @ Cli { command: Command::Run(_), .. }), true) => {
            let outcome = execute(cli, &|plan, at_start| team.lead(plan, at_start), &team);
            team.dismiss();
            outcome
        }
        (Ok(Cli { command: Command::Run(args), .. }), false) => {
            let _console = Console::new(false).catching_signals();
            team.serve(|| args.case.load()?.plan()).map(|()| 0)
        }
        (Ok(cli), true) => execute(cli, &Course::new, &team),
        // The first rank meets the same bad input, and says so.
        (Ok(cli @ Cli { command: Command::Sweep(_), .. }), false) => {
            execute(cli, &Course::new, &team).or_else(|error| if team.is_working() { Err(error) } else { Ok(0) })
        }
        (_, false) => Ok(0),
    };
    let status = outcome.unwrap_or_else(report);
    // The others would wait for this one for ever.
    if team.is_working() { team.abort(status.max(1)) } else { status }
}

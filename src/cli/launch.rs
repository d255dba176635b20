//! Starts the command in one process, or in each of those that an MPI launcher has started.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use super::command_line::Cli;
use super::{dispatch, exhaustion, exit_status};
use crate::run::Run;
use crate::study::sweep::SingleProcess;

/// The environment variables in which a launcher tells a task its rank, and the number of tasks.
struct LauncherVariables {
    rank: &'static str,
    tasks: &'static str,
}

const OPEN_MPI: LauncherVariables = LauncherVariables { rank: "OMPI_COMM_WORLD_RANK", tasks: "OMPI_COMM_WORLD_SIZE" };
const MPICH_AND_KIN: LauncherVariables = LauncherVariables { rank: "PMI_RANK", tasks: "PMI_SIZE" };
const SLURM_WITH_PMIX: LauncherVariables = LauncherVariables { rank: "PMIX_RANK", tasks: "SLURM_STEP_NUM_TASKS" };

/// Runs the command that the process's arguments name. No other thread may be running yet.
pub fn main() -> ExitCode {
    silence_mesa_without_a_desktop();
    ExitCode::from(run_command(std::env::args_os().collect()))
}

/// Gives the exit status. The first of the `arguments` is the program's name.
pub fn run_command(arguments: Vec<OsString>) -> u8 {
    exhaustion::prepare();
    match launched_tasks() {
        None => run_alone(arguments),
        Some(tasks) => run_as_one_of(tasks),
    }
}

/// Without a desktop, Mesa's layer for choosing a display's GPU prints errors that mean nothing here.
fn silence_mesa_without_a_desktop() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: the program has just started, so no other thread is reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

/// How many processes a launcher has started, if they are several and are meant to work together.
fn launched_tasks() -> Option<usize> {
    if std::env::var_os("NINEFOLD_NO_MPI").is_some_and(|value| !value.is_empty() && value != "0") {
        return None;
    }
    for launcher in [OPEN_MPI, MPICH_AND_KIN, SLURM_WITH_PMIX] {
        if number_in(launcher.rank).is_some()
            && let Some(tasks) = number_in(launcher.tasks)
        {
            return if tasks > 1 { Some(tasks) } else { None };
        }
    }
    None
}

fn number_in(variable: &str) -> Option<usize> {
    std::env::var(variable).ok()?.parse().ok()
}

fn run_alone(arguments: Vec<OsString>) -> u8 {
    dispatch::execute(&Cli::parse_from(arguments), &Run::new, &SingleProcess).unwrap_or_else(exit_status::report)
}

#[cfg(feature = "mpi")]
fn run_as_one_of(tasks: usize) -> u8 {
    super::ranks::run_on_every_rank(tasks)
}

/// Every task says so, since each may have a log and a case of its own.
#[cfg(not(feature = "mpi"))]
fn run_as_one_of(tasks: usize) -> u8 {
    let error = crate::error::Error::input(format!("this lbm is one of {tasks} MPI tasks, but was built without MPI"));
    exit_status::report(error.help("build it with --features mpi, or set NINEFOLD_NO_MPI=1 to run one case a task"))
}

//! One command on all the ranks of an MPI job. The first rank prints, and its exit status is the job's.

use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::Parser;

use super::command_line::{Cli, Command};
use super::commands::run::RunArgs;
use super::dispatch::execute;
use super::exit_status::{DONE, MACHINE_FAILED, report};
use super::signals;
use crate::distributed::{self, MpiJob, MpiSession};
use crate::error::Result;
use crate::run::Run;
use crate::study::sweep::{Facts, Processes};

/// That of any Rust program that panics.
const PANIC_STATUS: u8 = 101;

/// Gives this rank's exit status. `tasks` is how many processes the launcher says that it has started.
pub fn run_on_every_rank(tasks: usize) -> u8 {
    let session = match MpiSession::start(tasks) {
        Ok(session) => session,
        Err(error) => return report(error),
    };
    let job = &session.job;
    // Ending MPI waits for the other ranks, so one that they are waiting for must abort the job instead.
    let Ok(outcome) = catch_unwind(AssertUnwindSafe(|| take_part(job))) else { job.abort(PANIC_STATUS) };
    match outcome {
        Ok(status) => status,
        Err(error) if job.is_needed() => job.abort(report(error)),
        Err(error) if job.is_first() => report(error),
        // The first rank has been told, and prints the cause.
        Err(_) => DONE,
    }
}

fn take_part(job: &MpiJob) -> Result<u8> {
    let parsed = Cli::try_parse();
    job.agree(facts_of_command(parsed.as_ref().ok()))?;
    let cli = match parsed {
        Ok(cli) => cli,
        Err(usage) if job.is_first() => return Ok(print_usage(&usage)),
        Err(_) => return Ok(DONE),
    };
    match &cli.command {
        Command::Sweep(_) => distributed::conclude(job, execute(&cli, &Run::new, job)),
        Command::Run(_) if job.is_first() => lead_run(job, &cli),
        Command::Run(args) => serve_run(job, args),
        _ if job.is_first() => execute(&cli, &Run::new, job),
        _ => Ok(DONE),
    }
}

/// A run and a sweep compare their cases later, and leave each rank its own machine options.
fn facts_of_command(cli: Option<&Cli>) -> Facts {
    let command = match cli.map(|cli| &cli.command) {
        Some(Command::Run(_)) => "run".to_owned(),
        Some(Command::Sweep(_)) => "sweep".to_owned(),
        _ => all_arguments(),
    };
    Facts::from([
        ("the command".to_owned(), format!("`{command}`")),
        ("the version of lbm".to_owned(), env!("CARGO_PKG_VERSION").to_owned()),
    ])
}

fn all_arguments() -> String {
    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.display().to_string()).collect();
    words.join(" ")
}

/// clap hands over the help and the version in the same way as a mistake, each with its own exit status.
fn print_usage(usage: &clap::Error) -> u8 {
    match usage.print() {
        Ok(()) => usage.exit_code() as u8,
        Err(_) => MACHINE_FAILED,
    }
}

fn lead_run(job: &MpiJob, cli: &Cli) -> Result<u8> {
    let outcome = execute(cli, &|plan, start| distributed::build_run(job, plan, start), job);
    distributed::dismiss_others(job);
    outcome
}

fn serve_run(job: &MpiJob, args: &RunArgs) -> Result<u8> {
    signals::survive_file_size_limit();
    signals::catch_requests_to_stop();
    distributed::serve(job, &|| args.case.load())?;
    Ok(DONE)
}

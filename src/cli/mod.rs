//! The `lbm` program: arguments and printing. Nothing outside this module prints.

mod args;
mod check;
mod console;
mod info;
mod launch;
mod permeability;
mod print;
#[cfg(feature = "mpi")]
mod ranks;
mod run;
mod studies;

use std::process::ExitCode;

use crate::error::{Error, ErrorKind, Result};
use crate::run::Builder;
use crate::study::Outcome;
use crate::study::sweep::Crew;
use args::{Cli, Command};
use console::Console;

fn exit_status(outcome: Outcome, console: &Console) -> u8 {
    match outcome {
        Outcome::Met => 0,
        Outcome::Diverged => 3,
        Outcome::Missed => 4,
        Outcome::Interrupted => console.signal_status(),
    }
}

fn execute(Cli { command, json }: Cli, build: Builder, crew: &dyn Crew) -> Result<u8> {
    match command {
        Command::Run(args) => return run::run(&args, json, build),
        Command::Sweep(args) => return studies::sweep(&args, json, crew),
        Command::Bench(args) => return studies::bench(&args, json),
        Command::Validate(args) => return studies::validate(&args, json),
        Command::Converge(args) => return studies::converge(&args, json),
        Command::Permeability(args) => return permeability::permeability(&args, json),
        Command::Check(args) => check::check(&args, json)?,
        Command::Render(args) => run::render(&args, json)?,
        Command::New { name, force } => info::new(name.as_deref(), force, json)?,
        Command::Devices => info::devices(json),
        Command::Completions { shell } => info::completions(shell),
        Command::Man => info::man().map_err(|cause| Error::machine(cause.to_string()))?,
        Command::Schema => print::result(true, &crate::case::json_schema(), String::new),
    }
    Ok(0)
}

/// Prints a failure, and gives its exit status.
fn report(error: Error) -> u8 {
    print::err(&format!("error: {error}"));
    if error.kind() == ErrorKind::Input { 2 } else { 1 }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // Without a desktop, Mesa's layer for choosing a display's GPU prints errors that mean nothing here.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: the program has just started, so no other thread is reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    ExitCode::from(launch::launch())
}

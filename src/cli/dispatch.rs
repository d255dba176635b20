//! From the parsed command line to the function that does its work.

use clap::CommandFactory;

use super::command_line::{Cli, Command};
use super::commands::{
    bench, check, converge, devices, manuals, new, permeability, render, run, sweep, validate, view,
};
use super::exit_status;
use crate::error::Result;
use crate::run::Builder;
use crate::study::Outcome;
use crate::study::sweep::Processes;

/// Gives the exit status. Under MPI, `build` spreads a run over the ranks, and `processes` share out a sweep.
pub fn execute(cli: &Cli, build: Builder, processes: &dyn Processes) -> Result<u8> {
    let format = cli.format();
    // Only a command that computes a flow can end in other ways than success and an error.
    let mut outcome = Outcome::Met;
    match &cli.command {
        Command::Run(args) => outcome = run::run(args, format, build)?,
        Command::Sweep(args) => outcome = sweep::sweep(args, format, processes)?,
        Command::Bench(args) => outcome = bench::bench(args, format)?,
        Command::Validate(args) => outcome = validate::validate(args, format)?,
        Command::Converge(args) => outcome = converge::converge(args, format)?,
        Command::Permeability(args) => outcome = permeability::permeability(args, format)?,
        Command::View(args) => view::view(args, format)?,
        Command::Check(args) => check::check(args, format)?,
        Command::Render(args) => render::render(args, format)?,
        Command::New(args) => new::new(args, format)?,
        Command::Devices => devices::devices(format),
        Command::Completions { shell } => manuals::completions(Cli::command(), *shell),
        Command::Man => manuals::man(Cli::command())?,
        Command::Schema => manuals::schema(),
    }
    Ok(exit_status::of(outcome))
}

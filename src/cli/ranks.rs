//! One command on all the ranks of an MPI job. The first rank prints, and its exit status is the job's.

use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::Parser;

use super::args::{Cli, Command};
use super::console::Console;
use super::{execute, report};
use crate::distributed::Team;
use crate::error::Result;
use crate::run::Run;
use crate::study::sweep::{Crew, Facts};

/// That of any Rust program that panics.
const PANIC_STATUS: u8 = 101;

/// A run and a sweep compare their cases later, and leave each rank its own machine options.
fn facts_of_command(cli: Option<&Cli>) -> Facts {
    let command = match cli.map(|cli| &cli.command) {
        Some(Command::Run(_)) => "run".to_owned(),
        Some(Command::Sweep(_)) => "sweep".to_owned(),
        _ => std::env::args_os().skip(1).map(|word| word.display().to_string()).collect::<Vec<_>>().join(" "),
    };
    Facts::from([
        ("the command".to_owned(), format!("`{command}`")),
        ("the version of lbm".to_owned(), env!("CARGO_PKG_VERSION").to_owned()),
    ])
}

fn take_part(team: &Team) -> Result<u8> {
    let parsed = Cli::try_parse();
    team.agree(facts_of_command(parsed.as_ref().ok()))?;
    let is_first = team.rank() == 0;
    let cli = match parsed {
        Ok(cli) => cli,
        Err(usage) if is_first => return Ok(usage.print().map_or(1, |()| usage.exit_code() as u8)),
        Err(_) => return Ok(0),
    };
    match &cli.command {
        Command::Sweep(_) => team.close(execute(cli, &Run::new, team)),
        Command::Run(_) if is_first => {
            let outcome = execute(cli, &|plan, at_start| team.lead(plan, at_start), team);
            team.dismiss();
            outcome
        }
        Command::Run(args) => {
            let _console = Console::new(false).catching_signals();
            team.serve(|| args.case.load()).map(|()| 0)
        }
        _ if is_first => execute(cli, &Run::new, team),
        _ => Ok(0),
    }
}

/// `tasks` is how many processes the launcher says that it has started.
pub fn launch(tasks: usize) -> u8 {
    let (team, _session) = match Team::join(tasks) {
        Ok(joined) => joined,
        Err(error) => return report(error),
    };
    // Ending MPI waits for the other ranks, so one that they are waiting for must abort the job instead.
    match catch_unwind(AssertUnwindSafe(|| take_part(&team))) {
        Ok(Ok(status)) => status,
        Ok(Err(error)) if team.is_working() => team.abort(report(error)),
        Ok(Err(error)) if team.rank() == 0 => report(error),
        // The first rank has been told, and prints the cause.
        Ok(Err(_)) => 0,
        Err(_) => team.abort(PANIC_STATUS),
    }
}

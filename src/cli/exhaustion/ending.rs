//! How the program ends when it has no memory to unwind with.

use std::io::Write;

use crate::cli::exit_status::MACHINE_FAILED;

pub const HELP: &str = "help: use fewer cells or threads, or raise the limits of the job or the shell \
    (ulimit -v, -d and -u)\n";

/// Allocates nothing, and runs no exit handlers, which might. A run's files are whole at every moment.
pub fn give_up(cause: std::fmt::Arguments) -> ! {
    let _ = write!(std::io::stderr(), "error: {cause}\n{HELP}");
    signal_hook::low_level::exit(MACHINE_FAILED.into())
}

//! The statuses that `lbm` exits with. Scripts test them, so they never change.

use super::{print, signals};
use crate::error::{Error, ErrorKind, Result};
use crate::run::lacks_film_or_report;
use crate::study::Outcome;
use crate::warning::Warning;

pub const DONE: u8 = 0;
pub const MACHINE_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const DIVERGED: u8 = 3;
const TARGET_MISSED: u8 = 4;

pub fn of(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::Met => DONE,
        Outcome::Diverged => DIVERGED,
        Outcome::Missed => TARGET_MISSED,
        Outcome::Interrupted => signals::status_after_stop(),
    }
}

/// Prints a failure, and gives its exit status.
pub fn report(error: Error) -> u8 {
    print::message(&format!("error: {error}"));
    if error.kind() == ErrorKind::Input { BAD_INPUT } else { MACHINE_FAILED }
}

/// A script that goes on to use a film must hear that there is none, but the flow's own fate comes first.
pub fn require_films_and_report(outcome: Outcome, warnings: &[Warning]) -> Result<()> {
    if outcome == Outcome::Met && lacks_film_or_report(warnings) {
        let error = Error::machine("the results are whole, but a film or a report is missing");
        return Err(error.help("see the warning above"));
    }
    Ok(())
}

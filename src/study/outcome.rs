//! How a run or a study ended.

use crate::results::{Status, Summary};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It reached its end, and its target if it had one.
    Met,
    /// It reached its end without a steady flow, or with a result out of tolerance.
    Missed,
    Diverged,
    Interrupted,
}

impl Outcome {
    pub fn of(summary: &Summary) -> Outcome {
        Outcome::of_status(summary.status)
    }

    pub fn of_status(status: Status) -> Outcome {
        match status {
            Status::Finished | Status::Steady => Outcome::Met,
            Status::NotSteady => Outcome::Missed,
            Status::Diverged => Outcome::Diverged,
            Status::Interrupted => Outcome::Interrupted,
        }
    }

    /// Whether there are results to use.
    pub fn reached_the_end(self) -> bool {
        matches!(self, Outcome::Met | Outcome::Missed)
    }
}

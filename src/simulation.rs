//! The library's way to run a case.

use std::path::Path;

use crate::case::Case;
use crate::error::Result;
use crate::fields::Fields;
use crate::results::Summary;
use crate::run::{self, Existing, Run, StartState};

/// Runs a case to its end and writes its results into `folder`, which must not hold a run.
///
/// A flow that blows up is not an error: see [`Summary::status`].
pub fn run(case: &Case, folder: impl AsRef<Path>) -> Result<Summary> {
    run::run(case.plan()?, folder.as_ref(), Existing::Refuse, &Run::new, &())
}

/// A flow that a program steps and reads by itself. It writes no files.
pub struct Simulation(Run);

impl Simulation {
    /// Sets the flow up at step 0, on the back end that the case names.
    pub fn new(case: &Case) -> Result<Simulation> {
        Run::new(case.plan()?, StartState::Initial).map(Simulation)
    }

    /// Takes `steps` more time steps, whatever the case's own end is.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.0.advance_to(self.0.step.saturating_add(steps))
    }

    /// The number of steps taken.
    pub fn step(&self) -> u64 {
        self.0.step
    }

    /// The time reached, in the case's units.
    pub fn time(&self) -> f64 {
        self.0.time()
    }

    /// Velocity and pressure now.
    pub fn fields(&mut self) -> Result<Fields> {
        self.0.fields()
    }
}

//! How long the set-up of a solver may go on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

/// Lets another thread stop work that nobody waits for any more. Its copies are one signal.
#[derive(Clone, Debug, Default)]
pub struct StopSignal(Arc<AtomicBool>);

impl StopSignal {
    pub fn raise(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// Fails if it is raised.
    pub fn check(&self) -> Result<()> {
        if self.is_raised() { Err(Error::machine("the set-up was stopped")) } else { Ok(()) }
    }
}

/// The default allows no tuning.
#[derive(Clone, Debug, Default)]
pub struct TuningBudget {
    /// Those that the flow can count on, to pay for it.
    pub steps: u64,
    pub stop: StopSignal,
}

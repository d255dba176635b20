//! Cuts stepping into slices of about equal time, between which a caller can be heard.

use std::time::{Duration, Instant};

use crate::error::Result;

/// About how often a caller is asked whether to stop.
const SLICE_TIME: Duration = Duration::from_millis(50);

/// How many steps to take before that.
#[derive(Clone, Copy)]
pub struct Slice {
    steps: u64,
    /// `steps` is a multiple of this, so that where a slice ends changes no pass.
    steps_per_pass: u64,
}

impl Slice {
    pub fn new(steps_per_pass: usize) -> Slice {
        Slice { steps: steps_per_pass as u64, steps_per_pass: steps_per_pass as u64 }
    }

    /// Has `advance` take one slice, or `most` steps if that is fewer, and fits the next slice to the time that it
    /// took. Gives the steps taken.
    pub fn take(&mut self, most: u64, advance: impl FnOnce(u64) -> Result<()>) -> Result<u64> {
        let began = Instant::now();
        let steps = self.steps.min(most);
        advance(steps)?;
        let taken = began.elapsed();
        if taken > 2 * SLICE_TIME {
            self.steps = (self.steps / 2).next_multiple_of(self.steps_per_pass).max(self.steps_per_pass);
        } else if taken < SLICE_TIME && steps == self.steps {
            self.steps *= 2;
        }
        Ok(steps)
    }
}

//! Steps a flow until its rate stops changing.

use crate::error::Result;
use crate::run::{Observer, Run};
use crate::study::outcome::Outcome;

/// A flow that has not settled by then is given up, so that the command always ends.
pub const MAX_STEPS: u64 = 20_000_000;
/// How little the flow rate may vary over the last third of the run.
const TOLERANCE: f64 = 2e-4;
/// The last third then holds ten rates, which are unlikely to agree by chance.
const FEWEST_RATES: usize = 30;
/// From this many rates on, a note is given each time that the run has doubled in length.
const RATES_BEFORE_FIRST_NOTE: usize = 128;
/// The rate is read this often while a population could cross the picture, so that sound between the faces is seen.
const RATES_PER_CROSSING: u64 = 4;
/// The steps between two rates are a multiple of this, which every usual depth of a pass divides.
const WHOLE_PASSES: u64 = 24;

pub struct FinalRate {
    /// Along the flow, over the whole picture.
    pub mean_velocity: f64,
    pub outcome: Outcome,
}

/// `axis` is that of the flow.
pub fn settle(run: &mut Run, axis: usize, observer: &dyn Observer) -> Result<FinalRate> {
    let length = run.plan.grid().cells()[axis] as u64;
    let stride = (length / RATES_PER_CROSSING).max(1).next_multiple_of(WHOLE_PASSES);
    let mut rates = Vec::new();
    loop {
        run.advance_to(run.step + stride)?;
        let is_healthy = run.is_healthy()?;
        let mean_velocity = run.mean_velocity()[axis];
        rates.push(mean_velocity);
        if rates.len().is_power_of_two() && rates.len() >= RATES_BEFORE_FIRST_NOTE {
            observer.note(&format!("step {}: the flow rate is still settling", run.step));
        }
        let outcome = if !is_healthy {
            Outcome::Diverged
        } else if has_settled(&rates) {
            Outcome::Met
        } else if observer.should_stop() {
            Outcome::Interrupted
        } else if run.step >= MAX_STEPS {
            Outcome::Missed
        } else {
            continue;
        };
        return Ok(FinalRate { mean_velocity, outcome });
    }
}

fn has_settled(rates: &[f64]) -> bool {
    if rates.len() < FEWEST_RATES {
        return false;
    }
    let latest = rates[rates.len() - 1];
    let last_third = &rates[rates.len() * 2 / 3..];
    last_third.iter().all(|rate| (rate - latest).abs() <= TOLERANCE * latest.abs())
}

//! Times work that can be repeated.

use std::time::Instant;

use crate::error::{Error, Result};

/// Odd, so that the median is one of them, and enough for two to be disturbed without moving it.
const REPEATS: usize = 5;
/// The least time of one repeat. It is long beside the cost of starting work and waiting for it.
const REPEAT_SECONDS: f64 = 0.04;
/// A trial that was too short is scaled to this multiple of that time, so that the next is likely to be long enough.
const OVERSHOOT: f64 = 1.3;
/// A very short trial tells little, so the next is at most this many times as long.
const MAX_GROWTH: f64 = 30.0;

#[derive(Clone, Copy)]
pub struct UpdateRate {
    /// The median of the repeats, in millions of sites a second.
    pub mlups: f64,
    /// The range of the repeats over their median.
    pub spread: f64,
}

/// `work` makes a number of updates of `sites` sites each, and waits for them. That number is a multiple of `unit`.
pub fn time(sites: f64, unit: u64, work: &mut dyn FnMut(u64) -> Result<()>) -> Result<UpdateRate> {
    let updates = updates_in_a_repeat(unit, work)?;
    let mut rates = Vec::new();
    for _ in 0..REPEATS {
        rates.push(sites * updates as f64 / seconds_of(updates, work)? / 1e6);
    }
    rates.sort_by(f64::total_cmp);
    let median = rates[REPEATS / 2];
    Ok(UpdateRate { mlups: median, spread: (rates[REPEATS - 1] - rates[0]) / median })
}

/// Its trials also warm the device up.
fn updates_in_a_repeat(unit: u64, work: &mut dyn FnMut(u64) -> Result<()>) -> Result<u64> {
    let mut updates = unit;
    loop {
        let seconds = seconds_of(updates, work)?;
        if seconds >= REPEAT_SECONDS {
            return Ok(updates);
        }
        let growth = (OVERSHOOT * REPEAT_SECONDS / seconds).min(MAX_GROWTH);
        updates = ((updates as f64 * growth) as u64).next_multiple_of(unit);
    }
}

fn seconds_of(updates: u64, work: &mut dyn FnMut(u64) -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work(updates)?;
    Ok(start.elapsed().as_secs_f64())
}

/// A rate means nothing if the work was not done right, so each measurement checks its result.
pub fn wrong_result(what: &str) -> Error {
    Error::machine(format!("a benchmark gave a wrong result: {what}"))
        .help("update the GPU's driver, and report this with the output of lbm devices")
}

//! Times work that can be repeated, and times it again if the repeats disagree.

use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::solver::Backend;

/// A timing whose spread is above this is noisy.
pub const NOISY_SPREAD: f64 = 0.1;
/// Odd, so that the median is one of them, and enough for two to be disturbed without moving it.
const REPEATS: usize = 5;
/// The least time of one repeat. It is long beside the cost of starting work and waiting for it.
const REPEAT_SECONDS: f64 = 0.04;
/// A trial that was too short is scaled to this multiple of that time, so that the next is likely to be long enough.
const OVERSHOOT: f64 = 1.3;
/// A very short trial tells little, so the next is at most this many times as long.
const MAX_GROWTH: f64 = 30.0;
/// A noisy point is timed up to so many times in all, each time with longer repeats.
const MAX_TIMINGS: u32 = 3;
/// For timing again: what is there at the start, and what each point adds. So a busy machine takes only so much
/// longer, and its first points cannot use up all.
const FIRST_SPARE_SECONDS: f64 = 5.0;
const SPARE_SECONDS_A_POINT: f64 = 0.12;
/// A GPU that has been idle lowers its clock, and then gives repeats that agree well and are all too slow. An H100 does
/// so after 1.5 s, and runs at a quarter to a half of its speed for up to 0.6 s.
const IDLE_BEFORE_SLEEP: Duration = Duration::from_secs(1);
const TIME_TO_WAKE: Duration = Duration::from_millis(800);

/// In millions of sites a second.
#[derive(Clone, Copy)]
pub struct UpdateRate {
    /// The median of the repeats.
    pub mlups: f64,
    pub slowest: f64,
    pub fastest: f64,
    /// How often it was timed. The repeats are those of the time at which they agreed best.
    pub timings: u32,
}

impl UpdateRate {
    /// The range of the repeats over their median.
    pub fn spread(self) -> f64 {
        (self.fastest - self.slowest) / self.mlups
    }

    pub fn is_noisy(self) -> bool {
        self.spread() > NOISY_SPREAD
    }
}

pub struct Stopwatch {
    spare_seconds: f64,
    /// When the latest timing on the GPU ended.
    last_gpu_work: Option<Instant>,
}

impl Stopwatch {
    pub fn new() -> Stopwatch {
        Stopwatch { spare_seconds: FIRST_SPARE_SECONDS, last_gpu_work: None }
    }

    /// It neither wakes a GPU nor times anything twice.
    pub fn hasty() -> Stopwatch {
        Stopwatch { spare_seconds: f64::NEG_INFINITY, last_gpu_work: Some(Instant::now()) }
    }

    /// `work` makes a number of updates of `sites` sites each, and waits for them. That number is a multiple of `unit`.
    pub fn time(
        &mut self,
        on: Backend,
        sites: f64,
        unit: u64,
        work: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<UpdateRate> {
        let mut seconds_of = |updates: u64| {
            let start = Instant::now();
            work(updates)?;
            Ok(start.elapsed().as_secs_f64())
        };
        if on != Backend::Gpu {
            return self.time_by(sites, unit, &mut seconds_of);
        }
        if self.last_gpu_work.is_none_or(|last| last.elapsed() > IDLE_BEFORE_SLEEP) {
            let start = Instant::now();
            let updates = updates_in_a_repeat(unit, &mut seconds_of)?;
            while start.elapsed() < TIME_TO_WAKE {
                seconds_of(updates)?;
            }
        }
        let rate = self.time_by(sites, unit, &mut seconds_of);
        self.last_gpu_work = Some(Instant::now());
        rate
    }

    /// `seconds_of` does the work, and says how long it took.
    fn time_by(&mut self, sites: f64, unit: u64, seconds_of: &mut dyn FnMut(u64) -> Result<f64>) -> Result<UpdateRate> {
        self.spare_seconds += SPARE_SECONDS_A_POINT;
        let mut updates = updates_in_a_repeat(unit, seconds_of)?;
        let mut best = repeats(sites, updates, seconds_of)?;
        let mut timings = 1;
        while best.is_noisy() && timings < MAX_TIMINGS {
            // A stall in the trials may have left the repeats far too short.
            let seconds_an_update = sites / (1e6 * best.fastest);
            let least = ((REPEAT_SECONDS / seconds_an_update) as u64).next_multiple_of(unit);
            updates = if updates as f64 * seconds_an_update > 4.0 * REPEAT_SECONDS {
                updates
            } else {
                2 * updates.max(least)
            };
            let cost = (REPEATS as u64 * updates) as f64 * seconds_an_update;
            if cost > self.spare_seconds {
                break;
            }
            self.spare_seconds -= cost;
            timings += 1;
            let again = repeats(sites, updates, seconds_of)?;
            if again.spread() < best.spread() {
                best = again;
            }
        }
        Ok(UpdateRate { timings, ..best })
    }
}

fn repeats(sites: f64, updates: u64, seconds_of: &mut dyn FnMut(u64) -> Result<f64>) -> Result<UpdateRate> {
    let mut rates = Vec::new();
    for _ in 0..REPEATS {
        rates.push(sites * updates as f64 / seconds_of(updates)? / 1e6);
    }
    rates.sort_by(f64::total_cmp);
    Ok(UpdateRate { mlups: rates[REPEATS / 2], slowest: rates[0], fastest: rates[REPEATS - 1], timings: 1 })
}

/// Its trials also warm the device up.
fn updates_in_a_repeat(unit: u64, seconds_of: &mut dyn FnMut(u64) -> Result<f64>) -> Result<u64> {
    // The first use of a buffer or a kernel may take longer than a whole repeat.
    seconds_of(unit)?;
    let mut updates = unit;
    loop {
        let seconds = seconds_of(updates)?;
        if seconds >= REPEAT_SECONDS {
            return Ok(updates);
        }
        let growth = (OVERSHOOT * REPEAT_SECONDS / seconds).min(MAX_GROWTH);
        updates = ((updates as f64 * growth).ceil() as u64).next_multiple_of(unit);
    }
}

/// A rate means nothing if the work was not done right, so each measurement checks its result.
pub fn wrong_result(what: &str) -> Error {
    Error::machine(format!("a benchmark gave a wrong result: {what}"))
        .help("update the GPU's driver, and report this with the output of lbm devices")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On a clock of its own, for work of 1000 MLUPS that takes thrice as long in the calls which are `disturbed`.
    fn timed(disturbed: impl Fn(usize) -> bool) -> UpdateRate {
        let mut calls = 0..;
        let mut seconds_of =
            |updates: u64| Ok(updates as f64 * if disturbed(calls.next().unwrap()) { 3e-3 } else { 1e-3 });
        Stopwatch::new().time_by(1e6, 1, &mut seconds_of).unwrap()
    }

    #[test]
    fn a_disturbed_point_is_timed_again_and_one_that_stays_so_is_marked() {
        let quiet = timed(|_| false);
        assert!(quiet.timings == 1 && !quiet.is_noisy() && (quiet.mlups - 1000.0).abs() < 1e-6);
        let once = timed(|call| call == 6);
        assert!(once.timings == 2 && !once.is_noisy());
        let always = timed(|call| call % 3 == 0);
        assert!(always.timings == MAX_TIMINGS && always.is_noisy() && (always.slowest - 1000.0 / 3.0).abs() < 1e-6);
    }
}

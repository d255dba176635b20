//! The cycles of a body's motion.

use std::f64::consts::TAU;

use super::history::{History, MIN_ROWS};
use super::stretch::Stretch;
use super::verdict::{Statistics, Verdict};

/// The fraction of the run, at its end, in which the coordinates are compared.
const LATE_PART: f64 = 0.5;
/// A coordinate drifts if the mean of its rate is over this fraction of the rate's own swing.
const DRIFT: f64 = 0.5;

/// One coordinate of a body, at each row of the series.
#[derive(Clone, Copy)]
pub struct CoordinateHistory<'a> {
    pub values: &'a [f64],
    pub rates: &'a [f64],
    /// The least swing of the values that counts. It also makes the three comparable.
    pub least_swing: f64,
}

pub struct MotionHistory<'a> {
    pub time: &'a [f64],
    /// The last is the angle, whose rate is in radians.
    pub coordinates: [CoordinateHistory<'a>; 3],
}

impl<'a> MotionHistory<'a> {
    /// The whole cycles of its largest swing, or else its whole turns. `transient_end` is as for a force.
    pub fn cycles(&self, transient_end: Option<f64>) -> Option<Statistics> {
        let end = *self.time.last()?;
        let late = [transient_end.unwrap_or(end - LATE_PART * (end - self.time[0])), end];
        let over = |values: &'a [f64]| Stretch::new(self.time, values, late);
        if over(self.time).rows().len() < MIN_ROWS {
            return None;
        }
        let drifts = |coordinate: &CoordinateHistory<'a>| {
            over(coordinate.rates).mean().abs() > DRIFT * over(coordinate.rates).rms()
        };
        let size = |coordinate: &CoordinateHistory<'a>| over(coordinate.values).rms() / coordinate.least_swing;
        let swinging = self.coordinates.iter().filter(|coordinate| !drifts(coordinate) && size(coordinate) > 1.0);
        let Some(largest) = swinging.max_by(|one, other| size(one).total_cmp(&size(other))) else {
            let angle = &self.coordinates[2];
            return whole_turns(over(angle.rates)).filter(|_| drifts(angle));
        };
        // It is judged as a lift would be.
        let nothing = vec![0.0; self.time.len()];
        let at_rest = [0.0, over(largest.values).mean()];
        match (History { time: self.time, cd: &nothing, cl: largest.values, at_rest }).judge(transient_end) {
            Verdict::Unsteady(found) => Some(found),
            Verdict::Steady | Verdict::NotSettled => None,
        }
    }

    /// For a time since `start` that is too short to show its own period, which is then taken from before it too.
    pub fn last_cycles_since(&self, start: f64) -> Option<Statistics> {
        let mut earlier = [start / 2.0, 0.0].into_iter().filter_map(|from| self.cycles(Some(from)));
        let frequency = earlier.find(|found| found.is_periodic)?.frequency;
        last_periods(frequency, [start, *self.time.last()?])
    }
}

/// The last ones within the window of `spin`.
fn whole_turns(spin: Stretch) -> Option<Statistics> {
    last_periods(spin.mean().abs() / TAU, spin.window)
}

/// `None` if the window holds none.
fn last_periods(frequency: f64, [start, end]: [f64; 2]) -> Option<Statistics> {
    /// In periods, so that a window of just so many holds them all.
    const ROUNDING: f64 = 0.01;
    let count = ((end - start) * frequency + ROUNDING).floor();
    let window = [start.max(end - count / frequency), end];
    (count >= 1.0).then_some(Statistics { is_periodic: true, window, frequency })
}

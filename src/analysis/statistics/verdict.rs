//! Whether a force is steady, periodic, irregular or still changing.

use std::ops::RangeInclusive;

use super::cycles::{Cycle, count_alike, cut_into_cycles, drifts, grows_steadily};
use super::history::{History, MIN_ROWS};
use super::spectrum::Spectrum;
use super::stretch::Stretch;

/// The fraction of the run, at its end, that shows what the force has come to.
const LATE_PART: f64 = 0.25;

/// A force is still if it varies by at most this fraction of its size.
const STILL: f64 = 1e-3;
/// A force's variation is taken as this many times its rms, which is about a sine's 2√2 from trough to crest.
const VARIATION_PER_RMS: f64 = 3.0;

/// The stream may run along y if the mean force along y is over this many times that along x.
const ALONG_Y: f64 = 3.0;
/// The lift hardly varies if its rms is at most this fraction of the drag's.
const FAINT_LIFT: f64 = 0.05;

/// How closely the cycles of a periodic force agree. The stricter is tried first, as it leaves out more of the
/// transient.
const LIKENESS: [f64; 2] = [0.004, 0.02];
/// The fewest alike cycles that make a force periodic.
const MIN_PERIODIC_CYCLES: usize = 4;
/// The fraction of the run, at its start, that is taken for the transient of an irregular force.
const IRREGULAR_TRANSIENT: f64 = 0.4;
/// The fewest cycles from which an irregular force is measured.
const MIN_IRREGULAR_CYCLES: usize = 12;

/// Where the user says when the transient is over, less evidence is asked for. These stand in for the limits above.
const TRUSTED_LIKENESS: f64 = 0.1;
const TRUSTED_MIN_PERIODIC_CYCLES: usize = 2;
const TRUSTED_MIN_IRREGULAR_CYCLES: usize = 4;

/// The two halves of an irregular force's window must agree to these fractions, in swing and in mean drag.
const HALVES_SWING_TOLERANCE: f64 = 0.25;
const HALVES_DRAG_TOLERANCE: f64 = 0.1;

/// Fewer rows a cycle would miss its peaks, and may show a false frequency.
const MIN_ROWS_PER_CYCLE: f64 = 6.0;
/// A force that has not completed a cycle for more than this many periods has stopped swinging as it did.
const MAX_PERIODS_SINCE_LAST_CYCLE: f64 = 4.0;

/// The peak of a spectrum is sought in steps of the rate of cycles over this number,
const SEARCH_STEPS_PER_RATE: f64 = 500.0;
/// and over these steps: from a tenth of that rate to twice it.
const SEARCH_STEPS: RangeInclusive<u32> = 50..=1000;

/// What a body's force did in a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Steady,
    Unsteady(Statistics),
    NotSettled,
}

/// A force that has settled into a swing. A [`Stretch`] over `window` measures any column of the series.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistics {
    /// Whether the cycles are alike. If not, the force is irregular.
    pub is_periodic: bool,
    /// The start and the end of the whole cycles that follow the transient.
    pub window: [f64; 2],
    /// One over the mean period, or for an irregular force the peak of its spectrum.
    pub frequency: f64,
}

impl History<'_> {
    /// Finds out what the force did. `transient_end` is the time at which the user says that the transient is over.
    pub fn judge(&self, transient_end: Option<f64>) -> Verdict {
        let Some(judge) = Judge::new(*self, transient_end) else { return Verdict::NotSettled };
        if judge.is_still() {
            return if self.is_growing() { Verdict::NotSettled } else { Verdict::Steady };
        }
        let cycles = judge.cycles();
        let statistics = match judge.count_periodic(&cycles) {
            Some(_) if grows_steadily(&cycles) => None,
            Some(count) => judge.measure_periodic(last(&cycles, count)),
            None => judge.measure_irregular(last(&cycles, judge.count_after_transient(&cycles))),
        };
        statistics.map_or(Verdict::NotSettled, Verdict::Unsteady)
    }
}

fn last(cycles: &[Cycle], count: usize) -> &[Cycle] {
    &cycles[cycles.len() - count..]
}

/// What is known of the start of a run, before its forces are looked at.
#[derive(Clone, Copy)]
enum Transient {
    /// It lies among the rows that are judged, and its end must be found.
    Included,
    /// The user has said when it ends, and only later rows are judged.
    LeftOut,
}

/// A history, with what the end of the run says about its force.
struct Judge<'a> {
    history: History<'a>,
    transient: Transient,
    /// The times in which cycles are sought.
    window: [f64; 2],
    late_cd: Stretch<'a>,
    late_cl: Stretch<'a>,
    /// The late mean of the force that the flow causes.
    mean_force: [f64; 2],
}

impl<'a> Judge<'a> {
    /// `None` if the rows are too few to say anything.
    fn new(history: History<'a>, transient_end: Option<f64>) -> Option<Self> {
        let [first, end] = history.whole_run()?;
        let start = transient_end.map_or(first, |time| time.max(first));
        let transient = if transient_end.is_some() { Transient::LeftOut } else { Transient::Included };
        let late_start = match transient {
            Transient::Included => end - LATE_PART * (end - first),
            Transient::LeftOut => start,
        };
        let late_cd = history.cd_over([late_start, end]);
        let late_cl = history.cl_over([late_start, end]);
        if late_cd.rows().len() < MIN_ROWS {
            return None;
        }
        let mean_force = history.flow_force(late_cd.mean(), late_cl.mean());
        Some(Self { history, transient, window: [start, end], late_cd, late_cl, mean_force })
    }

    fn force_size(&self) -> f64 {
        self.mean_force[0].hypot(self.mean_force[1])
    }

    fn is_still(&self) -> bool {
        VARIATION_PER_RMS * self.late_cd.rms().hypot(self.late_cl.rms()) <= STILL * self.force_size()
    }

    /// The coefficient that marks the period: the lift, unless the flow is symmetric and only its drag swings.
    fn signal(&self) -> Stretch<'a> {
        let [force_x, force_y] = self.mean_force;
        let is_along_y = force_y.abs() > ALONG_Y * force_x.abs() && self.late_cd.rms() > self.late_cl.rms();
        let [drag, lift] = if is_along_y { [self.late_cl, self.late_cd] } else { [self.late_cd, self.late_cl] };
        if lift.rms() > FAINT_LIFT * drag.rms() { lift } else { drag }
    }

    fn cycles(&self) -> Vec<Cycle> {
        cut_into_cycles(&self.signal(), &self.late_cd, self.window)
    }

    /// How many of the last cycles are alike, if they are enough to make the force periodic.
    fn count_periodic(&self, cycles: &[Cycle]) -> Option<usize> {
        let alike = |likeness: f64| count_alike(cycles, likeness, self.force_size());
        match self.transient {
            Transient::Included => LIKENESS.into_iter().map(alike).find(|count| *count >= MIN_PERIODIC_CYCLES),
            Transient::LeftOut => {
                let count = alike(TRUSTED_LIKENESS);
                (count == cycles.len() && count >= TRUSTED_MIN_PERIODIC_CYCLES).then_some(count)
            }
        }
    }

    /// How many of the last cycles of an irregular force end after its transient.
    fn count_after_transient(&self, cycles: &[Cycle]) -> usize {
        match self.transient {
            Transient::Included => {
                let [start, end] = self.window;
                let transient_end = start + IRREGULAR_TRANSIENT * (end - start);
                cycles.iter().filter(|cycle| cycle.end > transient_end).count()
            }
            Transient::LeftOut => cycles.len(),
        }
    }

    /// The statistics of `cycles`, unless the rows are too far apart to follow them or they have long since stopped.
    fn measure_periodic(&self, cycles: &[Cycle]) -> Option<Statistics> {
        let window = [cycles.first()?.start, cycles.last()?.end];
        let cd = self.history.cd_over(window);
        let count = cycles.len() as f64;
        let frequency = count / cd.duration();
        let is_too_coarse = (cd.rows().len() as f64) < MIN_ROWS_PER_CYCLE * count;
        let has_stopped = self.window[1] - window[1] > MAX_PERIODS_SINCE_LAST_CYCLE / frequency;
        if is_too_coarse || has_stopped {
            return None;
        }
        Some(Statistics { is_periodic: true, window, frequency })
    }

    /// The statistics of unlike `cycles`, which must also be many and show no trend.
    fn measure_irregular(&self, cycles: &[Cycle]) -> Option<Statistics> {
        let min_cycles = match self.transient {
            Transient::Included => MIN_IRREGULAR_CYCLES,
            Transient::LeftOut => TRUSTED_MIN_IRREGULAR_CYCLES,
        };
        if cycles.len() < min_cycles || drifts(cycles) {
            return None;
        }
        let as_if_periodic = self.measure_periodic(cycles)?;
        let signal = self.signal().over(as_if_periodic.window);
        if !self.halves_agree(&signal) {
            return None;
        }
        let frequency = main_frequency(&signal, as_if_periodic.frequency);
        Some(Statistics { is_periodic: false, frequency, ..as_if_periodic })
    }

    /// Whether the swing and the mean drag are about the same in both halves of the signal's window.
    fn halves_agree(&self, signal: &Stretch) -> bool {
        let [start, end] = signal.window;
        let middle = (start + end) / 2.0;
        let halves = [[start, middle], [middle, end]];
        let [earlier_swing, later_swing] = halves.map(|half| signal.over(half).rms());
        let [earlier_drag, later_drag] = halves.map(|half| self.history.cd_over(half).mean());
        (later_swing / earlier_swing - 1.0).abs() < HALVES_SWING_TOLERANCE
            && (later_drag - earlier_drag).abs() < HALVES_DRAG_TOLERANCE * self.force_size().max(later_swing)
    }
}

/// The peak of the spectrum of a signal that completes `cycle_rate` cycles in a unit of time.
fn main_frequency(signal: &Stretch, cycle_rate: f64) -> f64 {
    let candidates = SEARCH_STEPS.map(|step| cycle_rate * f64::from(step) / SEARCH_STEPS_PER_RATE);
    Spectrum::of(signal).strongest(candidates).unwrap_or(cycle_rate)
}

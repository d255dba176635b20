//! Means, peaks and the frequency of an unsteady force, over whole periods after its transient.

use std::f64::consts::TAU;

/// The fewest alike periods that make a signal periodic, and that let an irregular one be judged.
const PERIODIC_CYCLES: usize = 4;
const IRREGULAR_CYCLES: usize = 12;
/// How alike periods must be, strictest first.
const LIKENESS: [f64; 2] = [0.004, 0.02];
/// A variation below this fraction of the force is none.
const STILL: f64 = 1e-3;
/// A swing grows if it gains this factor, unless it is below that fraction of the force.
const GROWTH: f64 = 1.15;
const NOISE: f64 = 1e-5;
const MIN_SAMPLES_A_PERIOD: f64 = 6.0;

#[derive(Clone, Copy)]
pub struct History<'a> {
    pub time: &'a [f64],
    pub cd: &'a [f64],
    pub cl: &'a [f64],
    /// What the level of pressure and buoyancy add to cd and cl. It may dwarf the flow's own force.
    pub at_rest: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistics {
    pub is_periodic: bool,
    pub window: [f64; 2],
    pub frequency: f64,
    pub cd_mean: f64,
    pub cd_max: f64,
    /// About the mean, like `cl_rms`.
    pub cd_rms: f64,
    pub cl_mean: f64,
    pub cl_max: f64,
    pub cl_rms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Steady,
    Unsteady(Statistics),
    NotSettled,
}

/// A signal between two times, as the straight lines through its samples.
#[derive(Clone, Copy)]
struct Stretch<'a> {
    time: &'a [f64],
    values: &'a [f64],
    window: [f64; 2],
}

impl Stretch<'_> {
    fn inside(&self) -> std::ops::Range<usize> {
        self.time.partition_point(|t| *t < self.window[0])..self.time.partition_point(|t| *t <= self.window[1])
    }

    fn mean_of(&self, function: impl Fn(f64, f64) -> f64) -> f64 {
        let inside = self.inside();
        let piece = |k: usize| {
            let (t, f) = ([self.time[k - 1], self.time[k]], [k - 1, k].map(|k| function(self.time[k], self.values[k])));
            let [from, to] = [t[0].max(self.window[0]), t[1].min(self.window[1])];
            (to - from).max(0.0) * (f[0] + (f[1] - f[0]) * ((from + to) / 2.0 - t[0]) / (t[1] - t[0]))
        };
        (inside.start.max(1)..(inside.end + 1).min(self.time.len())).map(piece).sum::<f64>()
            / (self.window[1] - self.window[0])
    }

    fn mean(&self) -> f64 {
        self.mean_of(|_, value| value)
    }

    fn rms(&self) -> f64 {
        let mean = self.mean();
        self.mean_of(|_, value| (value - mean).powi(2)).sqrt()
    }

    /// The top of the parabola through the highest sample and its neighbours.
    fn peak(&self) -> f64 {
        let highest = self.inside().max_by(|a, b| self.values[*a].total_cmp(&self.values[*b])).unwrap_or(0);
        match self.values.get(highest.wrapping_sub(1)..highest + 2) {
            Some(&[before, top, after]) if top > before && top > after => {
                top + (after - before).powi(2) / (8.0 * (2.0 * top - before - after))
            }
            _ => self.values[highest],
        }
    }

    /// The times at which the signal rises through `level`, having been well below it.
    fn rises(&self, level: f64, margin: f64) -> Vec<f64> {
        let (mut armed, mut times) = (false, Vec::new());
        for k in self.inside() {
            if armed && self.values[k] >= level {
                let part = (level - self.values[k - 1]) / (self.values[k] - self.values[k - 1]);
                times.push(self.time[k - 1] + part * (self.time[k] - self.time[k - 1]));
            }
            armed = self.values[k] < level - margin || (armed && self.values[k] < level);
        }
        times
    }

    /// The amplitude at each of `frequencies`, under a Hann window.
    fn spectrum(&self, frequencies: impl Iterator<Item = f64>) -> Vec<[f64; 2]> {
        let (mean, length, inside) = (self.mean(), self.window[1] - self.window[0], self.inside());
        let tapered = |k: usize| {
            (self.time[k], (self.values[k] - mean) * (1.0 - (TAU * (self.time[k] - self.window[0]) / length).cos()))
        };
        let samples: Vec<(f64, f64)> = inside.clone().skip(inside.len().saturating_sub(20_000)).map(tapered).collect();
        let amplitude = |frequency: f64| {
            let add = |[real, imaginary]: [f64; 2], (t, value): &(f64, f64)| {
                let (sin, cos) = (TAU * frequency * t).sin_cos();
                [real + value * cos, imaginary + value * sin]
            };
            let [real, imaginary] = samples.iter().fold([0.0; 2], add);
            2.0 * real.hypot(imaginary) / samples.len() as f64
        };
        frequencies.map(|frequency| [frequency, amplitude(frequency)]).collect()
    }
}

impl<'a> History<'a> {
    fn stretch(&self, values: &'a [f64], window: [f64; 2]) -> Stretch<'a> {
        Stretch { time: self.time, values, window }
    }

    /// The lift's amplitude against frequency, up to `highest`.
    pub fn spectrum(&self, window: [f64; 2], highest: f64) -> Vec<[f64; 2]> {
        self.stretch(self.cl, window).spectrum((1..=500).map(|k| highest * f64::from(k) / 500.0))
    }

    /// Whether the lift swings more in the last eighth of the time than in the eighth before, or does
    /// so in the last quarter, however little that is as yet.
    pub fn is_growing(&self) -> bool {
        let (Some(&first), Some(&end)) = (self.time.first(), self.time.last()) else { return false };
        let [cd, cl] = [self.cd[self.cd.len() - 1] - self.at_rest[0], self.cl[self.cl.len() - 1] - self.at_rest[1]];
        let size = cd.hypot(cl);
        let lift = if cl.abs() > 0.95 * size { self.cd } else { self.cl };
        let grows_over = |length: f64| {
            let [earlier, later] =
                [[end - 2.0 * length, end - length], [end - length, end]].map(|window| self.stretch(lift, window));
            earlier.inside().len() >= 3 && later.rms() > GROWTH * earlier.rms() && later.rms() > NOISE * size
        };
        [8.0, 4.0].into_iter().any(|parts| grows_over((end - first) / parts))
    }

    /// `from` is where the user says that the transient is over.
    pub fn judge(&self, from: Option<f64>) -> Verdict {
        let (Some(&first), Some(&end)) = (self.time.first(), self.time.last()) else { return Verdict::NotSettled };
        let start = from.map_or(first, |from| from.max(first));
        let late = [from.map_or(end - 0.25 * (end - first), |_| start), end];
        let [cd, cl] = [self.cd, self.cl].map(|values| self.stretch(values, late));
        if cd.inside().len() < 3 {
            return Verdict::NotSettled;
        }
        let own = [cd.mean() - self.at_rest[0], cl.mean() - self.at_rest[1]];
        // Lift marks the period, unless the flow is symmetric and only its drag swings. In a stream
        // along y, it is cd that is the lift.
        let [drag, lift] = if own[1].abs() > 3.0 * own[0].abs() && cd.rms() > cl.rms() { [cl, cd] } else { [cd, cl] };
        let signal = if lift.rms() > 0.05 * drag.rms() { lift } else { drag };
        let rises = Stretch { window: [start, end], ..signal }.rises(signal.mean(), 0.3 * signal.rms());
        let size = own[0].hypot(own[1]);
        let is_still = 3.0 * cd.rms().hypot(cl.rms()) <= STILL * size;
        let halves =
            |window: [f64; 2]| [[window[0], (window[0] + window[1]) / 2.0], [(window[0] + window[1]) / 2.0, window[1]]];
        if is_still {
            return if self.is_growing() { Verdict::NotSettled } else { Verdict::Steady };
        }
        let cycles: Vec<[f64; 3]> = rises
            .windows(2)
            .map(|w| {
                [
                    w[1] - w[0],
                    self.stretch(signal.values, [w[0], w[1]]).rms(),
                    self.stretch(self.cd, [w[0], w[1]]).mean(),
                ]
            })
            .collect();
        let Some(&[period, swing, drag]) = cycles.last() else { return Verdict::NotSettled };
        let alike = |likeness: f64| {
            let is_like = |[p, s, d]: &&[f64; 3]| {
                (p / period - 1.0).abs() < likeness
                    && (s / swing - 1.0).abs() < likeness
                    && (d - drag).abs() < likeness * size.max(swing)
            };
            cycles.iter().rev().take_while(is_like).count()
        };
        let periodic = match from {
            Some(_) => (cycles.len() >= 2 && alike(5.0 * LIKENESS[1]) == cycles.len()).then_some(cycles.len()),
            None => LIKENESS.into_iter().map(alike).find(|count| *count >= PERIODIC_CYCLES),
        };
        // Near the onset of shedding, cycles that are nearly alike may still grow at a rate that does not fall.
        let gains: Vec<f64> = cycles.windows(2).rev().take(3).map(|pair| pair[1][1] / pair[0][1] - 1.0).collect();
        if periodic.is_some()
            && gains.len() == 3
            && gains.iter().all(|gain| *gain > STILL)
            && gains[0] > 0.95 * gains[2]
        {
            return Verdict::NotSettled;
        }
        let count = periodic.unwrap_or_else(|| {
            cycles.len().min(rises.iter().filter(|t| from.is_some() || **t > first + 0.4 * (end - first)).count())
        });
        let window = [rises[rises.len() - 1 - count], rises[rises.len() - 1]];
        let [cd, cl, signal] = [self.cd, self.cl, signal.values].map(|values| self.stretch(values, window));
        let mut frequency = count as f64 / (window[1] - window[0]);
        if (signal.inside().len() as f64) < MIN_SAMPLES_A_PERIOD * count as f64 || end - window[1] > 4.0 / frequency {
            return Verdict::NotSettled;
        }
        if periodic.is_none() {
            let [earlier, later] = halves(window)
                .map(|window| [self.stretch(signal.values, window).rms(), self.stretch(self.cd, window).mean()]);
            let swings = &cycles[cycles.len() - count..];
            let drifts =
                [1.0, -1.0].iter().any(|sign| swings.windows(2).all(|pair| sign * (pair[1][1] - pair[0][1]) > 0.0));
            let agree =
                (later[0] / earlier[0] - 1.0).abs() < 0.25 && (later[1] - earlier[1]).abs() < 0.1 * size.max(later[0]);
            if count < if from.is_some() { PERIODIC_CYCLES } else { IRREGULAR_CYCLES } || drifts || !agree {
                return Verdict::NotSettled;
            }
            let spectrum = signal.spectrum((50..=1000).map(|k| frequency * f64::from(k) / 500.0));
            frequency = spectrum.into_iter().max_by(|a, b| a[1].total_cmp(&b[1])).map_or(frequency, |peak| peak[0]);
        }
        Verdict::Unsteady(Statistics {
            is_periodic: periodic.is_some(),
            window,
            frequency,
            cd_mean: cd.mean(),
            cd_max: cd.peak(),
            cd_rms: cd.rms(),
            cl_mean: cl.mean(),
            cl_max: cl.peak(),
            cl_rms: cl.rms(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(end: f64, from: Option<f64>, amplitude: impl Fn(f64) -> f64) -> Verdict {
        let time: Vec<f64> = (0..=(end / 0.13) as usize).map(|k| k as f64 * 0.13).collect();
        let cl: Vec<f64> = time.iter().map(|t| 0.1 + amplitude(*t) * (TAU * 0.2 * t).sin()).collect();
        let cd: Vec<f64> = time.iter().map(|t| 1.3 + 0.05 * amplitude(*t) * (TAU * 0.4 * t).cos()).collect();
        History { time: &time, cd: &cd, cl: &cl, at_rest: [0.0; 2] }.judge(from)
    }

    #[test]
    fn a_limit_cycle_is_measured_after_its_growth() {
        let growing = |t: f64| 0.5 / (1.0 + (0.2 * (40.0 - t)).exp());
        for from in [None, Some(100.0)] {
            let Verdict::Unsteady(found) = judge(150.0, from, growing) else { panic!("not settled") };
            let expected = [
                (found.frequency, 0.2),
                (found.cd_mean, 1.3),
                (found.cd_max, 1.325),
                (found.cl_mean, 0.1),
                (found.cl_max, 0.6),
                (found.cl_rms, 0.5 / 2f64.sqrt()),
            ];
            assert!(expected.iter().all(|(found, exact)| (found / exact - 1.0).abs() < 1e-3), "{found:?}");
            assert!(found.is_periodic && found.window[0] > 60.0);
        }
        assert_eq!(judge(55.0, None, growing), Verdict::NotSettled);
        assert_eq!(judge(55.0, Some(10.0), growing), Verdict::NotSettled);
    }

    #[test]
    fn a_dying_swing_gives_no_frequency() {
        assert_eq!(judge(150.0, None, |t| (-0.01 * t).exp()), Verdict::NotSettled);
        assert_eq!(judge(150.0, None, |t| (-0.1 * t).exp()), Verdict::Steady);
    }

    #[test]
    fn an_irregular_swing_gives_its_main_frequency() {
        let Verdict::Unsteady(found) = judge(400.0, None, |t| 1.0 + 0.3 * (0.31 * t).sin()) else {
            panic!("not settled")
        };
        assert!(!found.is_periodic && (found.frequency - 0.2).abs() < 1e-3);
    }
}

//! What a prescribed value does over all time. None of it depends on how long the run is.

use std::f64::consts::PI;
use std::ops::Range;

use crate::expr::{Course, Expr, Moment};
use crate::text::rounded;

/// The powers of ten of the times in which a peak is sought. They are wide, as the unit of time is the user's.
const PEAK_DECADES: Range<i32> = -7..8;
/// Those of the times that show whether a value goes on growing.
const LATE_DECADES: Range<i32> = 8..10;
/// A swing's peak is met only by chance, so the moments must be many.
const MOMENTS_A_DECADE: i32 = 40;
/// Of the peak: a late value that is higher by more than this is growth, and not a luckier moment of a swing.
const GROWTH: f64 = 0.5;

/// Each sample is this much later than the one before, so that a few thousand cover all scales of time.
const STRETCH: f64 = 1.004;
/// In the times between the first samples: the time that is searched for swings.
const SEARCHED: f64 = 1e9;
/// Of the largest value: a smaller swing is a ripple.
const RIPPLE: f64 = 0.005;
/// After this many rises and falls the samples, which thin out, would start to miss some.
const ENOUGH_LEGS: usize = 9;
/// How many samples before a late swing the dense ones start, so that they do not miss its beginning.
const LEAD_SAMPLES: f64 = 4.0;

/// The largest that `size`, which is made from `exprs`, ever is, over time and over the ranges of their parameters.
/// `None` if it grows without bound.
pub fn peak_over_time(exprs: &[Expr], size: &dyn Fn(Moment) -> f64) -> Option<f64> {
    let varies_in_time = exprs.iter().any(Expr::varies_in_time);
    let mut peaks = Vec::new();
    for courses in &Expr::settings_of(exprs) {
        let size_at = |t: f64| size(Moment { t, courses });
        peaks.push(if varies_in_time { bounded_peak(&size_at)? } else { size_at(0.0) });
    }
    peaks.into_iter().reduce(f64::max)
}

fn bounded_peak(size: &dyn Fn(f64) -> f64) -> Option<f64> {
    let largest_in = |decades: Range<i32>| {
        let moments = decades.start * MOMENTS_A_DECADE..decades.end * MOMENTS_A_DECADE;
        let times = moments.map(|moment| 10f64.powf(f64::from(moment) / f64::from(MOMENTS_A_DECADE)));
        times.map(size).fold(size(0.0), f64::max)
    };
    let peak = largest_in(PEAK_DECADES);
    let is_bounded = peak.is_finite() && largest_in(LATE_DECADES) <= peak + GROWTH * peak.abs();
    is_bounded.then(|| rounded(peak, 3))
}

/// The highest angular frequency at which a function of time swings or pulses, over the ranges of its parameters. A
/// ramp or a jump has none. `instant` is a time in which nothing happens.
pub fn frequency(signal: &Expr, instant: f64) -> Option<f64> {
    if !signal.varies_in_time() {
        return None;
    }
    let with = |courses: &Vec<Course>| frequency_of(&|t| signal.eval([0.0; 2], Moment { t, courses }), instant);
    Expr::settings_of([signal]).iter().filter_map(with).reduce(f64::max)
}

fn frequency_of(signal: &dyn Fn(f64) -> f64, instant: f64) -> Option<f64> {
    let coarse = samples(signal, 0.0, instant);
    let least_swing = RIPPLE * coarse.iter().map(|sample| sample.value.abs()).fold(0.0, f64::max);

    // Swings that start late need samples that are as dense there as they are at the start.
    let second_leg = *legs(&coarse, least_swing).get(1)?;
    let restart = second_leg * (1.0 - LEAD_SAMPLES * (STRETCH - 1.0));
    let mut all: Vec<SignalSample> = coarse.into_iter().take_while(|sample| sample.time < restart).collect();
    all.extend(samples(signal, restart, instant));

    let times = legs(&all, least_swing);
    // The first leg may start halfway, so it counts only where there is no other measure.
    let counted = if times.len() > 2 { &times[1..] } else { &times[..] };
    counted.windows(2).map(|pair| PI / (pair[1] - pair[0]).max(instant)).reduce(f64::max)
}

#[derive(Clone, Copy)]
struct SignalSample {
    time: f64,
    value: f64,
}

/// The finite values from the time `from` on, ever further apart.
fn samples(signal: &dyn Fn(f64) -> f64, from: f64, instant: f64) -> Vec<SignalSample> {
    let mut samples = Vec::new();
    let mut delay = instant;
    while delay < SEARCHED * instant {
        let time = from + delay - instant;
        let value = signal(time);
        if value.is_finite() {
            samples.push(SignalSample { time, value });
        }
        delay *= STRETCH;
    }
    samples
}

/// The times at which the first few legs, which are rises and falls, are half done.
fn legs(samples: &[SignalSample], least_swing: f64) -> Vec<f64> {
    let mut times = Vec::new();
    // The leg in hand runs from `start` to `extreme`.
    let mut start = 0;
    let mut extreme = 0;
    for (index, sample) in samples.iter().enumerate() {
        let covered = samples[extreme].value - samples[start].value;
        let further = sample.value - samples[extreme].value;
        let is_swing = further.abs() > least_swing;
        if further * covered > 0.0 || (extreme == start && is_swing) {
            extreme = index;
        } else if is_swing {
            times.push(halfway(&samples[start..=extreme]));
            start = extreme;
            extreme = index;
        }
        if times.len() == ENOUGH_LEGS {
            return times;
        }
    }
    if extreme > start {
        times.push(halfway(&samples[start..=extreme]));
    }
    times
}

fn halfway(leg: &[SignalSample]) -> f64 {
    let first = leg[0];
    let rise = leg[leg.len() - 1].value - first.value;
    leg.iter().find(|sample| (sample.value - first.value) / rise >= 0.5).unwrap_or(&first).time
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swings_have_a_frequency_and_ramps_have_none() {
        let of = |text: &str| frequency(&Expr::parse(text).unwrap(), 1e-3);
        let swings = [
            ("1 + 0.1*sin(7*t)", 7.0),
            ("tanh(t)*cos(0.02*t)", 0.02),
            ("sign(sin(3*t))", 3.0),
            ("if(t > 300, sin(40*t), 0)", 40.0),
            ("if(t > 4 && t < 6, 1, 0)", PI / 2.0),
        ];
        for (text, exact) in swings {
            assert!((of(text).unwrap() / exact - 1.0).abs() < 0.15, "{text}: {:?}", of(text));
        }
        for text in ["2", "tanh(t/3)", "if(t < 10, 1, 2)", "if(t < 1, sin(pi*t/2)^2, 1)", "t"] {
            assert_eq!(of(text), None, "{text}");
        }
    }
}

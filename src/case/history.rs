//! What a prescribed value does over all time. None of it depends on how long the run is.

use std::f64::consts::PI;

use crate::expr::Expr;
use crate::text::rounded;

/// Each sample is this much later than the one before.
const STRETCH: f64 = 1.004;
/// In the usual time steps: the time that is searched for swings.
const SEARCHED: f64 = 1e9;
/// Of the largest value: a smaller swing is a ripple.
const RIPPLE: f64 = 0.005;
/// After this many rises and falls the samples, which thin out, would start to miss some.
const ENOUGH_LEGS: usize = 9;

/// The largest that `size` ever is, or `None` if it grows without bound.
pub fn peak_over_time(exprs: &[Expr], size: impl Fn(f64) -> f64) -> Option<f64> {
    if !exprs.iter().any(Expr::varies_in_time) {
        return Some(size(0.0));
    }
    let largest = |decades: std::ops::Range<i32>| {
        (decades.start * 40..decades.end * 40).map(|k| size(10f64.powf(f64::from(k) / 40.0))).fold(size(0.0), f64::max)
    };
    let peak = largest(-7..8);
    (peak.is_finite() && largest(8..10) <= peak + 0.5 * peak.abs()).then(|| rounded(peak, 3))
}

#[derive(Clone, Copy)]
struct Sample {
    time: f64,
    value: f64,
}

fn samples(signal: &Expr, from: f64, step: f64) -> Vec<Sample> {
    let delays =
        std::iter::successors(Some(step), |delay| Some(delay * STRETCH)).take_while(|delay| *delay < SEARCHED * step);
    let times = delays.map(|delay| from + delay - step);
    times
        .map(|time| Sample { time, value: signal.eval([0.0; 2], time) })
        .filter(|sample| sample.value.is_finite())
        .collect()
}

/// The times at which the first few rises and falls are half done.
fn legs(samples: &[Sample], least_swing: f64) -> Vec<f64> {
    let halfway = |leg: &[Sample]| {
        let (first, last) = (leg[0].value, leg[leg.len() - 1].value);
        leg.iter()
            .find(|sample| (sample.value - first) / (last - first) >= 0.5)
            .map_or(leg[0].time, |sample| sample.time)
    };
    let mut times = Vec::new();
    // The leg in hand runs from `start` to `extreme`.
    let (mut start, mut extreme) = (0, 0);
    for (index, sample) in samples.iter().enumerate() {
        let covered = samples[extreme].value - samples[start].value;
        let further = sample.value - samples[extreme].value;
        if further * covered > 0.0 || (extreme == start && further.abs() > least_swing) {
            extreme = index;
        } else if further.abs() > least_swing {
            times.push(halfway(&samples[start..=extreme]));
            (start, extreme) = (extreme, index);
        }
        if times.len() == ENOUGH_LEGS {
            return times;
        }
    }
    times.extend((extreme > start).then(|| halfway(&samples[start..=extreme])));
    times
}

/// The angular frequency at which a function of time swings or pulses. A ramp or a jump has none.
/// `step` is a time in which nothing happens.
pub fn frequency(signal: &Expr, step: f64) -> Option<f64> {
    if !signal.varies_in_time() {
        return None;
    }
    let coarse = samples(signal, 0.0, step);
    let least_swing = RIPPLE * coarse.iter().map(|sample| sample.value.abs()).fold(0.0, f64::max);
    // Swings that start late need samples that are as dense there as they are at the start.
    let second_leg = *legs(&coarse, least_swing).get(1)?;
    let restart = second_leg * (1.0 - 4.0 * (STRETCH - 1.0));
    let mut all: Vec<Sample> = coarse.into_iter().take_while(|sample| sample.time < restart).collect();
    all.extend(samples(signal, restart, step));
    let times = legs(&all, least_swing);
    // The first leg may start halfway, so it counts only where there is no other measure.
    let counted = if times.len() > 2 { &times[1..] } else { &times[..] };
    counted.windows(2).map(|pair| PI / (pair[1] - pair[0]).max(step)).reduce(f64::max)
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

//! How far a value would still have gone, had its run been longer.

/// The share of a run after which it is late. The change over the late part is compared with that over an equal part
/// before it, and the start is left out, as it has other transients than the slowest.
const LATE: f64 = 0.8;

/// Of a change over the one before. What decays more slowly, or grows, is taken to go on for 19 times its last change.
const SLOWEST_DECAY: f64 = 0.95;

/// A history that swings by no more than this many times its net change is monotone, but for noise.
const MONOTONE_SWING: f64 = 1.01;

/// How far a history may still go from its last value: the rest of its decay if it decays, and otherwise
/// as far as it has lately swung.
pub fn remaining_change(time: &[f64], values: &[f64]) -> f64 {
    let (Some(end), Some(last)) = (time.last(), values.last()) else { return 0.0 };
    let late_samples = time.len() - time.partition_point(|t| *t < LATE * end);
    let interval = late_samples.max(1).min((time.len() - 1) / 2);
    let late = &values[values.len() - 1 - interval..];

    let late_change = last - late[0];
    let change_before = late[0] - values[values.len() - 1 - 2 * interval];
    let ratio = late_change / change_before;
    let swing = late.iter().map(|value| (value - last).abs()).fold(0.0, f64::max);
    let is_monotone = swing <= MONOTONE_SWING * late_change.abs() && ratio > 0.0;
    if !is_monotone {
        return swing;
    }
    // The sum of the geometric series of the changes to come.
    let ratio = ratio.min(SLOWEST_DECAY);
    swing * ratio / (1.0 - ratio)
}

//! The numbers along an axis or a colour bar.

use std::ops::Range;

use crate::text::{rounded, significant};

/// A step that rounding has left just short of the least one still counts as long enough.
const STEP_TOLERANCE: f64 = 0.999;
/// In steps. A tick that rounding has put just beyond an end is still drawn.
const END_TOLERANCE: f64 = 1e-6;
/// Far more than any axis asks for. It bounds the list where a range is too narrow for its size to be divided.
const MAX_TICKS: usize = 100;
/// Powers of ten stand this much closer than other ticks before every other one is left out.
const DECADE_SQUEEZE: f64 = 1.5;
/// Labels of these sizes have no exponent. The range starts just under 1e-4, which a product may miss.
const PLAIN_SIZES: Range<f64> = 0.99e-4..1e5;

/// Round values from `low` to `high`, at most about `most` of them. If fewer than two fit, the ends themselves.
pub fn ticks(low: f64, high: f64, most: f32) -> Vec<f64> {
    let step = round_step((high - low) / f64::from(most.max(1.0)));
    let first = (low / step - END_TOLERANCE).ceil() as i64;
    let last = (high / step + END_TOLERANCE).floor() as i64;
    let found: Vec<f64> = (first..=last).take(MAX_TICKS).map(|multiple| multiple as f64 * step).collect();
    if found.len() < 2 { vec![low, high] } else { found }
}

/// The same for a logarithmic scale: the powers of ten, with as many round values between them as fit.
pub fn logarithmic_ticks(low: f64, high: f64, most: f32) -> Vec<f64> {
    // In decades.
    let least_step = (high / low).log10() / f64::from(most.max(1.0));
    let factors: &[f64] = match least_step {
        ..=0.125 => &[1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0],
        ..=0.375 => &[1.0, 2.0, 5.0],
        _ => &[1.0],
    };
    let stride = ((least_step / DECADE_SQUEEZE).ceil() as i32).max(1);
    let powers = (low.log10().floor() as i32..=high.log10().ceil() as i32).filter(|power| power % stride == 0);
    let values = powers.flat_map(|power| factors.iter().map(move |factor| factor * 10f64.powi(power)));
    let reach = low * (1.0 - END_TOLERANCE)..=high * (1.0 + END_TOLERANCE);
    let found: Vec<f64> = values.filter(|value| reach.contains(value)).take(MAX_TICKS).collect();
    if found.len() < 2 { ticks(low, high, most) } else { found }
}

/// The first of 1, 2 and 5 times a power of ten that is not under `least`.
fn round_step(least: f64) -> f64 {
    let decade = 10f64.powf(least.log10().floor());
    for factor in [1.0, 2.0, 5.0] {
        if factor * decade >= least * STEP_TOLERANCE {
            return factor * decade;
        }
    }
    10.0 * decade
}

/// A tick's number, with a true minus sign.
pub fn label(value: f64) -> String {
    let is_plain = value == 0.0 || PLAIN_SIZES.contains(&value.abs());
    let text = if is_plain { significant(value, 5) } else { format!("{:e}", rounded(value, 4)) };
    text.replace('-', "\u{2212}")
}

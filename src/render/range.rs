//! The automatic range of a colour bar. It holds still unless the flow clearly outgrows it.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::physics::quantities::{Sign, VISCOSITY};
use crate::picture::PictureField;
use crate::text::rounded;

/// A larger field is judged from this many of its cells, so that the cost does not grow with the grid.
const MAX_SAMPLES: usize = 40_000;
/// The share of the fluid that the range holds. The rest is drawn in the colours of its ends.
const SHARE_WITHIN: f64 = 0.998;
/// The same for a field that is singular at corners, whose few huge values would wash out all others.
const SHARE_WITHIN_IF_SINGULAR: f64 = 0.985;
/// The peak is at most this many times the range, so that a small feature in a still domain keeps its shape.
const MAX_PEAK_RATIO: f32 = 100.0;

/// The flow must pass the limit by this factor before the limit moves. It then moves as far beyond the flow,
/// since a flow that has outgrown one range is likely to grow further.
const GROWTH_MARGIN: f64 = 1.15;
/// A flow that is this many times smaller than the limit is small, and the limit follows it down after so
/// many frames on end. Fewer would make the bar flicker with a flow that pulses.
const SMALL_RATIO: f64 = 3.0;
const SMALL_FRAMES: u32 = 10;
/// The same for a flow that is far smaller. The jolt of a start is many times the flow that follows it.
const TINY_RATIO: f64 = 5.0;
const TINY_FRAMES: u32 = 2;
/// A size under this share of the usual one is the rounding error of single precision, and sets no range.
const NOISE_SHARE: f64 = 1e-7;

/// Of a span: values must pass an end by this much before it moves,
const SPAN_MARGIN: f64 = 0.05;
/// and it then moves to a round number, at most one of so many parts further.
const SPAN_STEPS: f64 = 5.0;

/// The share of a fluid with a rheology that the range holds. Where it is not sheared, its viscosity is huge.
const SHARE_WITHIN_IF_VISCOSITY: f64 = 0.95;

/// What is known of a field's size before it is seen.
#[derive(Clone, Copy)]
pub struct RangeHints {
    /// The limit is never under this.
    pub floor: f64,
    /// The limit for a field of zeros.
    pub fallback: f64,
}

/// A checkpoint stores it, so the names of its fields stay.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct AutoRange {
    /// The top of the range, or zero until a flow has been seen.
    limit: f64,
    /// For how many frames on end the flow has been small.
    small_frames: u32,
    /// The largest size in those frames.
    small_size: f64,
    /// In place of those, for a field whose zero means nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    span: Option<[f64; 2]>,
}

impl AutoRange {
    /// The range for the next frame, whose flow has the `typical_size`.
    pub fn next(&mut self, field: PictureField, typical_size: f64, hints: RangeHints) -> [f64; 2] {
        self.follow(typical_size.max(hints.floor), NOISE_SHARE * hints.fallback);
        let limit = if self.limit > 0.0 { self.limit } else { round_up(hints.fallback) };
        match field.sign() {
            Sign::Either => [-limit, limit],
            Sign::NeverNegative | Sign::Immaterial => [0.0, limit],
        }
    }

    /// The same for a field whose zero means nothing. It starts as the `given` range, and only ever widens.
    pub fn next_span(&mut self, typical: Option<[f64; 2]>, given: Option<[f64; 2]>) -> [f64; 2] {
        let [low, high] = self.span.or(given).or(typical).unwrap_or([0.0; 2]);
        let [seen_low, seen_high] = typical.unwrap_or([low, high]);
        let is_first = self.span.or(given).is_none();
        let width = high.max(seen_high) - low.min(seen_low);
        if width <= NOISE_SHARE * high.abs() {
            return [low, low + low.abs().max(1.0)];
        }
        let step = 10f64.powf((width / SPAN_STEPS).log10().floor());
        let is_beyond = |excess: f64| is_first || excess > SPAN_MARGIN * width;
        let span = [
            if is_beyond(low - seen_low) { (seen_low / step).floor() * step } else { low },
            if is_beyond(seen_high - high) { (seen_high / step).ceil() * step } else { high },
        ];
        self.span = Some(span);
        span
    }

    /// Moves the limit, if a frame of this `size` calls for that.
    fn follow(&mut self, size: f64, noise: f64) {
        if size < self.limit / SMALL_RATIO {
            self.small_frames += 1;
            self.small_size = self.small_size.max(size);
        } else {
            self.small_frames = 0;
            self.small_size = 0.0;
        }
        let frames_to_wait = if size < self.limit / TINY_RATIO { TINY_FRAMES } else { SMALL_FRAMES };
        if size > GROWTH_MARGIN * self.limit && size > noise {
            let wanted = if self.limit > 0.0 { GROWTH_MARGIN * size } else { size };
            self.limit = round_up(wanted);
        } else if self.small_frames >= frames_to_wait && self.small_size > noise {
            *self = AutoRange { limit: round_up(self.small_size), ..AutoRange::default() };
        }
    }
}

/// The next round number.
pub fn round_up(value: f64) -> f64 {
    const ROUND_FACTORS: [f64; 10] = [1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0];
    /// A value that is barely over a round number gets that one.
    const TOLERANCE: f64 = 0.995;

    let decade = 10f64.powf(value.log10().floor());
    let factor = ROUND_FACTORS.into_iter().find(|factor| factor * decade >= TOLERANCE * value);
    rounded(factor.unwrap_or(10.0) * decade, 3)
}

/// A size that all but a few fluid cells are within.
pub fn typical_size(field: PictureField, values: &Array2<f32>, solid: &Array2<bool>) -> f64 {
    let mut sizes = Vec::from_iter(sampled_values(values, solid).into_iter().map(f32::abs));
    if sizes.is_empty() {
        return 0.0;
    }
    let peak = sizes.iter().copied().fold(0.0, f32::max);
    let share = if field.is_singular_at_corners() { SHARE_WITHIN_IF_SINGULAR } else { SHARE_WITHIN };
    let rank = (sizes.len() as f64 * share) as usize;
    let (_, size_at_rank, _) = sizes.select_nth_unstable_by(rank, f32::total_cmp);
    f64::from(size_at_rank.max(peak / MAX_PEAK_RATIO))
}

/// The lowest value, and one that all but a few are below. `None` if there are no values.
pub fn typical_span(field: PictureField, values: &Array2<f32>, solid: &Array2<bool>) -> Option<[f64; 2]> {
    let mut sampled = sampled_values(values, solid);
    sampled.sort_by(f32::total_cmp);
    let share = if field == PictureField::Stored(VISCOSITY) { SHARE_WITHIN_IF_VISCOSITY } else { SHARE_WITHIN };
    Some([*sampled.first()?, sampled[(sampled.len() as f64 * share) as usize]].map(f64::from))
}

/// The finite values in the fluid: all of them, or an even sample.
fn sampled_values(values: &Array2<f32>, solid: &Array2<bool>) -> Vec<f32> {
    /// Steps of this share of the grid cannot fall in with its rows.
    const GOLDEN_SECTION: f64 = 0.618_033_988_749_895;

    let mut sampled = Vec::new();
    for sample in 0..values.len().min(MAX_SAMPLES) {
        let index = if values.len() <= MAX_SAMPLES {
            sample
        } else {
            ((sample as f64 * GOLDEN_SECTION).fract() * values.len() as f64) as usize
        };
        let cell = [index / values.ncols(), index % values.ncols()];
        if !solid[cell] && values[cell].is_finite() {
            sampled.push(values[cell]);
        }
    }
    sampled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_ignores_rest_a_corner_and_a_wobble() {
        let mut range = AutoRange::default();
        let solid = Array2::from_elem((50, 50), false);
        let mut next = |size: f32| {
            let values = Array2::from_shape_fn((50, 50), |cell| if cell == (0, 0) { 40.0 * size } else { size });
            let size = typical_size(PictureField::Vorticity, &values, &solid);
            range.next(PictureField::Vorticity, size, RangeHints { floor: 0.0, fallback: 100.0 })
        };
        assert_eq!(next(0.0), [-100.0, 100.0]);
        for size in [1.9, 2.1, 1.6, 2.2, 1.0] {
            assert_eq!(next(size), [-2.0, 2.0]);
        }
        assert_eq!(next(4.0), [-5.0, 5.0]);
    }
}

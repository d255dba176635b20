//! The automatic range of a colour bar. It holds still unless the flow clearly outgrows it.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::physics::quantities::Sign;
use crate::picture::PictureField;

const SAMPLES: usize = 40_000;
/// Frames for which the flow must be small before the range follows it down.
const PATIENCE: u32 = 10;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct AutoRange {
    limit: f64,
    small_frames: u32,
    /// The largest size in those frames.
    small_size: f64,
}

/// The next round number.
fn round_up(value: f64) -> f64 {
    let decade = 10f64.powf(value.log10().floor());
    let round =
        [1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0].into_iter().find(|round| round * decade >= 0.995 * value);
    crate::text::rounded(round.unwrap_or(10.0) * decade, 3)
}

/// A size that all but a few fluid cells are within. Vorticity and pressure are singular at corners.
fn typical_size(quantity: PictureField, values: &Array2<f32>, solid: &Array2<bool>) -> f64 {
    // Stepping by the golden ratio cannot fall in with the rows.
    let count = values.len().min(SAMPLES);
    let index = |k: usize| {
        if count == values.len() {
            k
        } else {
            ((k as f64 * 0.618_033_988_749_895).fract() * values.len() as f64) as usize
        }
    };
    let cells = (0..count)
        .map(index)
        .map(|index| [index / values.ncols(), index % values.ncols()])
        .filter(|cell| !solid[*cell]);
    let mut sizes: Vec<f32> = cells.map(|cell| values[cell].abs()).filter(|size| size.is_finite()).collect();
    let share = if quantity.is_singular_at_corners() { 0.985 } else { 0.998 };
    let (peak, rank) = (sizes.iter().copied().fold(0.0, f32::max), (sizes.len() as f64 * share) as usize);
    if sizes.is_empty() {
        return 0.0;
    }
    // A small feature in a still domain must not vanish in saturation.
    f64::from(sizes.select_nth_unstable_by(rank, f32::total_cmp).1.max(peak / 100.0))
}

impl AutoRange {
    /// The range for the next frame. It is never below `floor`; a field of zeros gets `fallback`.
    pub fn next(
        &mut self,
        quantity: PictureField,
        values: &Array2<f32>,
        solid: &Array2<bool>,
        floor: f64,
        fallback: f64,
    ) -> [f64; 2] {
        let size = typical_size(quantity, values, solid).max(floor);
        let is_small = size < self.limit / 3.0;
        (self.small_frames, self.small_size) =
            if is_small { (self.small_frames + 1, self.small_size.max(size)) } else { (0, 0.0) };
        // The jolt of a start is many times the flow that follows it.
        let patience = if size < self.limit / 5.0 { 2 } else { PATIENCE };
        if size > 1.15 * self.limit && size > 1e-7 * fallback {
            // A flow that has outgrown one range is likely to grow further.
            self.limit = round_up(if self.limit > 0.0 { 1.15 * size } else { size });
        } else if self.small_frames >= patience && self.small_size > 1e-7 * fallback {
            *self = AutoRange { limit: round_up(self.small_size), ..AutoRange::default() };
        }
        let limit = if self.limit > 0.0 { self.limit } else { round_up(fallback) };
        [if quantity.sign() == Sign::Either { -limit } else { 0.0 }, limit]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_ignores_rest_a_corner_and_a_wobble() {
        let (mut range, solid) = (AutoRange::default(), Array2::from_elem((50, 50), false));
        let mut next = |size: f32| {
            let values = Array2::from_shape_fn((50, 50), |cell| if cell == (0, 0) { 40.0 * size } else { size });
            range.next(PictureField::Vorticity, &values, &solid, 0.0, 100.0)
        };
        assert_eq!(next(0.0), [-100.0, 100.0]);
        for size in [1.9, 2.1, 1.6, 2.2, 1.0] {
            assert_eq!(next(size), [-2.0, 2.0]);
        }
        assert_eq!(next(4.0), [-5.0, 5.0]);
    }
}

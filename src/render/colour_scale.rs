//! How the values of a range are spread along a colour bar.

use super::ticks::{logarithmic_ticks, ticks};
use crate::picture::Spacing;

/// A logarithmic bar that would start at zero starts at this share of its top. One that has both signs is linear
/// within this share of its larger end.
const SMALLEST_SHARE: f64 = 1e-3;
/// Values that fall below zero by less than this share of the top have only overshot, and need no signed bar.
const OVERSHOOT_SHARE: f64 = 0.02;
/// About so many contours fill a range.
const CONTOURS: f32 = 24.0;

#[derive(Clone, Copy)]
pub struct ColourScale {
    pub range: [f64; 2],
    law: Law,
}

#[derive(Clone, Copy)]
enum Law {
    Linear,
    Logarithmic,
    /// `asinh(value / unit)`, which is logarithmic on both sides of zero.
    Signed {
        unit: f64,
    },
}

impl ColourScale {
    /// For a range that the user has given. A logarithmic one has no zero at either end.
    pub fn given(spacing: Spacing, [low, high]: [f64; 2]) -> ColourScale {
        let law = match spacing {
            Spacing::Linear => Law::Linear,
            Spacing::Log if low > 0.0 => Law::Logarithmic,
            Spacing::Log => Law::Signed { unit: SMALLEST_SHARE * high.max(-low) },
        };
        ColourScale { range: [low, high], law }
    }

    /// For a range that follows the flow.
    pub fn automatic(spacing: Spacing, [low, high]: [f64; 2]) -> ColourScale {
        let starts_at_zero = (-OVERSHOOT_SHARE * high..=0.0).contains(&low);
        let low = if spacing == Spacing::Log && starts_at_zero { SMALLEST_SHARE * high } else { low };
        ColourScale::given(spacing, [low, high])
    }

    /// What is spread evenly along the bar.
    #[inline]
    pub fn position_of(self, value: f64) -> f64 {
        match self.law {
            Law::Linear => value,
            Law::Logarithmic => value.max(f64::MIN_POSITIVE).ln(),
            Law::Signed { unit } => (value / unit).asinh(),
        }
    }

    /// Those of its two ends.
    pub fn positions(self) -> [f64; 2] {
        self.range.map(|value| self.position_of(value))
    }

    /// From 0 at the low end to 1 at the high one.
    pub fn share_of(self, value: f64) -> f64 {
        let [low, high] = self.positions();
        (self.position_of(value) - low) / (high - low)
    }

    /// Round values, at most about `most` of them, in rising order.
    pub fn ticks(self, most: f32) -> Vec<f64> {
        let [low, high] = self.range;
        match self.law {
            Law::Linear => ticks(low, high, most),
            Law::Logarithmic => logarithmic_ticks(low, high, most),
            Law::Signed { unit } => {
                // Nearer to zero, they would crowd it.
                let least_size = unit * (8.0 / f64::from(most)).exp();
                let sizes = logarithmic_ticks(least_size, high.max(-low), most / 2.5);
                let negative = sizes.iter().rev().map(|size| -size);
                let both = negative.chain([0.0]).chain(sizes.iter().copied());
                both.filter(|value| (low..=high).contains(value)).collect()
            }
        }
    }

    /// The values that contours follow. Zero is not among them, as rounding errors cross it all over a quiet region.
    pub fn levels(self) -> Vec<f64> {
        let [low, high] = self.range;
        let mut levels = self.ticks(CONTOURS);
        levels.retain(|level| *level != 0.0 && low < *level && *level < high);
        levels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logarithmic_bar_has_even_decades_and_keeps_the_sign() {
        let of_speed = ColourScale::automatic(Spacing::Log, [0.0, 10.0]);
        assert_eq!(of_speed.ticks(4.0), [0.01, 0.1, 1.0, 10.0]);
        assert!((of_speed.share_of(0.1) - 1.0 / 3.0).abs() < 1e-12 && of_speed.share_of(0.0) < 0.0);

        let of_vorticity = ColourScale::automatic(Spacing::Log, [-100.0, 100.0]);
        assert_eq!(of_vorticity.ticks(8.0), [-100.0, -10.0, -1.0, 0.0, 1.0, 10.0, 100.0]);
        assert_eq!(of_vorticity.share_of(0.0), 0.5);
        assert!((of_vorticity.share_of(3.0) + of_vorticity.share_of(-3.0) - 1.0).abs() < 1e-12);
    }
}

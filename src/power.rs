//! Powers in f32, with no branch and no call, so that a loop over lanes becomes vector instructions.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding it to a small number leaves the nearest whole number in the lowest bits.
const ROUNDER: f32 = 12_582_912.0;

const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// The binary logarithm of a result stays within this, so that the result is a normal number.
const LARGEST_LOGARITHM: f32 = 120.0;

/// log2(1 + r) / r for 1 + r from √½ to √2, and 2^r for r from -1/2 to 1/2. Each interpolates at Chebyshev's points,
/// and starts with its highest power.
const LOGARITHM: [f32; 8] =
    [-0.14275974, 0.23265257, -0.24927182, 0.28728887, -0.36022517, 0.4809167, -0.72135293, LOG2_E];
const EXPONENTIAL: [f32; 6] = [0.0013390863, 0.009676032, 0.05550357, 0.24022107, LN_2, 1.0000001];

/// A fused product is a slow call where the processor has no instruction for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Products {
    Fused,
    Separate,
}

#[inline(always)]
fn polynomial<const N: usize>(coefficients: [f32; N], at: f32, products: Products) -> f32 {
    let mut sum = coefficients[0];
    for coefficient in &coefficients[1..] {
        sum = if products == Products::Fused { sum.mul_add(at, *coefficient) } else { sum * at + coefficient };
    }
    sum
}

/// `base` must be a normal number above zero. The result is good to a few parts in a million.
#[inline(always)]
pub fn power(base: f32, exponent: f32, products: Products) -> f32 {
    let above_root = base.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits());
    let octaves = above_root.cast_signed() >> MANTISSA_BITS;
    let rest = f32::from_bits(base.to_bits().wrapping_sub(octaves.cast_unsigned() << MANTISSA_BITS)) - 1.0;
    let logarithm = exponent * (octaves as f32 + rest * polynomial(LOGARITHM, rest, products));
    let logarithm = logarithm.clamp(-LARGEST_LOGARITHM, LARGEST_LOGARITHM);

    let rounded = logarithm + ROUNDER;
    let within_octave = polynomial(EXPONENTIAL, logarithm - (rounded - ROUNDER), products);
    f32::from_bits(within_octave.to_bits().wrapping_add(rounded.to_bits() << MANTISSA_BITS))
}

#[cfg(test)]
mod tests {
    use super::{Products, power};

    #[test]
    fn it_is_within_a_few_parts_in_a_million() {
        for step in -2400..800 {
            let base = 10f32.powf(step as f32 / 100.0);
            for exponent in [-0.45, -0.25, 0.0, 0.1, 0.5] {
                let exact = f64::from(base).powf(f64::from(exponent));
                for products in [Products::Fused, Products::Separate] {
                    assert!(
                        (f64::from(power(base, exponent, products)) / exact - 1.0).abs() < 4e-6,
                        "{base}^{exponent}"
                    );
                }
            }
        }
    }
}

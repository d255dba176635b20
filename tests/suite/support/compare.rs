//! Compares numbers and pictures, and makes random tests repeat.

use image::RgbImage;
use proptest::test_runner::{Config, RngSeed};

/// Stands in for a norm of zero, so that two lists of zeros do not differ by NaN.
const LEAST_SQUARED_NORM: f64 = 1e-300;

/// The L2 norm of the difference, over that of `expected`.
pub fn difference(found: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    let squared_difference: f64 = found.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
    let squared_norm: f64 = expected.iter().map(|value| value * value).sum();
    (squared_difference / squared_norm.max(LEAST_SQUARED_NORM)).sqrt()
}

/// Asserts that `found` is off by at most that `fraction` of `expected`.
#[track_caller]
pub fn assert_near(found: f64, expected: f64, fraction: f64) {
    assert!((found / expected - 1.0).abs() <= fraction, "{found} is not within {fraction} of {expected}");
}

/// Asserts that no channel of any pixel differs by more than 4, which allows for rounding in the flow.
#[track_caller]
pub fn assert_same_picture(found: &RgbImage, expected: &RgbImage) {
    assert_eq!(found.dimensions(), expected.dimensions());
    assert!(found.iter().zip(expected.iter()).all(|(a, b)| a.abs_diff(*b) <= 4));
}

/// Settings for a property test that tries the same `cases` every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        // Each attempt to shrink a failure runs a flow.
        max_shrink_iters: 16,
        ..Config::default()
    }
}

//! Chains of fused multiply-adds on one core: the yardstick for what its arithmetic can do.

use std::hint::black_box;

use fearless_simd::{Level, Simd, dispatch};

use super::wide::Wide;
use crate::physics::Lanes;
use crate::storage::Real;

/// Two units with a latency of up to five cycles stay busy, and the chains still fit sixteen registers.
const CHAINS: usize = 12;
/// Long beside what starts and ends a chain, and short enough for an f32 to count it exactly.
const CHAIN_LENGTH: usize = 1 << 14;
/// No vector has more lanes.
const MAX_LANES: usize = 16;

/// Gives the operations that it did, in which a multiply-add counts as two. `None` if their result is wrong.
pub fn multiply_and_add<R: Real>() -> Option<f64> {
    dispatch!(Level::new(), simd => chains::<_, R>(simd))
}

#[inline(always)]
fn chains<S: Simd, R: Real>(simd: S) -> Option<f64> {
    // A compiler that knew these would work the result out itself.
    let factor = Wide::<S, R>::splat(simd, black_box(1.0));
    let term = Wide::splat(simd, black_box(1.0));
    let mut values = [factor; CHAINS];
    for (chain, value) in values.iter_mut().enumerate() {
        *value = Wide::splat(simd, black_box(chain as f64));
    }
    for _ in 0..CHAIN_LENGTH {
        for value in &mut values {
            *value = value.fma(factor, term);
        }
    }

    let mut sum = Wide::splat(simd, 0.0);
    for value in values {
        sum = sum + value;
    }
    let mut lanes = [R::zero(); MAX_LANES];
    sum.store(&mut lanes, 0);
    let lanes = &lanes[..Wide::<S, R>::LEN];
    let expected: usize = (0..CHAINS).map(|chain| chain + CHAIN_LENGTH).sum();
    lanes.iter().all(|lane| *lane == R::of(expected as f64)).then_some((2 * CHAINS * CHAIN_LENGTH * lanes.len()) as f64)
}

//! The processor's vectors, as `Lanes`.
//!
//! Everything here is `inline(always)`, so that it is compiled with the instruction set that `dispatch!` chose for its
//! caller.

use std::marker::PhantomData;
use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::prelude::*;

use crate::physics::Lanes;
use crate::power::Products;
use crate::storage::Real;

/// The widest vector of `R` that the instruction set `S` has.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd, R: Real>(R::Native<S>, PhantomData<S>);

impl<S: Simd, R: Real> Wide<S, R> {
    pub const LEN: usize = R::Native::<S>::LEN;

    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Wide(R::Native::<S>::splat(simd, R::of(value)), PhantomData)
    }

    #[inline(always)]
    pub fn load(simd: S, from: &[R], at: usize) -> Self {
        Wide(R::Native::<S>::from_slice(simd, &from[at..at + Self::LEN]), PhantomData)
    }

    #[inline(always)]
    pub fn store(self, to: &mut [R], at: usize) {
        self.0.store_slice(&mut to[at..at + Self::LEN]);
    }

    /// `other` in the lanes whose bit is set in `bits`.
    #[inline(always)]
    pub fn replaced(self, simd: S, bits: u16, other: Self) -> Self {
        let mask = <R::Native<S> as SimdBase<S>>::Mask::from_bitmask(simd, u64::from(bits));
        Wide(mask.select(other.0, self.0), PhantomData)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),+) => {$(
        impl<S: Simd, R: Real> $name for Wide<S, R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Wide(self.0.$method(other.0), PhantomData)
            }
        }
    )+};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd, R: Real> Lanes for Wide<S, R> {
    #[inline(always)]
    fn like(self, value: f64) -> Self {
        Wide::splat(self.0.token(), value)
    }

    #[inline(always)]
    fn fma(self, factor: Self, term: Self) -> Self {
        Wide(self.0.mul_add(factor.0, term.0), PhantomData)
    }

    #[inline(always)]
    fn root(self) -> Self {
        Wide(self.0.sqrt(), PhantomData)
    }

    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        Wide(self.0.max(other.0), PhantomData)
    }

    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        Wide(self.0.min(other.0), PhantomData)
    }

    #[inline(always)]
    fn power(mut self, exponent: f64) -> Self {
        // On x86-64, fused products come with the vectors of 32 bytes.
        let has_fused = cfg!(target_arch = "aarch64") || Self::LEN * size_of::<R>() >= 32;
        let products = if has_fused { Products::Fused } else { Products::Separate };
        for lane in self.0.as_mut_slice() {
            *lane = Real::power(*lane, R::of(exponent), products);
        }
        self
    }

    #[inline(always)]
    fn gated(self, gate: Self) -> Self {
        let zero = self.like(0.0).0;
        Wide(gate.0.simd_eq(zero).select(zero, self.0), PhantomData)
    }
}

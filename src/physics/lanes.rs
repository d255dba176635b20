//! One number or a vector of them, so that the CPU's arithmetic is written once.
//!
//! Every function over `Lanes` must be `inline(always)`. Only then is it compiled with the instruction set that the
//! CPU back end chose for its caller.

use std::ops::{Add, Div, Mul, Sub};

pub trait Lanes: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {
    /// `value` in every lane of a vector like this one.
    fn like(self, value: f64) -> Self;
    /// `self * factor + term`
    fn fma(self, factor: Self, term: Self) -> Self;
    /// The square root.
    fn root(self) -> Self;
    fn larger(self, other: Self) -> Self;
    fn smaller(self, other: Self) -> Self;

    /// Of numbers above zero.
    fn power(self, exponent: f64) -> Self;

    /// Zero in the lanes where `gate` is, whatever they held.
    fn gated(self, gate: Self) -> Self;
}

impl Lanes for f64 {
    #[inline(always)]
    fn like(self, value: f64) -> f64 {
        value
    }

    #[inline(always)]
    fn fma(self, factor: f64, term: f64) -> f64 {
        self * factor + term
    }

    #[inline(always)]
    fn root(self) -> f64 {
        self.sqrt()
    }

    #[inline(always)]
    fn larger(self, other: f64) -> f64 {
        self.max(other)
    }

    #[inline(always)]
    fn smaller(self, other: f64) -> f64 {
        self.min(other)
    }

    #[inline(always)]
    fn power(self, exponent: f64) -> f64 {
        self.powf(exponent)
    }

    #[inline(always)]
    fn gated(self, gate: f64) -> f64 {
        if gate == 0.0 { 0.0 } else { self }
    }
}

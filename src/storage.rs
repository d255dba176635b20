//! The number types that hold populations in memory.

use bytemuck::Pod;
use fearless_simd::SimdFloatElement;
use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::power::{Products, power};

/// f16 storage holds populations times this, which centres their usual sizes in its narrow range.
const HALF_SCALE: f32 = 32768.0;

/// The numbers that are scaled at a time on their way to f16, in a buffer that is small enough for the stack.
const HALF_BATCH: usize = 256;

/// The precision that a solver computes in, whatever it stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Single,
    Double,
}

/// A type that arithmetic is done in.
pub trait Real: SimdFloatElement + num_traits::Float + Into<f64> + Pod + Send + Sync {
    fn of(value: f64) -> Self;

    /// Of a number above zero.
    fn power(self, exponent: Self, products: Products) -> Self;
}

impl Real for f32 {
    #[inline(always)]
    fn of(value: f64) -> f32 {
        value as f32
    }

    #[inline(always)]
    fn power(self, exponent: f32, products: Products) -> f32 {
        power(self, exponent, products)
    }
}

impl Real for f64 {
    #[inline(always)]
    fn of(value: f64) -> f64 {
        value
    }

    #[inline(always)]
    fn power(self, exponent: f64, _: Products) -> f64 {
        self.powf(exponent)
    }
}

/// A type that populations are stored in.
pub trait Stored: Pod + Send + Sync {
    type Real: Real;

    fn unpack(self) -> Self::Real;
    fn pack(value: Self::Real) -> Self;
    fn unpack_all(from: &[Self], to: &mut [Self::Real]);
    fn pack_all(from: &[Self::Real], to: &mut [Self]);
}

macro_rules! stored_as_itself {
    ($($real:ty),+) => {$(
        impl Stored for $real {
            type Real = $real;

            fn unpack(self) -> $real {
                self
            }

            fn pack(value: $real) -> $real {
                value
            }

            fn unpack_all(from: &[$real], to: &mut [$real]) {
                to.copy_from_slice(from);
            }

            fn pack_all(from: &[$real], to: &mut [$real]) {
                to.copy_from_slice(from);
            }
        }
    )+};
}
stored_as_itself!(f32, f64);

impl Stored for f16 {
    type Real = f32;

    fn unpack(self) -> f32 {
        self.to_f32() / HALF_SCALE
    }

    fn pack(value: f32) -> f16 {
        f16::from_f32(value * HALF_SCALE)
    }

    fn unpack_all(from: &[f16], to: &mut [f32]) {
        from.convert_to_f32_slice(to);
        for value in to {
            *value /= HALF_SCALE;
        }
    }

    fn pack_all(from: &[f32], to: &mut [f16]) {
        let mut scaled = [0.0; HALF_BATCH];
        for (from, to) in from.chunks(HALF_BATCH).zip(to.chunks_mut(HALF_BATCH)) {
            for (scaled, value) in scaled.iter_mut().zip(from) {
                *scaled = value * HALF_SCALE;
            }
            to.convert_from_f32_slice(&scaled[..from.len()]);
        }
    }
}

//! The shaders' `Real` is f32 or f64. A struct of such numbers is declared in f64, and converted here.

use bytemuck::{Pod, Zeroable};

use crate::physics::KernelConstants;
use crate::solver::Precision;
use crate::storage::Arithmetic;

/// The shaders' `Rates`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct RateReals {
    even_keep: f64,
    even_gain: f64,
    odd_keep: f64,
    odd_gain: f64,
    axial_square_gain: f64,
    diagonal_square_gain: f64,
    even_force_gain: f64,
    odd_force_gain: f64,
}

impl RateReals {
    pub fn of(constants: &KernelConstants) -> RateReals {
        RateReals {
            even_keep: 0.5 - 0.5 * constants.even_rate,
            even_gain: constants.even_rate / 9.0,
            odd_keep: 0.5 - 1.5 * constants.odd_gain,
            odd_gain: constants.odd_gain,
            axial_square_gain: constants.even_rate / 2.0,
            diagonal_square_gain: constants.even_rate / 8.0,
            even_force_gain: 2.0 / constants.even_rate - 1.0,
            odd_force_gain: 1.0 / (3.0 * constants.odd_gain) - 0.5,
        }
    }
}

/// The size on the device of a struct of f64.
pub fn size_in_reals<T: Pod>(precision: Precision) -> usize {
    size_of::<T>() / size_of::<f64>() * precision.real_bytes()
}

pub fn push_reals(bytes: &mut Vec<u8>, precision: Precision, values: impl IntoIterator<Item = f64>) {
    for value in values {
        match precision.arithmetic() {
            Arithmetic::Single => bytes.extend((value as f32).to_ne_bytes()),
            Arithmetic::Double => bytes.extend(value.to_ne_bytes()),
        }
    }
}

/// `record` is a struct of f64.
pub fn push_record(bytes: &mut Vec<u8>, precision: Precision, record: impl Pod) {
    push_reals(bytes, precision, bytemuck::cast_slice(&[record]).iter().copied());
}

/// Cast the result to the struct of f64 that the kernel wrote.
pub fn read_reals(bytes: &[u8], precision: Precision) -> Vec<f64> {
    match precision.arithmetic() {
        Arithmetic::Single => bytes.as_chunks().0.iter().map(|word| f64::from(f32::from_ne_bytes(*word))).collect(),
        Arithmetic::Double => bytes.as_chunks().0.iter().map(|word| f64::from_ne_bytes(*word)).collect(),
    }
}

//! Keeps subnormal numbers out of the time steps.
//!
//! Ahead of its first sound wave, a fluid that starts at rest holds populations of 1e-38 and less. Intel's processors take
//! about a hundred times as long over each of those, which makes the first thousand steps five times slower. GPUs treat
//! them as zero, and so does a thread while it holds this.

#[cfg(target_arch = "x86_64")]
use std::arch::asm;
use std::marker::PhantomData;

/// Bits of the register MXCSR.
const RESULTS_TO_ZERO: u32 = 1 << 15;
const OPERANDS_TO_ZERO: u32 = 1 << 6;

pub struct FlushedSubnormals {
    earlier_mode: u32,
    /// The mode belongs to one thread.
    _stays: PhantomData<*const ()>,
}

impl FlushedSubnormals {
    pub fn new() -> FlushedSubnormals {
        let earlier_mode = mode();
        set_mode(earlier_mode | RESULTS_TO_ZERO | OPERANDS_TO_ZERO);
        FlushedSubnormals { earlier_mode, _stays: PhantomData }
    }
}

impl Drop for FlushedSubnormals {
    fn drop(&mut self) {
        set_mode(self.earlier_mode);
    }
}

#[cfg(target_arch = "x86_64")]
fn mode() -> u32 {
    let mut mode = 0;
    // SAFETY: every x86-64 processor has the register, and only `mode` is written.
    unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
    mode
}

#[cfg(target_arch = "x86_64")]
fn set_mode(mode: u32) {
    // SAFETY: the compiler takes the usual mode for granted, so it may fold a subnormal that the processor would flush.
    // The steps use no such number for an index, a length or the end of a loop, and the mode is put back after them.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack)) };
}

// Other processors are left as they are.

#[cfg(not(target_arch = "x86_64"))]
fn mode() -> u32 {
    0
}

#[cfg(not(target_arch = "x86_64"))]
fn set_mode(_mode: u32) {}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn they_are_zero_only_while_it_is_held() {
        let halved = || black_box(black_box(f32::MIN_POSITIVE) / 2.0).to_bits();
        let flushed = FlushedSubnormals::new();
        assert_eq!(halved(), 0);
        drop(flushed);
        assert_ne!(halved(), 0);
    }
}

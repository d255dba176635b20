//! A patch's populations as it computes on them: a plane of lines for each, aligned for vectors.
//!
//! A step overwrites the very numbers that it reads. Along x they move within their line. Along y they stay where they
//! are, and the lines are renumbered instead: each plane is a ring, which *turns* by a line a step against its
//! population's motion. So a step needs no second copy, and writes only to memory that is already in the cache.

use std::ops::Range;

use super::extent::{Extent, Place};
use crate::storage::Real;

/// Sites in the widest vector. Masks come in words of this many bits.
pub const CHUNK: usize = 16;
/// A line has a spare chunk at each end, so that a vector can be loaded one site to either side.
pub const FIRST_PLACE: usize = CHUNK;
const CACHE_LINE_BYTES: usize = 64;

/// A `Spot` has the plane in its top bits.
const OFFSET_BITS: u32 = 28;
const MAX_WIDTH: usize = 1 << (u32::BITS - OFFSET_BITS);

#[derive(Clone, Debug)]
pub struct PlaneShape {
    /// From one line to the next.
    pub pitch: usize,
    /// The lines in a ring.
    lines: usize,
    /// How many rows each population moves up in a step.
    pub rises: Vec<i32>,
}

/// One population at one place, wherever the rings have turned to.
#[derive(Clone, Copy, Debug)]
pub struct Spot(u32);

/// Where the spots lie after some number of steps.
#[derive(Clone, Copy)]
pub struct Addresses {
    shifts: [usize; MAX_WIDTH],
    pub plane_length: usize,
    pub pitch: usize,
}

impl PlaneShape {
    /// For passes of up to `depth` steps.
    pub fn new(extent: &Extent, rises: Vec<i32>, depth: usize) -> PlaneShape {
        let pitch = FIRST_PLACE + extent.columns.places().next_multiple_of(CHUNK) + CHUNK;
        // A line beyond each end, from which what bounces back there is read. And within a pass the lowest rows are
        // `depth` turns ahead of the highest.
        let lines = extent.rows.places() + 2 + depth;
        assert!(rises.len() <= MAX_WIDTH && pitch * lines < 1 << OFFSET_BITS, "a patch is never this large");
        PlaneShape { pitch, lines, rises }
    }

    /// The numbers in all the planes.
    pub fn length(&self) -> usize {
        self.rises.len() * self.lines * self.pitch
    }

    pub fn spot(&self, plane: usize, [column, row]: Place) -> Spot {
        let offset = (row + 1) * self.pitch as isize + FIRST_PLACE as isize + column;
        Spot((plane as u32) << OFFSET_BITS | offset as u32)
    }

    pub fn addresses(&self, turns: u64) -> Addresses {
        let turned = (turns % self.lines as u64) as usize;
        let mut shifts = [0; MAX_WIDTH];
        for (shift, rise) in shifts.iter_mut().zip(&self.rises) {
            let lines = match rise.signum() {
                1 if turned > 0 => self.lines - turned,
                -1 => turned,
                _ => 0,
            };
            *shift = lines * self.pitch;
        }
        Addresses { shifts, plane_length: self.lines * self.pitch, pitch: self.pitch }
    }
}

impl Addresses {
    #[inline(always)]
    fn within_plane(&self, plane: usize, offset: usize) -> usize {
        let shifted = offset + self.shifts[plane];
        if shifted < self.plane_length { shifted } else { shifted - self.plane_length }
    }

    #[inline(always)]
    pub fn of(&self, Spot(spot): Spot) -> usize {
        let plane = (spot >> OFFSET_BITS) as usize;
        plane * self.plane_length + self.within_plane(plane, (spot & ((1 << OFFSET_BITS) - 1)) as usize)
    }

    /// Where the line of `row` starts, from the start of its plane.
    #[inline(always)]
    pub fn line_in_plane(&self, plane: usize, row: isize) -> usize {
        self.within_plane(plane, (row + 1) as usize * self.pitch)
    }

    /// Some `places` of a row.
    #[inline(always)]
    pub fn run(&self, plane: usize, row: isize, places: Range<usize>) -> Range<usize> {
        let first = plane * self.plane_length + self.line_in_plane(plane, row) + FIRST_PLACE;
        first + places.start..first + places.end
    }
}

/// Zeros that start at a cache line. The system maps them only once they are touched, near the thread that does so.
pub struct Aligned<R> {
    numbers: Vec<R>,
    start: usize,
}

impl<R: Real> Aligned<R> {
    pub fn zeros(length: usize) -> Aligned<R> {
        let numbers: Vec<R> = bytemuck::zeroed_vec(length + CACHE_LINE_BYTES / size_of::<R>());
        let start = numbers.as_ptr().addr().wrapping_neg() % CACHE_LINE_BYTES / size_of::<R>();
        Aligned { numbers, start }
    }

    pub fn values(&self) -> &[R] {
        &self.numbers[self.start..]
    }

    pub fn values_mut(&mut self) -> &mut [R] {
        &mut self.numbers[self.start..]
    }
}

/// Asks for `values` to be brought into the cache, so that memory works while the core computes.
#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    for _first in values.iter().step_by(CACHE_LINE_BYTES / size_of::<T>()) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has the instruction, and it is only a hint.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(std::ptr::from_ref(_first).cast());
        }
    }
}

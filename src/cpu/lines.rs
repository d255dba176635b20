//! The rows that a thread works on: a line of numbers for each population, aligned for vectors.

use crate::lattice::Q;
use crate::storage::Real;

/// Sites in the widest vector. Masks come in words of this many bits.
pub const CHUNK: usize = 16;
/// The widest panel with its halo, in single precision. It trades the halos' share of the work against the room that
/// the rows of every time level take in the cache.
pub const MAX_PLACES: usize = 33 * CHUNK;
/// A line has a spare chunk at each end, so that a vector can be loaded one site to either side.
pub const LINE_LENGTH: usize = MAX_PLACES + 2 * CHUNK;

/// One number for each place in a row of a panel. The first place is at `CHUNK`.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct PaddedLine<R>(pub [R; LINE_LENGTH]);

/// One row of a panel and its halo, a line for each population. They are boxed so that they can change places.
pub type Lines<R> = Box<[Box<PaddedLine<R>>]>;

/// The lines of the flow's populations. Their number is fixed, so that loops over them are unrolled.
pub type FlowLines<R> = [Box<PaddedLine<R>>; Q];

pub fn zeroed_line<R: Real>() -> Box<PaddedLine<R>> {
    Box::new(PaddedLine([R::zero(); LINE_LENGTH]))
}

pub fn zeroed_lines<R: Real>(width: usize) -> Lines<R> {
    (0..width).map(|_| zeroed_line()).collect()
}

#[inline(always)]
pub fn flow_lines<R>(lines: &Lines<R>) -> &FlowLines<R> {
    lines.first_chunk().expect("a site's first populations are the flow's")
}

#[inline(always)]
pub fn flow_lines_mut<R>(lines: &mut Lines<R>) -> &mut FlowLines<R> {
    lines.first_chunk_mut().expect("a site's first populations are the flow's")
}

//! Walks through the lines of a set's planes, row after row.

use super::planes::Addresses;
use crate::lattice::C;

/// The planes of one set, and where the line that the next row pulls from starts in each.
pub struct Rings<'a, R, const N: usize> {
    planes: [&'a mut [R]; N],
    starts: [usize; N],
}

impl<'a, R, const N: usize> Rings<'a, R, N> {
    /// Takes the next `count` planes off `values`, which start at the plane `first`.
    #[inline(always)]
    pub fn take(values: &mut &'a mut [R], first: usize, count: usize, row: usize, at: &Addresses) -> Self {
        let mut rings = Rings { planes: std::array::from_fn(|_| Default::default()), starts: [0; N] };
        for (i, [_, up]) in C.into_iter().enumerate().take(count) {
            (rings.planes[i], *values) = std::mem::take(values).split_at_mut(at.plane_length);
            rings.starts[i] = at.line_in_plane(first + i, row as isize - up as isize);
        }
        rings
    }

    /// The first `length` numbers of the next line of `count` planes.
    #[inline(always)]
    pub fn next_lines(&mut self, count: usize, length: usize, at: &Addresses) -> [&mut [R]; N] {
        let mut lines: [&mut [R]; N] = std::array::from_fn(|_| Default::default());
        for ((line, plane), start) in lines.iter_mut().zip(&mut self.planes).zip(&mut self.starts).take(count) {
            let end = *start + at.pitch;
            *line = &mut plane[*start..end][..length];
            *start = if end == at.plane_length { 0 } else { end };
        }
        lines
    }
}

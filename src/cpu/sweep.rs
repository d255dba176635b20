//! One time step of the flow's populations in some rows of a patch. This is the CPU's inner loop.

use std::ops::Range;

use fearless_simd::Simd;

use super::collide::{CollisionTerms, LaneConstants, collide};
use super::force::ForceLines;
use super::planes::{Addresses, FIRST_PLACE};
use super::wide::Wide;
use crate::lattice::{C, Q};
use crate::physics::KernelConstants;
use crate::storage::Real;

pub struct RowSweep<'a, R> {
    pub at: &'a Addresses,
    pub places: usize,
    pub force: &'a ForceLines<R>,
    pub constants: &'a KernelConstants,
    pub terms: CollisionTerms,
}

impl<R: Real> RowSweep<'_, R> {
    /// Pulls every population from upstream, collides, and writes the result over what it has pulled.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, values: &mut [R], rows: Range<usize>) {
        match self.terms {
            CollisionTerms::PLAIN => self.run_with(simd, CollisionTerms::PLAIN, values, rows),
            CollisionTerms::FORCED => self.run_with(simd, CollisionTerms::FORCED, values, rows),
            CollisionTerms::CENTRAL => self.run_with(simd, CollisionTerms::CENTRAL, values, rows),
            terms => self.run_with(simd, terms, values, rows),
        }
    }

    /// All that the rows have in common is found once, since on a narrow grid that takes as long as several vectors.
    #[inline(always)]
    fn run_with<S: Simd>(&self, simd: S, terms: CollisionTerms, values: &mut [R], rows: Range<usize>) {
        let constants = LaneConstants::new(Wide::<S, R>::splat(simd, 0.0), self.constants);
        let Addresses { plane_length, pitch, .. } = *self.at;
        let mut rest = values;
        let mut planes: [&mut [R]; Q] = Default::default();
        let mut starts = [0; Q];
        for i in 0..Q {
            (planes[i], rest) = rest.split_at_mut(plane_length);
            starts[i] = self.at.line_in_plane(i, rows.start as isize - C[i][1] as isize);
        }
        for _ in rows {
            let mut lines: [&mut [R]; Q] = Default::default();
            for ((line, plane), start) in lines.iter_mut().zip(&mut planes).zip(&mut starts) {
                let end = *start + pitch;
                *line = &mut plane[*start..end];
                *start = if end == plane_length { 0 } else { end };
            }
            self.sweep_lines(simd, terms, &constants, lines);
        }
    }

    /// `lines` are those that one row pulls from.
    #[inline(always)]
    fn sweep_lines<S: Simd>(
        &self,
        simd: S,
        terms: CollisionTerms,
        constants: &LaneConstants<Wide<S, R>>,
        mut lines: [&mut [R]; Q],
    ) {
        let zero = Wide::<S, R>::splat(simd, 0.0);
        let lanes = Wide::<S, R>::LEN;
        let vectors = self.places.div_ceil(lanes);
        // With slices of one length, the compiler checks the indices of all at once.
        let length = FIRST_PLACE + vectors * lanes + 1;
        for line in &mut lines {
            *line = &mut std::mem::take(line)[..length];
        }
        let force = [&self.force[0].values()[..length], &self.force[1].values()[..length]];

        // What moves right is stored a turn late, since the next vector still needs the last number that it replaces.
        let mut earlier = [zero; Q];
        for vector in 0..vectors {
            let at = FIRST_PLACE + vector * lanes;
            let mut f = [zero; Q];
            for i in 0..Q {
                f[i] = Wide::load(simd, lines[i], at.wrapping_add_signed(-C[i][0] as isize));
                if C[i][0] > 0 {
                    earlier[i].store(lines[i], at - lanes);
                }
            }
            let mut acceleration = [zero; 2];
            if terms.forced {
                acceleration = [Wide::load(simd, force[0], at), Wide::load(simd, force[1], at)];
            }
            earlier = collide(terms, constants, f, acceleration);
            for i in 0..Q {
                if C[i][0] <= 0 {
                    earlier[i].store(lines[i], at);
                }
            }
        }
        for i in 0..Q {
            if C[i][0] > 0 {
                earlier[i].store(lines[i], FIRST_PLACE + (vectors - 1) * lanes);
            }
        }
    }
}

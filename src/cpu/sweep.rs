//! One time step of the flow's populations in some rows of a patch. This is the CPU's inner loop.

use std::ops::Range;

use fearless_simd::Simd;

use super::collide::{CollisionTerms, LaneConstants, collide, paired_site};
use super::force::ForceLines;
use super::planes::{Addresses, FIRST_PLACE};
use super::wide::Wide;
use crate::lattice::{C, Q};
use crate::physics::KernelConstants;
use crate::physics::collision::PairedSite;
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
        let lanes = Wide::<S, R>::LEN;
        let vectors = self.places.div_ceil(lanes);
        // With slices of one length, the compiler checks the indices of all at once.
        let length = FIRST_PLACE + vectors * lanes + 1;
        for line in &mut lines {
            *line = &mut std::mem::take(line)[..length];
        }
        let force = [&self.force[0].values()[..length], &self.force[1].values()[..length]];

        // A vector's moments are found a turn ahead of its collision. That is one long chain of operations cut in two,
        // which the core can work on side by side. And each vector is pulled before the one to its left is overwritten.
        let mut site = pulled(simd, terms, &lines, force, FIRST_PLACE);
        for vector in 1..vectors {
            let at = FIRST_PLACE + vector * lanes;
            let next = pulled(simd, terms, &lines, force, at);
            store(collide(terms, constants, &site), &mut lines, at - lanes);
            site = next;
        }
        store(collide(terms, constants, &site), &mut lines, FIRST_PLACE + (vectors - 1) * lanes);
    }
}

/// What streams into the vector of sites that starts `at`.
#[inline(always)]
fn pulled<S: Simd, R: Real>(
    simd: S,
    terms: CollisionTerms,
    lines: &[&mut [R]; Q],
    force: [&[R]; 2],
    at: usize,
) -> PairedSite<Wide<S, R>> {
    let zero = Wide::splat(simd, 0.0);
    let mut f = [zero; Q];
    for i in 0..Q {
        f[i] = Wide::load(simd, lines[i], at.wrapping_add_signed(-C[i][0] as isize));
    }
    let mut acceleration = [zero; 2];
    if terms.forced {
        acceleration = [Wide::load(simd, force[0], at), Wide::load(simd, force[1], at)];
    }
    paired_site(terms, f, acceleration)
}

#[inline(always)]
fn store<S: Simd, R: Real>(f: [Wide<S, R>; Q], lines: &mut [&mut [R]; Q], at: usize) {
    for i in 0..Q {
        f[i].store(lines[i], at);
    }
}

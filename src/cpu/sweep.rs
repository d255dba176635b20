//! One time step of the flow's populations in one row of a patch. This is the CPU's inner loop.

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
    pub fn run<S: Simd>(&self, simd: S, values: &mut [R], row: usize) {
        match self.terms {
            CollisionTerms::PLAIN => self.run_with(simd, CollisionTerms::PLAIN, values, row),
            CollisionTerms::FORCED => self.run_with(simd, CollisionTerms::FORCED, values, row),
            CollisionTerms::CENTRAL => self.run_with(simd, CollisionTerms::CENTRAL, values, row),
            terms => self.run_with(simd, terms, values, row),
        }
    }

    #[inline(always)]
    fn run_with<S: Simd>(&self, simd: S, terms: CollisionTerms, values: &mut [R], row: usize) {
        let zero = Wide::<S, R>::splat(simd, 0.0);
        let constants = LaneConstants::new(zero, self.constants);
        let lanes = Wide::<S, R>::LEN;
        let vectors = self.places.div_ceil(lanes);
        // With slices of one length, the compiler checks the indices of all at once.
        let length = FIRST_PLACE + vectors * lanes + 1;
        let mut planes = values.chunks_exact_mut(self.at.plane_length);
        let mut lines: [&mut [R]; Q] = Default::default();
        for (i, line) in lines.iter_mut().enumerate() {
            let plane = planes.next().unwrap_or_default();
            *line = &mut plane[self.at.line_in_plane(i, row as isize - C[i][1] as isize)..][..length];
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
            earlier = collide(terms, &constants, f, acceleration);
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

//! One time step of the flow's populations in one row. This is the CPU's inner loop.

use fearless_simd::Simd;

use super::collide::{FlowConstants, paired_site};
use super::media::MediumLines;
use super::planes::FIRST_PLACE;
use super::terms::FlowTerms;
use super::wide::Wide;
use crate::lattice::{C, Q};
use crate::physics::MediumRates;
use crate::physics::collision::PairedSite;
use crate::storage::Real;

/// What the row reads besides its populations. A line that the terms leave out may be empty.
pub struct FlowRow<'a, S: Simd, R: Real> {
    pub simd: S,
    pub terms: FlowTerms,
    pub constants: &'a FlowConstants<Wide<S, R>>,
    pub acceleration: [&'a [R]; 2],
    pub viscosity: &'a [R],
    pub media: &'a MediumLines<R>,
}

/// What it writes.
pub struct FlowLines<'a, R> {
    /// Those that it pulls from.
    pub f: [&'a mut [R]; Q],
    pub momentum: [&'a mut [R]; 2],
    pub shear: &'a mut [R],
}

impl<S: Simd, R: Real> FlowRow<'_, S, R> {
    #[inline(always)]
    pub fn sweep(&self, mut lines: FlowLines<R>, vectors: usize) {
        let lanes = Wide::<S, R>::LEN;
        // A vector's moments are found a turn ahead of its collision. That is one long chain of operations cut in two,
        // which the core can work on side by side. And each vector is pulled before the one to its left is overwritten.
        let mut site = self.pulled(&lines, FIRST_PLACE);
        for vector in 1..vectors {
            let at = FIRST_PLACE + vector * lanes;
            let next = self.pulled(&lines, at);
            self.collide(&site, &mut lines, at - lanes);
            site = next;
        }
        self.collide(&site, &mut lines, FIRST_PLACE + (vectors - 1) * lanes);
    }

    #[inline(always)]
    fn medium(&self, at: usize) -> MediumRates<Wide<S, R>> {
        if self.terms.media { self.media.load(self.simd, at) } else { self.constants.fluid }
    }

    /// What streams into the vector of sites that starts `at`.
    #[inline(always)]
    fn pulled(&self, lines: &FlowLines<R>, at: usize) -> PairedSite<Wide<S, R>> {
        let simd = self.simd;
        let zero = Wide::splat(simd, 0.0);
        let mut f = [zero; Q];
        for (i, [right, _]) in C.into_iter().enumerate() {
            f[i] = Wide::load(simd, lines.f[i], at.wrapping_add_signed(-right as isize));
        }
        let mut push = [zero; 2];
        if self.terms.forced {
            push = [Wide::load(simd, self.acceleration[0], at), Wide::load(simd, self.acceleration[1], at)];
        }
        paired_site(self.terms, f, push, &self.medium(at))
    }

    #[inline(always)]
    fn collide(&self, site: &PairedSite<Wide<S, R>>, lines: &mut FlowLines<R>, at: usize) {
        let terms = self.terms;
        let medium = self.medium(at);
        if terms.carries {
            for axis in 0..2 {
                let j = if terms.braked { site.j[axis] * medium.shrink } else { site.j[axis] };
                j.store(lines.momentum[axis], at);
            }
        }
        let viscosity = if terms.rheology { Wide::load(self.simd, self.viscosity, at) } else { site.rest };
        let collided = self.constants.collide(terms, site, viscosity, &medium);
        for (population, line) in collided.f.into_iter().zip(&mut lines.f) {
            population.store(line, at);
        }
        if terms.rheology {
            collided.shear.store(lines.shear, at);
        }
    }
}

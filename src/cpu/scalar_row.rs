//! One time step of the scalar's populations in one row, and the buoyancy that goes before it.

use fearless_simd::Simd;

use super::collide::Constants;
use super::media::MediumLines;
use super::planes::{Aligned, FIRST_PLACE};
use super::wide::Wide;
use crate::lattice::{C, SCALAR_Q};
use crate::physics::{Lanes, MediumRates, ScalarRates, ScalarSite, ScalarTerms};
use crate::storage::Real;

/// The population that moves to the right.
const EAST: usize = 1;

/// Those that the row pulls from.
type ScalarLines<'a, R> = [&'a mut [R]; SCALAR_Q];

pub struct ScalarLoop<'a, S, R> {
    pub simd: S,
    pub terms: ScalarTerms,
    pub constants: &'a Constants,
    pub source: &'a [R],
    pub media: &'a MediumLines<R>,
    pub vectors: usize,
}

impl<S: Simd, R: Real> ScalarLoop<'_, S, R> {
    #[inline(always)]
    fn length(&self) -> usize {
        FIRST_PLACE + self.vectors * Wide::<S, R>::LEN + 1
    }

    #[inline(always)]
    fn pulled(&self, g: &ScalarLines<R>, at: usize) -> [Wide<S, R>; SCALAR_Q] {
        let mut arrived = [Wide::splat(self.simd, 0.0); SCALAR_Q];
        for i in 0..SCALAR_Q {
            arrived[i] = Wide::load(self.simd, &g[i][..self.length()], at.wrapping_add_signed(-C[i][0] as isize));
        }
        arrived
    }

    #[inline(always)]
    fn medium(&self, terms: ScalarTerms, fluid: &MediumRates<Wide<S, R>>, at: usize) -> MediumRates<Wide<S, R>> {
        if terms.has_media { self.media.load(self.simd, at) } else { *fluid }
    }

    #[inline(always)]
    fn site(
        &self,
        terms: ScalarTerms,
        g: [Wide<S, R>; SCALAR_Q],
        medium: &MediumRates<Wide<S, R>>,
        at: usize,
    ) -> ScalarSite<Wide<S, R>> {
        let source = if terms.has_source { Wide::load(self.simd, self.source, at) } else { g[0] };
        ScalarSite::new(terms, g, source, medium)
    }

    /// Writes the `prescribed` acceleration, if there is any, plus the buoyancy.
    #[inline(always)]
    pub fn add_buoyancy(&self, g: &ScalarLines<R>, prescribed: Option<[&[R]; 2]>, acceleration: &mut [Aligned<R>; 2]) {
        let zero = Wide::<S, R>::splat(self.simd, 0.0);
        let fluid = self.constants.fluid(zero);
        let buoyancy = ScalarRates::new(zero, &self.constants.scalar).buoyancy;
        let [x, y] = acceleration;
        let mut lines = [&mut x.values_mut()[..self.length()], &mut y.values_mut()[..self.length()]];
        for vector in 0..self.vectors {
            let at = FIRST_PLACE + vector * Wide::<S, R>::LEN;
            let value = self.site(self.terms, self.pulled(g, at), &self.medium(self.terms, &fluid, at), at).value;
            for (axis, line) in lines.iter_mut().enumerate() {
                let others = if let Some(lines) = prescribed { Wide::load(self.simd, lines[axis], at) } else { zero };
                buoyancy[axis].fma(value, others).store(line, at);
            }
        }
    }

    #[inline(always)]
    pub fn sweep(&self, g: ScalarLines<R>, momentum: &[Aligned<R>; 2]) {
        match self.terms {
            ScalarTerms::PLAIN => self.sweep_with(ScalarTerms::PLAIN, g, momentum),
            ScalarTerms::LIMITED => self.sweep_with(ScalarTerms::LIMITED, g, momentum),
            terms => self.sweep_with(terms, g, momentum),
        }
    }

    #[inline(always)]
    fn sweep_with(&self, terms: ScalarTerms, mut g: ScalarLines<R>, momentum: &[Aligned<R>; 2]) {
        let zero = Wide::<S, R>::splat(self.simd, 0.0);
        let fluid = self.constants.fluid(zero);
        let rates = ScalarRates::new(zero, &self.constants.scalar);
        let momentum = [&momentum[0].values()[..self.length()], &momentum[1].values()[..self.length()]];
        let mut from_left = Wide::load(self.simd, g[EAST], FIRST_PLACE - 1);
        for vector in 0..self.vectors {
            let at = FIRST_PLACE + vector * Wide::<S, R>::LEN;
            let mut arrived = self.pulled(&g, at);
            // The next vector pulls one number that this one is about to overwrite.
            arrived[EAST] = from_left;
            if vector + 1 < self.vectors {
                from_left = Wide::load(self.simd, g[EAST], at + Wide::<S, R>::LEN - 1);
            }
            let medium = self.medium(terms, &fluid, at);
            let mut j = [Wide::load(self.simd, momentum[0], at), Wide::load(self.simd, momentum[1], at)];
            if terms.has_media {
                // The flow's populations in a solid are anything.
                j = [j[0].gated(medium.mobility), j[1].gated(medium.mobility)];
            }
            let collided = self.site(terms, arrived, &medium, at).collided(terms, j, &rates, &medium);
            for (population, line) in collided.into_iter().zip(&mut g) {
                population.store(&mut line[..self.length()], at);
            }
        }
    }
}

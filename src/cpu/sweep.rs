//! One time step of all the populations in some rows of a patch. This is the CPU's inner loop.

use std::ops::Range;

use fearless_simd::Simd;

use super::collide::{Arrivals, Constants, LaneConstants, PulledSite};
use super::force::ForceLines;
use super::media::MediumLines;
use super::planes::{Addresses, FIRST_PLACE};
use super::terms::CollisionTerms;
use super::wide::Wide;
use crate::lattice::{C, Q, SCALAR_Q};
use crate::physics::{MediumConstants, MediumRates, SOURCE, UNIFORM_SIGNALS};
use crate::storage::Real;

pub struct RowSweep<'a, R> {
    pub at: &'a Addresses,
    pub places: usize,
    pub force: &'a ForceLines<R>,
    pub media: &'a MediumLines<R>,
    pub constants: &'a Constants,
    pub terms: CollisionTerms,
}

/// A slice for each population of a site. Those that the terms leave out are empty.
struct SiteSlices<'a, R> {
    f: [&'a mut [R]; Q],
    g: [&'a mut [R]; SCALAR_Q],
    viscosity: [&'a mut [R]; 1],
}

/// The planes of one set, and where the line that the next row pulls from starts in each.
struct Rings<'a, R, const N: usize> {
    planes: [&'a mut [R]; N],
    starts: [usize; N],
}

impl<'a, R, const N: usize> Rings<'a, R, N> {
    /// Takes the next `count` planes off `values`, which start at the plane `first`.
    #[inline(always)]
    fn take(values: &mut &'a mut [R], first: usize, count: usize, row: usize, at: &Addresses) -> Self {
        let mut rings = Rings { planes: std::array::from_fn(|_| Default::default()), starts: [0; N] };
        for i in 0..count {
            (rings.planes[i], *values) = std::mem::take(values).split_at_mut(at.plane_length);
            rings.starts[i] = at.line_in_plane(first + i, row as isize - C[i][1] as isize);
        }
        rings
    }

    /// The first `length` numbers of the next line of `count` planes.
    #[inline(always)]
    fn next_lines(&mut self, count: usize, length: usize, at: &Addresses) -> [&mut [R]; N] {
        let mut lines: [&mut [R]; N] = std::array::from_fn(|_| Default::default());
        for ((line, plane), start) in lines.iter_mut().zip(&mut self.planes).zip(&mut self.starts).take(count) {
            let end = *start + at.pitch;
            *line = &mut plane[*start..end][..length];
            *start = if end == at.plane_length { 0 } else { end };
        }
        lines
    }
}

/// What one row reads besides its populations.
struct RowInputs<'a, S: Simd, R: Real> {
    simd: S,
    terms: CollisionTerms,
    constants: &'a LaneConstants<Wide<S, R>>,
    force: [&'a [R]; UNIFORM_SIGNALS],
    media: &'a MediumLines<R>,
}

impl<R: Real> RowSweep<'_, R> {
    /// Pulls every population from upstream, collides, and writes the result over what it has pulled.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, values: &mut [R], rows: Range<usize>) {
        match self.terms {
            CollisionTerms::PLAIN => self.run_with(simd, CollisionTerms::PLAIN, values, rows),
            CollisionTerms::FORCED => self.run_with(simd, CollisionTerms::FORCED, values, rows),
            CollisionTerms::CENTRAL => self.run_with(simd, CollisionTerms::CENTRAL, values, rows),
            terms => self.run_with(simd, terms.of_flow_alone(), values, rows),
        }
    }

    /// The same with a scalar, a drag or a rheology. It is compiled apart, so that it cannot slow a plain flow.
    #[inline(always)]
    pub fn run_coupled<S: Simd>(&self, simd: S, values: &mut [R], rows: Range<usize>) {
        match self.terms {
            CollisionTerms::DRAG => self.run_with(simd, CollisionTerms::DRAG, values, rows),
            CollisionTerms::RHEOLOGY => self.run_with(simd, CollisionTerms::RHEOLOGY, values, rows),
            CollisionTerms::SCALAR => self.run_with(simd, CollisionTerms::SCALAR, values, rows),
            CollisionTerms::BUOYANT => self.run_with(simd, CollisionTerms::BUOYANT, values, rows),
            terms => self.run_with(simd, terms, values, rows),
        }
    }

    /// All that the rows have in common is found once, since on a narrow grid that takes as long as several vectors.
    #[inline(always)]
    fn run_with<S: Simd>(&self, simd: S, terms: CollisionTerms, mut values: &mut [R], rows: Range<usize>) {
        let constants = LaneConstants::new(Wide::<S, R>::splat(simd, 0.0), self.constants);
        let lanes = Wide::<S, R>::LEN;
        let vectors = self.places.div_ceil(lanes);
        // With slices of one length, the compiler checks the indices of all at once.
        let length = FIRST_PLACE + vectors * lanes + 1;
        let [x, y, source] = self.force;
        let force = [&x.values()[..length], &y.values()[..length], &source.values()[..length]];
        let inputs = RowInputs { simd, terms, constants: &constants, force, media: self.media };

        let of_scalar = if terms.scalar { SCALAR_Q } else { 0 };
        let of_viscosity = usize::from(terms.rheology);
        let mut flow = Rings::take(&mut values, 0, Q, rows.start, self.at);
        let mut scalar = Rings::take(&mut values, Q, of_scalar, rows.start, self.at);
        let mut viscosity = Rings::take(&mut values, Q + of_scalar, of_viscosity, rows.start, self.at);
        for _ in rows {
            let lines = SiteSlices {
                f: flow.next_lines(Q, length, self.at),
                g: scalar.next_lines(of_scalar, length, self.at),
                viscosity: viscosity.next_lines(of_viscosity, length, self.at),
            };
            inputs.sweep(lines, vectors);
        }
    }
}

impl<S: Simd, R: Real> RowInputs<'_, S, R> {
    /// `lines` are those that the row pulls from.
    #[inline(always)]
    fn sweep(&self, mut lines: SiteSlices<R>, vectors: usize) {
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
        if !self.terms.media {
            return self.constants.fluid;
        }
        let mut numbers = [Wide::splat(self.simd, 0.0); MediumConstants::NUMBERS];
        for (number, line) in numbers.iter_mut().zip(&self.media.lines) {
            *number = Wide::load(self.simd, line.values(), at);
        }
        MediumRates::new(numbers)
    }

    /// What streams into the vector of sites that starts `at`.
    #[inline(always)]
    fn pulled(&self, lines: &SiteSlices<R>, at: usize) -> PulledSite<Wide<S, R>> {
        let RowInputs { simd, terms, .. } = *self;
        let zero = Wide::splat(simd, 0.0);
        let mut arrivals =
            Arrivals { f: [zero; Q], g: [zero; SCALAR_Q], viscosity: zero, acceleration: [zero; 2], source: zero };
        for (i, [right, _]) in C.into_iter().enumerate() {
            let upstream = at.wrapping_add_signed(-right as isize);
            arrivals.f[i] = Wide::load(simd, lines.f[i], upstream);
            if terms.scalar && i < SCALAR_Q {
                arrivals.g[i] = Wide::load(simd, lines.g[i], upstream);
            }
        }
        if terms.rheology {
            arrivals.viscosity = Wide::load(simd, lines.viscosity[0], at);
        }
        if terms.forced {
            arrivals.acceleration = [Wide::load(simd, self.force[0], at), Wide::load(simd, self.force[1], at)];
        }
        if terms.source {
            arrivals.source = Wide::load(simd, self.force[SOURCE], at);
        }
        self.constants.pulled_site(terms, arrivals, &self.medium(at))
    }

    #[inline(always)]
    fn collide(&self, site: &PulledSite<Wide<S, R>>, lines: &mut SiteSlices<R>, at: usize) {
        let medium = self.medium(at);
        if self.terms.scalar {
            store(self.constants.collide_scalar(self.terms, site, &medium), &mut lines.g, at);
        }
        let flow = self.constants.collide_flow(self.terms, site, &medium);
        store(flow.f, &mut lines.f, at);
        if self.terms.rheology {
            store([flow.viscosity], &mut lines.viscosity, at);
        }
    }
}

#[inline(always)]
fn store<S: Simd, R: Real, const N: usize>(populations: [Wide<S, R>; N], lines: &mut [&mut [R]; N], at: usize) {
    for i in 0..N {
        populations[i].store(lines[i], at);
    }
}

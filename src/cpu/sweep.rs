//! One time step of all the populations in some rows of a patch.
//!
//! Each set has a loop of its own over a row. One loop for all would need more registers than a processor has.

use std::ops::Range;

use fearless_simd::Simd;

use super::collide::{Constants, FlowConstants};
use super::flow_row::{FlowLines, FlowRow};
use super::force::ForceLines;
use super::handover::Handover;
use super::media::MediumLines;
use super::planes::{Addresses, FIRST_PLACE};
use super::rings::Rings;
use super::scalar_row::ScalarLoop;
use super::terms::{CollisionTerms, FlowTerms};
use super::wide::Wide;
use crate::lattice::{Q, SCALAR_Q};
use crate::physics::SOURCE;
use crate::storage::Real;

pub struct RowSweep<'a, R> {
    pub at: &'a Addresses,
    pub places: usize,
    pub force: &'a ForceLines<R>,
    pub media: &'a MediumLines<R>,
    pub constants: &'a Constants,
    pub terms: CollisionTerms,
}

impl<R: Real> RowSweep<'_, R> {
    #[inline(always)]
    fn vectors<S: Simd>(&self) -> usize {
        self.places.div_ceil(Wide::<S, R>::LEN)
    }

    /// With slices of this one length, the compiler checks the indices of all at once.
    #[inline(always)]
    fn length<S: Simd>(&self) -> usize {
        FIRST_PLACE + self.vectors::<S>() * Wide::<S, R>::LEN + 1
    }

    /// Pulls every population from upstream, collides, and writes the result over what it has pulled.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, values: &mut [R], rows: Range<usize>) {
        match self.terms.flow {
            FlowTerms::PLAIN => self.run_with(simd, FlowTerms::PLAIN, values, rows),
            FlowTerms::FORCED => self.run_with(simd, FlowTerms::FORCED, values, rows),
            FlowTerms::CENTRAL => self.run_with(simd, FlowTerms::CENTRAL, values, rows),
            terms => self.run_with(simd, terms.uncoupled(), values, rows),
        }
    }

    /// All that the rows have in common is found once, since on a narrow grid that takes as long as several vectors.
    #[inline(always)]
    fn run_with<S: Simd>(&self, simd: S, terms: FlowTerms, mut values: &mut [R], rows: Range<usize>) {
        let length = self.length::<S>();
        let constants = FlowConstants::new(Wide::<S, R>::splat(simd, 0.0), terms, self.constants);
        let acceleration = [&self.force[0].values()[..length], &self.force[1].values()[..length]];
        let row = FlowRow { simd, terms, constants: &constants, acceleration, viscosity: &[], media: self.media };
        let mut flow = Rings::take(&mut values, 0, Q, rows.start, self.at);
        for _ in rows {
            let f = flow.next_lines(Q, length, self.at);
            row.sweep(FlowLines { f, momentum: [&mut [], &mut []], shear: &mut [] }, self.vectors::<S>());
        }
    }

    /// The same with a scalar, a drag or a rheology. It is compiled apart, so that it cannot slow a plain flow.
    #[inline(always)]
    pub fn run_coupled<S: Simd>(&self, simd: S, mut values: &mut [R], rows: Range<usize>, handover: &mut Handover<R>) {
        let terms = self.terms;
        let length = self.length::<S>();
        let of_scalar = if terms.flow.carries { SCALAR_Q } else { 0 };
        let of_viscosity = usize::from(terms.flow.rheology);
        let mut flow = Rings::take(&mut values, 0, Q, rows.start, self.at);
        let mut scalar = Rings::take(&mut values, Q, of_scalar, rows.start, self.at);
        let mut viscosities = Rings::take(&mut values, Q + of_scalar, of_viscosity, rows.start, self.at);
        let scalar_row = ScalarLoop {
            simd,
            terms: terms.scalar,
            constants: self.constants,
            source: self.force[SOURCE].values(),
            media: self.media,
            vectors: self.vectors::<S>(),
        };
        for _ in rows {
            let g = scalar.next_lines(of_scalar, length, self.at);
            let [viscosity] = viscosities.next_lines(of_viscosity, length, self.at);
            if terms.buoyant {
                let prescribed = terms.accelerated.then_some([self.force[0].values(), self.force[1].values()]);
                scalar_row.add_buoyancy(&g, prescribed, &mut handover.acceleration);
            }
            self.sweep_coupled_flow(simd, flow.next_lines(Q, length, self.at), viscosity, handover);
            if terms.flow.carries {
                scalar_row.sweep(g, &handover.momentum);
            }
            if terms.flow.rheology {
                self.renew_viscosity(simd, viscosity, handover.shear.values());
            }
        }
    }

    #[inline(always)]
    fn sweep_coupled_flow<S: Simd>(&self, simd: S, f: [&mut [R]; Q], viscosity: &[R], handover: &mut Handover<R>) {
        macro_rules! with_each_known {
            ($($known:ident),+) => {
                match self.terms.flow {
                    $(FlowTerms::$known => self.sweep_flow(simd, FlowTerms::$known, f, viscosity, handover),)+
                    terms => self.sweep_flow(simd, terms, f, viscosity, handover),
                }
            };
        }
        with_each_known!(BRAKED, RHEOLOGY, CARRYING, CARRYING_FORCED, CARRYING_CENTRAL, CARRYING_BRAKED)
    }

    #[inline(always)]
    fn sweep_flow<S: Simd>(
        &self,
        simd: S,
        terms: FlowTerms,
        f: [&mut [R]; Q],
        viscosity: &[R],
        handover: &mut Handover<R>,
    ) {
        let length = self.length::<S>();
        let constants = FlowConstants::new(Wide::<S, R>::splat(simd, 0.0), terms, self.constants);
        let pushes = if self.terms.buoyant { &handover.acceleration[..] } else { &self.force[..] };
        let acceleration = [&pushes[0].values()[..length], &pushes[1].values()[..length]];
        let viscosity = if terms.rheology { &viscosity[..length] } else { &[] };
        let [x, y] = &mut handover.momentum;
        let momentum = [&mut x.values_mut()[..length], &mut y.values_mut()[..length]];
        let lines = FlowLines { f, momentum, shear: &mut handover.shear.values_mut()[..length] };
        let row = FlowRow { simd, terms, constants: &constants, acceleration, viscosity, media: self.media };
        row.sweep(lines, self.vectors::<S>());
    }

    #[inline(always)]
    fn renew_viscosity<S: Simd>(&self, simd: S, viscosity: &mut [R], shear: &[R]) {
        let law = self.constants.shear.like(Wide::<S, R>::splat(simd, 0.0));
        for vector in 0..self.vectors::<S>() {
            let at = FIRST_PLACE + vector * Wide::<S, R>::LEN;
            law.next_viscosity(Wide::load(simd, viscosity, at), Wide::load(simd, shear, at)).store(viscosity, at);
        }
    }
}

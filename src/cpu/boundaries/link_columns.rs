//! The numbers of many links, a column for each, so that a vector of them is one load.

use std::ops::Range;

use fearless_simd::Simd;

use crate::cpu::planes::CHUNK;
use crate::cpu::rules::LinkNumbers;
use crate::cpu::wide::Wide;
use crate::geometry::{Link, Value};
use crate::storage::Real;

/// One number for each lane of the widest vector.
pub type Batch<R> = [R; CHUNK];

/// It ends with a chunk of zeros, so that a vector can be loaded from any of its numbers on.
pub struct Column<R>(pub Vec<R>);

impl<R: Real> Default for Column<R> {
    fn default() -> Column<R> {
        Column(vec![R::zero(); CHUNK])
    }
}

impl<R: Real> Column<R> {
    pub fn push(&mut self, number: f64) {
        let index = self.0.len() - CHUNK;
        self.0[index] = R::of(number);
        self.0.push(R::zero());
    }

    /// Sets `indices` from the first lanes of `vector`. Those that follow may hold results that are still to be used.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, indices: &Range<usize>, vector: Wide<S, R>) {
        let wanted = ((1u32 << indices.len()) - 1) as u16;
        Wide::load(simd, &self.0, indices.start).replaced(simd, wanted, vector).store(&mut self.0, indices.start);
    }
}

pub struct LinkColumns<R> {
    weight: Column<R>,
    own_weight: Column<R>,
    opposite_weight: Column<R>,
    reach: Column<R>,
    values: Vec<Value>,
}

impl<R: Real> Default for LinkColumns<R> {
    fn default() -> LinkColumns<R> {
        let [weight, own_weight, opposite_weight, reach] = Default::default();
        LinkColumns { weight, own_weight, opposite_weight, reach, values: Vec::new() }
    }
}

impl<R: Real> LinkColumns<R> {
    pub fn push(&mut self, link: &Link) {
        self.weight.push(link.weight);
        self.own_weight.push(link.own_weight);
        self.opposite_weight.push(link.opposite_weight);
        self.reach.push(link.reach);
        self.values.push(link.value);
    }

    /// Of at most a vector of `links`. The lanes beyond those mean nothing.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, links: &Range<usize>, signals: &[f64]) -> LinkNumbers<Wide<S, R>> {
        let mut values: Batch<R> = [R::zero(); CHUNK];
        for (lane, value) in values.iter_mut().zip(&self.values[links.clone()]) {
            *lane = R::of(value.at(signals));
        }
        LinkNumbers {
            weight: Wide::load(simd, &self.weight.0, links.start),
            own_weight: Wide::load(simd, &self.own_weight.0, links.start),
            opposite_weight: Wide::load(simd, &self.opposite_weight.0, links.start),
            reach: Wide::load(simd, &self.reach.0, links.start),
            value: Wide::load(simd, &values, 0),
        }
    }
}

/// `range` in parts of at most `lanes`.
#[inline(always)]
pub fn batches(range: Range<usize>, lanes: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(lanes).map(move |first| first..(first + lanes).min(range.end))
}

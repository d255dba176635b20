//! A patch while a thread has it: how its rows come in from their store and its neighbours, and go out again.

use std::ops::Range;

use super::boundaries::PatchBoundaries;
use super::division::Residence;
use super::extent::Extent;
use super::force::{ForceLines, force_lines};
use super::halos::Transfer;
use super::handover::Handover;
use super::media::MediumLines;
use super::patch::{PackedRows, Patch, Store};
use super::planes::{Addresses, Aligned, PlaneShape};
use crate::storage::{Real, Stored};

/// What one thread computes in, beside its patches.
pub struct Scratch<R> {
    /// For patches that are packed.
    planes: Aligned<R>,
    pub force: ForceLines<R>,
    media: MediumLines<R>,
    handover: Handover<R>,
}

impl<R: Real> Scratch<R> {
    pub fn new(shapes: &[PlaneShape], residence: Residence) -> Scratch<R> {
        let largest = shapes.iter().map(PlaneShape::length).max().unwrap_or(0);
        let widest = shapes.iter().map(|shape| shape.pitch).max().unwrap_or(0);
        let planes = Aligned::zeros(if residence == Residence::Packed { largest } else { 0 });
        Scratch { planes, force: force_lines(widest), media: MediumLines::new(widest), handover: Handover::new(widest) }
    }
}

/// The transfers of one patch, and how many passes it has had.
pub struct Exchange<'a, R> {
    pub all: &'a [Transfer<R>],
    pub incoming: &'a [usize],
    pub outgoing: &'a [usize],
    pub passes: u64,
}

/// A patch on planes: its own, or those of the thread that has it.
pub struct OpenPatch<'a, T: Stored> {
    pub extent: &'a Extent,
    pub shape: &'a PlaneShape,
    pub values: &'a mut [T::Real],
    pub force: &'a mut ForceLines<T::Real>,
    pub media: &'a mut MediumLines<T::Real>,
    pub handover: &'a mut Handover<T::Real>,
    pub boundaries: &'a mut PatchBoundaries<T::Real>,
    packed: Option<&'a mut PackedRows<T>>,
    /// As of when it was opened.
    pub at: Addresses,
}

impl<'a, T: Stored> OpenPatch<'a, T> {
    /// Its rows are of no use until they have been entered.
    pub fn new(patch: &'a mut Patch<T>, scratch: &'a mut Scratch<T::Real>) -> OpenPatch<'a, T> {
        let at = patch.shape.addresses(patch.turns());
        let Patch { extent, shape, boundaries, store } = patch;
        let (values, packed) = match store {
            Store::Planes { values, .. } => (values.values_mut(), None),
            Store::Packed(packed) => (scratch.planes.values_mut(), Some(packed)),
        };
        OpenPatch {
            extent,
            shape,
            values,
            force: &mut scratch.force,
            media: &mut scratch.media,
            handover: &mut scratch.handover,
            boundaries,
            packed,
            at,
        }
    }

    /// Makes `rows` whole, with their part of the halo.
    pub fn enter(&mut self, rows: Range<usize>, exchange: &Exchange<T::Real>) {
        if let Some(packed) = &self.packed {
            packed.unpack_rows(self.extent, &rows, self.values, &self.at);
        }
        for &transfer in exchange.incoming {
            exchange.all[transfer].receive(exchange.passes, &rows, self.values, &self.at);
        }
    }

    /// Hands on `rows`, which have had `passes` and lie `at`.
    pub fn leave(&mut self, rows: Range<usize>, exchange: &Exchange<T::Real>, passes: u64, at: &Addresses) {
        if let Some(packed) = &mut self.packed {
            packed.pack_rows(self.extent, &rows, self.values, at);
        }
        for &transfer in exchange.outgoing {
            exchange.all[transfer].send(passes, &rows, self.values, at);
        }
    }
}

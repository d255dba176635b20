//! Plain bounce-back, and the seam of a periodic row.
//!
//! The two ends of a blocked link each get back what they have sent into it. Before streaming, that is a swap of the two
//! populations that are about to cross it.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::Simd;

use super::blocked_site::BouncingLinks;
use crate::cpu::by_row::ByRow;
use crate::cpu::extent::{Extent, offset_place};
use crate::cpu::planes::{Addresses, CHUNK, PlaneShape, Spot};
use crate::cpu::wide::Wide;
use crate::geometry::link_bit;
use crate::lattice::{C, OPPOSITE, Q};
use crate::storage::Real;

/// The links in one direction from a chunk of sites. That direction is up, or else to the right.
struct Swap {
    /// What the chunk's first site sends that way.
    forward: Spot,
    /// What the other end of its link sends back.
    backward: Spot,
    masks: SwapMasks,
}

/// A bit for each site of the chunk at which that population takes the other's value.
#[derive(Clone, Copy, Default)]
struct SwapMasks {
    forward: u16,
    backward: u16,
}

/// A population that crosses the seam, and the place beyond the row's other end from which it is pulled.
struct SeamCopy {
    from: Spot,
    to: Spot,
}

/// Both lists are by the row above that of a link's lower end.
pub struct BounceBack {
    seam: ByRow<SeamCopy>,
    swaps: ByRow<Swap>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SwapKey {
    row: isize,
    chunk: isize,
    direction: usize,
}

fn is_forward(i: usize) -> bool {
    C[i][1] > 0 || C[i] == [1, 0]
}

impl BounceBack {
    /// Of the set that has `planes`.
    pub fn new(sites: &[BouncingLinks], planes: Range<usize>, extent: &Extent, shape: &PlaneShape) -> BounceBack {
        let mut swaps = ByRow::default();
        for (SwapKey { row, chunk, direction }, masks) in masks_of(sites) {
            let first = [chunk * CHUNK as isize, row];
            let forward = shape.spot(planes.start + direction, first);
            let backward = shape.spot(planes.start + OPPOSITE[direction], offset_place(first, C[direction]));
            swaps.push((row + 1) as usize, Swap { forward, backward, masks });
        }
        BounceBack { seam: seam_copies(planes, extent, shape), swaps }
    }

    #[inline(always)]
    pub fn apply<S: Simd, R: Real>(&self, simd: S, rows: Range<usize>, values: &mut [R], at: &Addresses) {
        for copy in self.seam.in_rows(rows.clone()) {
            values[at.of(copy.to)] = values[at.of(copy.from)];
        }
        for swap in self.swaps.in_rows(rows) {
            let forward_start = at.of(swap.forward);
            let backward_start = at.of(swap.backward);
            for first in (0..CHUNK).step_by(Wide::<S, R>::LEN) {
                let forward = Wide::load(simd, values, forward_start + first);
                let backward = Wide::load(simd, values, backward_start + first);
                if swap.masks.forward != 0 {
                    forward.replaced(simd, swap.masks.forward >> first, backward).store(values, forward_start + first);
                }
                if swap.masks.backward != 0 {
                    let bounced = backward.replaced(simd, swap.masks.backward >> first, forward);
                    bounced.store(values, backward_start + first);
                }
            }
        }
    }
}

fn masks_of(sites: &[BouncingLinks]) -> BTreeMap<SwapKey, SwapMasks> {
    let mut masks: BTreeMap<SwapKey, SwapMasks> = BTreeMap::new();
    for site in sites {
        for i in (1..Q).filter(|i| site.flags & link_bit(*i) != 0) {
            // The site pulls population i from the link's other end.
            let direction = if is_forward(i) { i } else { OPPOSITE[i] };
            let [column, row] = if is_forward(i) { offset_place(site.place, C[OPPOSITE[i]]) } else { site.place };
            let of_chunk =
                masks.entry(SwapKey { row, chunk: column.div_euclid(CHUNK as isize), direction }).or_default();
            let mask = if is_forward(i) { &mut of_chunk.forward } else { &mut of_chunk.backward };
            *mask |= 1 << column.rem_euclid(CHUNK as isize);
        }
    }
    masks
}

fn seam_copies(planes: Range<usize>, extent: &Extent, shape: &PlaneShape) -> ByRow<SeamCopy> {
    let mut copies = ByRow::default();
    if !extent.wraps {
        return copies;
    }
    let columns = extent.columns.places() as isize;
    for upper_row in 0..=extent.rows.places() {
        for (i, plane) in planes.clone().enumerate().filter(|(i, _)| C[*i][0] != 0) {
            let row = upper_row as isize - isize::from(C[i][1] >= 0);
            let [from, to] = if C[i][0] > 0 { [columns - 1, -1] } else { [0, columns] };
            copies.push(upper_row, SeamCopy { from: shape.spot(plane, [from, row]), to: shape.spot(plane, [to, row]) });
        }
    }
    copies
}

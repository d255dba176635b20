//! What each patch sends to the halos of its neighbours after a pass.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::by_row::ByRow;
use super::division::Division;
use super::extent::{Extent, Span};
use super::planes::{Addresses, CHUNK, PlaneShape, Spot};
use crate::geometry::GeometryRow;
use crate::problem::Problem;
use crate::storage::Real;

/// Some populations that lie side by side in both patches.
struct Run {
    from: Spot,
    to: Spot,
    /// Its place in a parcel.
    start: u32,
    length: u32,
}

/// A rectangle of one patch's own sites that lies in another's halo.
pub struct Transfer<R> {
    pub sender: usize,
    pub receiver: usize,
    /// Its first row among the places of each.
    first_sent_row: usize,
    first_received_row: usize,
    runs: ByRow<Run>,
    /// They are used in turn, so that the sender can fill one while the receiver is still a pass behind.
    parcels: [Parcel<R>; 2],
}

/// Two threads write its lock in turn, so it shares no cache line with what they only read.
#[repr(align(128))]
struct Parcel<R>(Mutex<Vec<R>>);

/// Along one axis, some places of a patch whose sites all belong to one other.
struct Stretch {
    /// The index of that one's span.
    owner: usize,
    places: Range<usize>,
    /// The owner's place for the first.
    first_of_owner: usize,
}

fn stretches(span: &Span, all: &[Span]) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    let mut place = 0;
    while place < span.places() {
        let in_grid = span.in_grid(place);
        let owner = all.partition_point(|other| other.own.end <= in_grid);
        let end = (place + all[owner].own.end - in_grid).min(span.places());
        stretches.push(Stretch { owner, places: place..end, first_of_owner: all[owner].place_of(in_grid) });
        place = end;
    }
    stretches
}

/// All that fill the halo of the patch `receiver`.
pub fn transfers_to<R: Real>(
    receiver: usize,
    division: &Division,
    shapes: &[PlaneShape],
    problem: &Problem,
) -> Vec<Transfer<R>> {
    let extent = division.extent(receiver);
    let mut transfers = Vec::new();
    for rows in stretches(&extent.rows, &division.bands) {
        for columns in stretches(&extent.columns, &division.panels) {
            if rows.places == extent.rows.own_places() && columns.places == extent.columns.own_places() {
                continue;
            }
            let sender = division.patch_at(columns.owner, rows.owner);
            let mut runs = ByRow::default();
            let mut length = 0;
            for (index, row) in rows.places.clone().enumerate() {
                for (plane, &rise) in shapes[receiver].rises.iter().enumerate() {
                    for places in wanted_places(&extent, division.depth, problem, row, rise, columns.places.clone()) {
                        let sent_column = columns.first_of_owner + places.start - columns.places.start;
                        let from = shapes[sender]
                            .spot(plane, [sent_column, rows.first_of_owner + index].map(|at| at as isize));
                        let to = shapes[receiver].spot(plane, [places.start, row].map(|at| at as isize));
                        runs.push(index, Run { from, to, start: length as u32, length: places.len() as u32 });
                        length += places.len();
                    }
                }
            }
            let parcels = [(); 2].map(|()| Parcel(Mutex::new(bytemuck::zeroed_vec(length))));
            let first_sent_row = rows.first_of_owner;
            transfers.push(Transfer {
                sender,
                receiver,
                first_sent_row,
                first_received_row: rows.places.start,
                runs,
                parcels,
            });
        }
    }
    transfers
}

/// Those of `places` in a `row` of the halo at which a pass reads a population that moves up by `rise`.
///
/// Of the outermost row it reads only what moves inwards, except beside rules. On a small grid that is the whole halo,
/// and every number of it has to travel from one core's cache to another's.
fn wanted_places(
    extent: &Extent,
    depth: usize,
    problem: &Problem,
    row: usize,
    rise: i32,
    places: Range<usize>,
) -> Vec<Range<usize>> {
    // A body may move anywhere.
    if problem.motion.is_some() {
        return vec![places];
    }
    let rows = &extent.rows;
    let inner_row = if row == 0 && rows.low == depth && rise <= 0 {
        row + 1
    } else if row + 1 == rows.places() && rows.high == depth && rise >= 0 {
        row - 1
    } else {
        return vec![places];
    };
    let inner = &problem.geometry.rows[rows.in_grid(inner_row)];
    let mut wanted: Vec<Range<usize>> = Vec::new();
    if inner.ruled.is_empty() && inner.gauged.is_empty() {
        return wanted;
    }
    for place in places.filter(|place| is_beside_rules(inner, extent.columns.in_grid(*place))) {
        match wanted.last_mut() {
            // So short a gap lies in the same cache line.
            Some(last) if place < last.end + CHUNK => last.end = place + 1,
            _ => wanted.push(place..place + 1),
        }
    }
    wanted
}

/// The sums along a side read whole neighbours too.
fn is_beside_rules(row: &GeometryRow, x: usize) -> bool {
    let nx = row.flags.len();
    let is_gauged = row.flags[x] != 0 && row.gauged.binary_search_by_key(&(x as u32), |gauged| gauged.x).is_ok();
    is_gauged || [x + nx - 1, x, x + 1].into_iter().any(|beside| row.is_ruled(beside % nx))
}

/// The usual halo in x is so short that a call to copy it would take longer than the copy.
#[inline(always)]
fn copy<R: Copy>(from: &[R], to: &mut [R]) {
    const USUAL_LENGTH: usize = 8;

    match (<&[R; USUAL_LENGTH]>::try_from(from), <&mut [R; USUAL_LENGTH]>::try_from(&mut *to)) {
        (Ok(from), Ok(to)) => *to = *from,
        _ => to.copy_from_slice(from),
    }
}

impl<R: Real> Transfer<R> {
    pub fn memory_bytes(&self) -> usize {
        self.parcels.len() * size_of_val(self.parcel(0).as_slice()) + size_of_val(self.runs.items.as_slice())
    }

    /// That of the state after so many passes.
    fn parcel(&self, passes: u64) -> MutexGuard<'_, Vec<R>> {
        self.parcels[(passes % 2) as usize].0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn runs_in(&self, rows: &Range<usize>, first_row: usize) -> &[Run] {
        self.runs.in_rows(rows.start.saturating_sub(first_row)..rows.end.saturating_sub(first_row))
    }

    /// Packs what lies in the sender's `rows`, which have had `passes`.
    pub fn send(&self, passes: u64, rows: &Range<usize>, values: &[R], at: &Addresses) {
        let runs = self.runs_in(rows, self.first_sent_row);
        if runs.is_empty() {
            return;
        }
        let mut parcel = self.parcel(passes);
        for run in runs {
            let length = run.length as usize;
            copy(&values[at.of(run.from)..][..length], &mut parcel[run.start as usize..][..length]);
        }
    }

    /// Unpacks what lies in the receiver's `rows`.
    pub fn receive(&self, passes: u64, rows: &Range<usize>, values: &mut [R], at: &Addresses) {
        let runs = self.runs_in(rows, self.first_received_row);
        if runs.is_empty() {
            return;
        }
        let parcel = self.parcel(passes);
        for run in runs {
            let length = run.length as usize;
            copy(&parcel[run.start as usize..][..length], &mut values[at.of(run.to)..][..length]);
        }
    }
}

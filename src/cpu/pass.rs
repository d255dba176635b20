//! One pass over one patch: several time steps, each following a few rows behind the one before.
//!
//! So a row is fetched from memory once, and goes through all the steps while it is in the cache.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::boundaries::{PatchBoundaries, RuleStep};
use super::collide::Constants;
use super::division::Residence;
use super::extent::Extent;
use super::force::{ForceLines, ForcePlanes, StepForce};
use super::media::MediumLines;
use super::open_patch::{Exchange, OpenPatch, Scratch};
use super::patch::{Patch, Store};
use super::planes::{Addresses, prefetch};
use super::rules::LinkRules;
use super::sweep::RowSweep;
use super::terms::CollisionTerms;

use super::handover::Handover;
use crate::motion::Walls;
use crate::problem::Problem;
use crate::solver::MAX_DEPTH;
use crate::storage::{Real, Stored};

/// The rows that each step takes at a time, unless the patch stays in the cache. More would fill more of the rules'
/// vectors, and take more of the cache.
const ROWS_AT_A_TIME: usize = 8;
/// A row's rules read the rows on both sides, and readying a row for its sweep changes the one above it.
const RULE_LEAD: usize = 2;

pub struct Pass<'a, R> {
    pub problem: &'a Problem,
    pub constants: &'a Constants,
    pub terms: CollisionTerms,
    pub instructions: Level,
    pub residence: Residence,
    /// That of the halos, which a pass may fall short of.
    pub depth: usize,
    pub force_planes: &'a ForcePlanes<R>,
    /// One list for each step of the pass.
    pub signals: &'a [Vec<f64>],
    /// The same, or empty if no body moves.
    pub walls: &'a [Walls<'a>],
}

/// The rows that one step of the pass takes next.
struct Stride {
    /// The steps that they have had in this pass.
    level: usize,
    swept: Range<usize>,
    /// Those whose rules it evaluates, and those whose links to the row below it readies.
    evaluated: Range<usize>,
    bounced: Range<usize>,
    /// The first of as many rows, which the pass is about to need from memory.
    upcoming: Option<usize>,
    at: Addresses,
}

impl<R: Real> Pass<'_, R> {
    /// Calls `announce` once it has sent all that the patch's neighbours need.
    pub fn run<T: Stored<Real = R>>(
        &self,
        patch: &mut Patch<T>,
        scratch: &mut Scratch<R>,
        exchange: &Exchange<R>,
        announce: impl FnOnce(),
    ) {
        let steps = self.signals.len();
        let columns = &patch.extent.columns;
        let is_whole_rows = columns.places() == columns.own.len();
        if self.residence == Residence::Cache && self.depth == 1 && is_whole_rows {
            self.run_ends_first(patch, scratch, exchange, announce);
        } else {
            self.run_upwards(patch, scratch, exchange);
            announce();
        }
        if let Store::Planes { turns, .. } = &mut patch.store {
            *turns += steps as u64;
        }
    }

    /// One step, whose two end rows are on their way while the others are computed. So a neighbour that is a little
    /// ahead need not wait.
    fn run_ends_first<T: Stored<Real = R>>(
        &self,
        patch: &mut Patch<T>,
        scratch: &mut Scratch<R>,
        exchange: &Exchange<R>,
        announce: impl FnOnce(),
    ) {
        let next = patch.shape.addresses(patch.turns() + 1);
        let mut open = OpenPatch::new(patch, scratch);
        let at = open.at;
        let own = open.extent.rows.own_places();
        open.enter(open.extent.rows.places_within(1), exchange);
        let bounced = own.start..own.end + 1;
        let mut stride = Stride { level: 0, swept: own.clone(), evaluated: own.clone(), bounced, upcoming: None, at };
        self.ready(&mut open, &stride);

        let inner = own.start + 1..(own.end - 1).max(own.start + 1);
        for end in [own.start..inner.start, inner.end..own.end] {
            stride.swept = end.clone();
            self.step(&mut open, &stride);
            open.leave(end, exchange, exchange.passes + 1, &next);
        }
        announce();
        stride.swept = inner;
        self.step(&mut open, &stride);
    }

    fn run_upwards<T: Stored<Real = R>>(&self, patch: &mut Patch<T>, scratch: &mut Scratch<R>, exchange: &Exchange<R>) {
        let steps = self.signals.len();
        let first_turn = patch.turns();
        let mut open = OpenPatch::new(patch, scratch);
        let rows_of = |steps_taken: usize| open.extent.rows.places_within(steps - steps_taken);
        let lead = if open.boundaries.has_rules || open.boundaries.near_moving().is_some() { RULE_LEAD } else { 0 };
        let at_a_time = if self.residence == Residence::Cache { rows_of(0).len() } else { ROWS_AT_A_TIME };
        // After each number of steps, the first row that has not had so many.
        let mut reached: [usize; MAX_DEPTH + 1] = std::array::from_fn(|taken| rows_of(taken.min(steps)).start);

        while reached[steps] < rows_of(steps).end {
            let entered = reached[0]..(reached[0] + at_a_time).min(rows_of(0).end);
            reached[0] = entered.end;
            open.enter(entered, exchange);
            let finished = reached[steps];
            for level in 0..steps {
                let all = rows_of(level + 1);
                let is_input_whole = reached[level] == rows_of(level).end;
                let end = if is_input_whole { all.end } else { reached[level].saturating_sub(lead + 1).min(all.end) };
                let start = reached[level + 1];
                if end <= start {
                    continue;
                }
                let ahead = |rows: usize| if start == all.start { start } else { start + rows };
                let stride = Stride {
                    level,
                    swept: start..end,
                    evaluated: ahead(lead).min(all.end)..(end + lead).min(all.end),
                    bounced: ahead(1)..end + 1,
                    upcoming: (self.residence == Residence::Memory).then_some(reached[0]),
                    at: open.shape.addresses(first_turn + level as u64),
                };
                self.ready(&mut open, &stride);
                self.step(&mut open, &stride);
                reached[level + 1] = end;
            }
            let at = open.shape.addresses(first_turn + steps as u64);
            open.leave(finished..reached[steps], exchange, exchange.passes + 1, &at);
        }
    }

    fn force(&self, stride: &Stride) -> StepForce<'_, R> {
        self.force_planes.with(&self.signals[stride.level][self.problem.force_signal()..])
    }

    /// Puts what the boundaries supply where the sweep will pull it from.
    fn ready<T: Stored<Real = R>>(&self, open: &mut OpenPatch<T>, stride: &Stride) {
        self.ready_planes(open.values, open.boundaries, stride);
    }

    fn ready_planes(&self, values: &mut [R], boundaries: &mut PatchBoundaries<R>, stride: &Stride) {
        let at = &stride.at;
        if boundaries.has_rules || boundaries.near_moving().is_some() {
            let rules = &LinkRules::new(&self.problem.physics, self.constants);
            let step = RuleStep { values, at, rules, signals: &self.signals[stride.level], force: self.force(stride) };
            dispatch!(self.instructions, simd => boundaries.evaluate(simd, stride.evaluated.clone(), &step));
            if let Some(moving) = boundaries.near_moving() {
                moving.evaluate(self.problem, &self.walls[stride.level], stride.evaluated.clone(), &step);
            }
        }
        dispatch!(self.instructions, simd => boundaries.bounce_below(simd, stride.bounced.clone(), values, at));
        boundaries.apply(stride.swept.clone(), values, at);
        if let Some(moving) = boundaries.near_moving() {
            moving.apply(stride.swept.clone(), values, at);
        }
    }

    /// Streams and collides rows that are ready. They may come in any order.
    fn step<T: Stored<Real = R>>(&self, open: &mut OpenPatch<T>, stride: &Stride) {
        let mut patch = PatchParts {
            extent: open.extent,
            values: open.values,
            force: open.force,
            media: open.media,
            handover: open.handover,
            first_at: &open.at,
        };
        self.step_parts(&mut patch, stride);
    }

    fn step_parts(&self, patch: &mut PatchParts<R>, stride: &Stride) {
        if self.problem.physics.is_plain() {
            dispatch!(self.instructions, simd => self.sweep::<_, false>(simd, patch, stride));
        } else {
            dispatch!(self.instructions, simd => self.sweep::<_, true>(simd, patch, stride));
        }
    }

    #[inline(always)]
    fn sweep<S: Simd, const IS_COUPLED: bool>(&self, simd: S, patch: &mut PatchParts<R>, stride: &Stride) {
        let force = self.force(stride);
        let columns = &patch.extent.columns;
        let geometry = |row: usize| &self.problem.geometry.rows[patch.extent.rows.in_grid(row)].scalar;
        let has_media = IS_COUPLED && stride.swept.clone().any(|row| !geometry(row).media.is_empty());
        let is_driven = self.terms.is_driven();
        let has_work_between_rows = stride.upcoming.is_some() || (is_driven && !force.is_uniform()) || has_media;
        let together = if has_work_between_rows { 1 } else { stride.swept.len().max(1) };
        for (index, row) in stride.swept.clone().step_by(together).enumerate() {
            if is_driven && (index == 0 || !force.is_uniform()) {
                force.sum_row(columns, patch.extent.rows.in_grid(row), patch.force);
            }
            let mut terms = self.terms;
            if has_media && !geometry(row).media.is_empty() {
                patch.media.fill(columns, geometry(row), &self.constants.media);
                terms = terms.with_media();
            }
            if let Some(upcoming) = stride.upcoming.filter(|first| first + index < patch.extent.rows.places()) {
                // Each step fetches a share of the planes, so that the requests are spread over the work.
                for plane in (stride.level..self.problem.physics.width()).step_by(self.signals.len()) {
                    prefetch(
                        &patch.values[patch.first_at.run(plane, (upcoming + index) as isize, 0..columns.places())],
                    );
                }
            }
            let sweep = RowSweep {
                at: &stride.at,
                places: columns.places(),
                force: patch.force,
                media: patch.media,
                constants: self.constants,
                terms,
            };
            if IS_COUPLED {
                sweep.run_coupled(simd, patch.values, row..row + together, patch.handover);
            } else {
                sweep.run(simd, patch.values, row..row + together);
            }
        }
    }
}

/// What a sweep needs of an `OpenPatch`, whatever that is stored as. So it is compiled once for each arithmetic.
struct PatchParts<'a, R> {
    extent: &'a Extent,
    values: &'a mut [R],
    force: &'a mut ForceLines<R>,
    media: &'a mut MediumLines<R>,
    handover: &'a mut Handover<R>,
    first_at: &'a Addresses,
}

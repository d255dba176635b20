//! One pass over a band of one panel: a row is loaded once and leaves several time steps later.
//!
//! Each time level keeps its last three rows. A loaded row enters the first level, whose middle row can then take a
//! step. The result enters the second level, and so on, each level one row behind the one before.

use fearless_simd::{Level, dispatch};

use super::collide::CollisionTerms;
use super::flow_row::{RowUpdate, recycle_flow_lines};
use super::force::{ForceLines, ForcePlanes, force_lines};
use super::lines::{CHUNK, Lines, flow_lines, flow_lines_mut, zeroed_lines};
use super::panel::Panel;
use super::rules::LinkRules;
use super::state::State;
use crate::grid::wrap;
use crate::physics::{Dynamics, KernelConstants, Model};
use crate::problem::Problem;
use crate::storage::{Real, Stored};

const CACHE_LINE_BYTES: usize = 64;

/// One thread's rows.
pub struct Scratch<R> {
    /// The last three rows of every time level, which take the three slots in turn.
    levels: Vec<[Lines<R>; 3]>,
    /// On the row in hand.
    force: ForceLines<R>,
    /// The row that is on its way from one level to the next.
    passing: Lines<R>,
}

impl<R: Real> Scratch<R> {
    /// For passes of up to `depth` steps, with `width` populations a site.
    pub fn new(depth: usize, width: usize) -> Scratch<R> {
        let three_rows = |_| std::array::from_fn(|_| zeroed_lines(width));
        Scratch { levels: (0..depth).map(three_rows).collect(), force: force_lines(), passing: zeroed_lines(width) }
    }
}

pub struct Pass<'a, T: Stored> {
    pub problem: &'a Problem,
    pub constants: &'a KernelConstants,
    pub terms: CollisionTerms,
    pub instructions: Level,
    pub source: &'a State<T>,
    pub force_planes: &'a ForcePlanes<T::Real>,
    /// One list for each step of the pass.
    pub signals: &'a [Vec<f64>],
}

/// One row that is to take one step.
#[derive(Clone, Copy)]
struct RowStep {
    y: usize,
    /// The steps that it has taken in this pass, and so the level that it is read from.
    level: usize,
    /// That level's slots for the rows below, here and above.
    slots: [usize; 3],
}

impl<T: Stored> Pass<'_, T> {
    /// Fills `band`, the panel's rows from `first_row` on.
    pub fn run(&self, panel: &Panel, first_row: usize, band: &mut [T], scratch: &mut Scratch<T::Real>) {
        let grid = self.problem.grid();
        let steps = self.signals.len();
        let row_length = self.source.row_length(panel);
        // Each level prefetches a share of the next rows, so that the requests are spread over the work.
        let share = row_length / steps;
        let own_places = CHUNK + panel.halo..CHUNK + panel.halo + panel.columns.len();
        for loaded in 0..band.len() / row_length + 2 * steps {
            // The first row that is loaded lies `steps` rows below the band.
            let row_behind = |rows: usize| wrap((first_row + loaded) as i64 - (steps + rows) as i64, grid.ny);
            let slot = loaded % 3;
            let places = CHUNK..CHUNK + panel.places();
            self.source.load(panel.column(0, grid.nx), row_behind(0), &mut scratch.passing, places);

            // The band's row that this turn completes, once all the levels are full.
            let completed = loaded.checked_sub(2 * steps);
            let next_loaded = self.source.row(panel.columns.start, wrap(row_behind(0) as i64 + 1, grid.ny));
            let next_stored = completed.map_or(&[][..], |row| &band[row * row_length..][..row_length]);
            for level in 0..steps {
                let part = level * share..(level + 1) * share;
                prefetch(next_loaded.get(part.clone()).unwrap_or_default());
                prefetch(next_stored.get(part).unwrap_or_default());
                std::mem::swap(&mut scratch.levels[level][slot], &mut scratch.passing);
                let has_three_rows = loaded >= 2 * (level + 1);
                if !has_three_rows {
                    break;
                }
                let slots = [(slot + 1) % 3, (slot + 2) % 3, slot];
                self.step_row(panel, RowStep { y: row_behind(level + 1), level, slots }, scratch);
            }
            if let Some(row) = completed {
                self.source.store(&scratch.passing, own_places.clone(), &mut band[row * row_length..][..row_length]);
            }
        }
    }

    /// Leaves the result in `scratch.passing`.
    #[inline(always)]
    fn step_row(&self, panel: &Panel, step: RowStep, scratch: &mut Scratch<T::Real>) {
        if self.terms.forced {
            let amplitudes = &self.signals[step.level][self.problem.force_signal()..];
            self.force_planes.sum_row(panel, step.y, amplitudes, &mut scratch.force);
        }
        for set in &self.problem.physics.sets {
            match set.dynamics {
                Dynamics::Flow(model) => self.step_flow(model, panel, step, scratch),
            }
        }
    }

    #[inline(always)]
    fn step_flow(&self, model: Model, panel: &Panel, step: RowStep, scratch: &mut Scratch<T::Real>) {
        let RowStep { y, level, slots } = step;
        let [below, here, above] = slots;
        let earlier = &scratch.levels[level];
        let boundaries = &panel.rows[y];
        let update = RowUpdate {
            rows: [flow_lines(&earlier[below]), flow_lines(&earlier[here]), flow_lines(&earlier[above])],
            force: &scratch.force,
            blocked: &boundaries.blocked,
            places: panel.places(),
            constants: self.constants,
            terms: self.terms,
        };
        let out = flow_lines_mut(&mut scratch.passing);
        dispatch!(self.instructions, simd => update.vectors(simd, out));
        if !boundaries.ruled.is_empty() {
            let rules = LinkRules { model, constants: self.constants, signals: &self.signals[level] };
            update.ruled_sites(&boundaries.ruled, &self.problem.geometry.rows[y], &rules, out);
        }
        if level + 1 < self.signals.len() {
            recycle_flow_lines(&mut scratch.levels[level..level + 2], slots, panel, y);
        }
    }
}

/// Asks for `values` to be brought into the cache, so that memory works while the core computes.
#[inline]
fn prefetch<T>(values: &[T]) {
    for _line in values.chunks_exact(CACHE_LINE_BYTES / size_of::<T>()) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has the instruction, and it is only a hint.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_line.as_ptr().cast());
        }
    }
}

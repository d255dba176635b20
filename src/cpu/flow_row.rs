//! One time step of the flow's populations in one row of a panel. This is the CPU's inner loop.

use fearless_simd::Simd;

use super::collide::{CollisionTerms, LaneConstants, collide};
use super::force::ForceLines;
use super::lines::{CHUNK, FlowLines, LINE_LENGTH, Lines, MAX_PLACES, flow_lines_mut};
use super::panel::{BlockedLinks, Panel, RuledPlace};
use super::rules::LinkRules;
use super::wide::Wide;
use crate::geometry::GeometryRow;
use crate::grid::wrap;
use crate::lattice::{C, OPPOSITE, Q};
use crate::physics::KernelConstants;
use crate::storage::Real;

pub struct RowUpdate<'a, R> {
    /// The rows below, here and above, one step earlier.
    pub rows: [&'a FlowLines<R>; 3],
    pub force: &'a ForceLines<R>,
    pub blocked: &'a [BlockedLinks],
    pub places: usize,
    pub constants: &'a KernelConstants,
    pub terms: CollisionTerms,
}

impl<R: Real> RowUpdate<'_, R> {
    /// Streams, bounces back and collides at every place, as if no link had a rule.
    #[inline(always)]
    pub fn vectors<S: Simd>(&self, simd: S, out: &mut FlowLines<R>) {
        if self.terms == CollisionTerms::PLAIN {
            self.vectors_with(simd, CollisionTerms::PLAIN, out);
        } else {
            self.vectors_with(simd, self.terms, out);
        }
    }

    #[inline(always)]
    fn vectors_with<S: Simd>(&self, simd: S, terms: CollisionTerms, out: &mut FlowLines<R>) {
        let zero = Wide::<S, R>::splat(simd, 0.0);
        let constants = LaneConstants::new(zero, self.constants);
        let lanes = Wide::<S, R>::LEN;
        // In local variables, these stay in registers across the stores.
        let RowUpdate { rows, force, blocked, .. } = *self;
        let upstream: [&[R; LINE_LENGTH]; Q] = std::array::from_fn(|i| &rows[(1 - C[i][1]) as usize][i].0);
        let out = out.each_mut().map(|line| &mut line.0);
        // No panel is wider than this limit. Stating it lets the compiler drop the checks on every index.
        for vector in 0..self.places.min(MAX_PLACES).div_ceil(lanes) {
            let place = vector * lanes;
            let at = CHUNK + place;
            let mut f = [zero; Q];
            for i in 0..Q {
                f[i] = Wide::load(simd, upstream[i], at.wrapping_add_signed(-C[i][0] as isize));
            }
            if let Some(bits) = blocked.get(place / CHUNK).filter(|bits| **bits != BlockedLinks::default()) {
                for i in 1..Q {
                    let bounced = Wide::load(simd, &rows[1][OPPOSITE[i]].0, at);
                    f[i] = f[i].replaced(simd, bits[i - 1] >> (place % CHUNK), bounced);
                }
            }
            let mut acceleration = [zero; 2];
            if terms.forced {
                acceleration = [Wide::load(simd, &force[0].0, at), Wide::load(simd, &force[1].0, at)];
            }
            let f = collide(terms, &constants, f, acceleration);
            for i in 0..Q {
                f[i].store(out[i], at);
            }
        }
    }

    /// Does the few sites with rules again, one by one and in f64.
    #[inline]
    pub fn ruled_sites(&self, places: &[RuledPlace], row: &GeometryRow, rules: &LinkRules, out: &mut FlowLines<R>) {
        for &RuledPlace { place, index } in places {
            let ruled = &row.ruled[index];
            let at = CHUNK + place;
            let acceleration = [self.force[0].0[at].into(), self.force[1].0[at].into()];
            let previous = |[dx, dy]: [i32; 2], i: usize| {
                self.rows[(1 + dy) as usize][i].0[at.wrapping_add_signed(dx as isize)].into()
            };
            let arrived = rules.gather(row.flags[ruled.x as usize], row.links_of(ruled), acceleration, previous);
            let f = collide(self.terms, &LaneConstants::new(0.0, self.constants), arrived, acceleration);
            for (line, value) in out.iter_mut().zip(f) {
                line.0[at] = R::of(value);
            }
        }
    }
}

/// After row `y` has been updated from the first of two `levels`, moves the lines that this was the
/// last use of into the second's oldest row, which is where the next update will write. It then
/// finds them in the first-level cache, which halves the traffic to the second.
#[inline(always)]
pub fn recycle_flow_lines<R>(levels: &mut [[Lines<R>; 3]], [below, here, above]: [usize; 3], panel: &Panel, y: usize) {
    let [read, next] = levels else { return };
    let row = |up: usize| &panel.rows[wrap((y + up) as i64, panel.rows.len())];
    // Bounce-back reads a row's own lines, and rules may read all three rows.
    let here_is_spent = row(1).ruled.is_empty();
    let above_is_spent = row(1).blocked.is_empty() && row(2).ruled.is_empty();
    let oldest = flow_lines_mut(&mut next[above]);
    swap_lines_moving(1, oldest, flow_lines_mut(&mut read[below]));
    if here_is_spent {
        swap_lines_moving(0, oldest, flow_lines_mut(&mut read[here]));
    }
    if above_is_spent {
        swap_lines_moving(-1, oldest, flow_lines_mut(&mut read[above]));
    }
}

/// Exchanges the lines of the populations that move `rows_up` rows in a step.
#[inline(always)]
fn swap_lines_moving<R>(rows_up: i32, first: &mut FlowLines<R>, second: &mut FlowLines<R>) {
    for i in 0..Q {
        if C[i][1] == rows_up {
            std::mem::swap(&mut first[i], &mut second[i]);
        }
    }
}

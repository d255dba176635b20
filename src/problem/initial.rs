//! The populations at step 0.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::Problem;
use crate::expr::Expr;
use crate::fields::Moments;
use crate::grid::{Point, centres};
use crate::lattice::{C, OPPOSITE, Populations, W, along};

/// Excess density, ux and uy at the start, in lattice units.
#[derive(Clone)]
pub enum Initial {
    Formulas([Expr; 3]),
    Sampled(Arc<dyn Fn(Point) -> Moments + Send + Sync>),
}

impl Initial {
    fn row(&self, xs: &[f64], y: f64) -> [Vec<f64>; 3] {
        match self {
            Initial::Formulas(formulas) => formulas.each_ref().map(|formula| formula.eval_row(xs, y, 0.0)),
            Initial::Sampled(sample) => {
                let moments: Vec<Moments> = xs.iter().map(|x| sample([*x, y])).collect();
                [0, 1, 2].map(|k| moments.iter().map(|site| site[k]).collect())
            }
        }
    }
}

/// Rows that one thread makes together, so that few are evaluated twice for the gradients.
const ROWS_TOGETHER: usize = 8;

impl Problem {
    /// Whether all populations start at zero, as fresh memory does.
    pub fn starts_at_rest(&self) -> bool {
        self.forcing.is_zero() && matches!(&self.initial, Initial::Formulas(all) if all.iter().all(Expr::is_zero))
    }

    /// Replaces `sites` with the populations of `rows` at step 0.
    pub fn initial_rows(&self, rows: Range<usize>, sites: &mut Vec<Populations>) {
        let grid = self.grid();
        let xs = centres(grid.nx);
        sites.resize(rows.len() * grid.nx, [0.0; 9]);
        sites.par_chunks_mut(ROWS_TOGETHER * grid.nx).enumerate().for_each(|(index, chunk)| {
            let first = rows.start + index * ROWS_TOGETHER;
            let row = |y: usize, step: i32| self.initial.row(&xs, grid.wrapped([0, y], [0, step])[1] as f64 + 0.5);
            let mut window = [Default::default(), row(first, -1), row(first, 0)];
            for (y, out) in (first..).zip(chunk.chunks_mut(grid.nx)) {
                window.rotate_left(1);
                window[2] = row(y, 1);
                let force = self.forcing.acceleration.each_ref().map(|g| g.eval_row(&xs, y as f64 + 0.5, 0.0));
                for (x, site) in out.iter_mut().enumerate() {
                    *site = self.initial_site([x, y], &window, [force[0][x], force[1][x]]);
                }
            }
        });
    }

    /// Equilibrium, plus the viscous stress of the initial flow, as both are after a collision.
    /// Without the stress, the first steps would ring.
    fn initial_site(&self, site: [usize; 2], window: &[[Vec<f64>; 3]; 3], force: [f64; 2]) -> Populations {
        if self.geometry.is_solid(site) {
            return [0.0; 9];
        }
        let velocity = |offset: [i32; 2]| {
            let (row, x) = (&window[(1 + offset[1]) as usize], self.grid().wrapped(site, [offset[0], 0])[0]);
            [row[1][x], row[2][x]]
        };
        let [d_dx, d_dy] = [1, 3].map(|forward: usize| {
            let [ahead, behind] =
                [forward, OPPOSITE[forward]].map(|i| if self.geometry.is_open(site, i) { i } else { 0 });
            let distance = f64::from((u8::from(ahead != 0) + u8::from(behind != 0)).max(1));
            let (ahead, behind) = (velocity(C[ahead]), velocity(C[behind]));
            [0, 1].map(|k| (ahead[k] - behind[k]) / distance)
        });
        let (excess, u) = (window[1][0][site[0]], velocity([0, 0]));
        let inertia = self.model.inertia(excess);
        let isotropic = 1.5 * (u[0] * u[0] + u[1] * u[1]);
        std::array::from_fn(|i| {
            let [cx, cy] = C[i].map(f64::from);
            let strain = (cx * cx - cy * cy) * (d_dx[0] - d_dy[1]) / 2.0 + cx * cy * (d_dx[1] + d_dy[0]);
            let flow = 3.0 * along(i, u) + 4.5 * along(i, u).powi(2) - isotropic + 1.5 * along(i, force);
            W[i] * (excess + inertia * (flow + 3.0 * (1.0 - self.model.tau) * strain))
        })
    }
}

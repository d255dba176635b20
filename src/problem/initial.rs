//! The populations at step 0.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::Problem;
use crate::expr::Expr;
use crate::grid::{Grid, Point, centres};
use crate::lattice::{C, OPPOSITE, Populations, W, along};
use crate::physics::Moments;

/// The moments at the start, in lattice units.
#[derive(Clone)]
pub enum InitialFlow {
    Formulas { excess_density: Expr, velocity: [Expr; 2] },
    Sampled(Arc<dyn Fn(Point) -> Moments + Send + Sync>),
}

/// The curl of a Gaussian, which is smooth and free of divergence. In lattice units.
#[derive(Clone, Copy, Debug)]
pub struct Swirl {
    pub centre: Point,
    /// Where it is fastest.
    pub radius: f64,
    pub peak: f64,
}

#[derive(Clone)]
pub struct Initial {
    pub flow: InitialFlow,
    pub swirl: Option<Swirl>,
}

impl Swirl {
    /// In radii. Beyond this it is below rounding.
    const REACH: f64 = 9.0;

    /// From the centre, or its nearest periodic copy, in radii.
    fn offset(self, grid: Grid, axis: usize, at: f64) -> f64 {
        let (offset, period) = (at - self.centre[axis], grid.size()[axis]);
        (offset - if grid.periodic[axis] { period * (offset / period).round() } else { 0.0 }) / self.radius
    }

    fn add_to_row(self, grid: Grid, xs: &[f64], y: f64, [_, ux, uy]: &mut [Vec<f64>; 3]) {
        let up = self.offset(grid, 1, y);
        if up.abs() > Swirl::REACH {
            return;
        }
        for (index, x) in xs.iter().enumerate() {
            let right = self.offset(grid, 0, *x);
            let spin = self.peak * ((1.0 - right * right - up * up) / 2.0).exp();
            ux[index] -= spin * up;
            uy[index] += spin * right;
        }
    }
}

impl Initial {
    fn row(&self, grid: Grid, xs: &[f64], y: f64) -> [Vec<f64>; 3] {
        let mut row = match &self.flow {
            InitialFlow::Formulas { excess_density, velocity: [ux, uy] } => {
                [excess_density, ux, uy].map(|formula| formula.eval_row(xs, y, 0.0))
            }
            InitialFlow::Sampled(sample) => {
                let moments: Vec<Moments> = xs.iter().map(|x| sample([*x, y])).collect();
                let [ux, uy] = [0, 1].map(|axis| moments.iter().map(|site| site.velocity[axis]).collect());
                [moments.iter().map(|site| site.excess_density).collect(), ux, uy]
            }
        };
        if let Some(swirl) = self.swirl {
            swirl.add_to_row(grid, xs, y, &mut row);
        }
        row
    }
}

/// Rows that one thread makes together, so that few are evaluated twice for the gradients.
const ROWS_TOGETHER: usize = 8;

impl Problem {
    /// Whether all populations start at zero, as fresh memory does.
    pub fn starts_at_rest(&self) -> bool {
        let is_still = matches!(&self.initial.flow, InitialFlow::Formulas { excess_density, velocity } if excess_density.is_zero() && velocity.iter().all(Expr::is_zero));
        is_still && self.initial.swirl.is_none() && self.physics.parameters.force.is_zero()
    }

    /// Replaces `sites` with the populations of `rows` at step 0.
    pub fn initial_rows(&self, rows: Range<usize>, sites: &mut Vec<Populations>) {
        let grid = self.grid();
        let xs = centres(grid.nx);
        sites.resize(rows.len() * grid.nx, [0.0; 9]);
        sites.par_chunks_mut(ROWS_TOGETHER * grid.nx).enumerate().for_each(|(index, chunk)| {
            let first = rows.start + index * ROWS_TOGETHER;
            let row =
                |y: usize, step: i32| self.initial.row(grid, &xs, grid.wrapped([0, y], [0, step])[1] as f64 + 0.5);
            let mut window = [Default::default(), row(first, -1), row(first, 0)];
            for (y, out) in (first..).zip(chunk.chunks_mut(grid.nx)) {
                window.rotate_left(1);
                window[2] = row(y, 1);
                let force =
                    self.physics.parameters.force.acceleration.each_ref().map(|g| g.eval_row(&xs, y as f64 + 0.5, 0.0));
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
        let inertia = self.physics.flow().inertia(excess);
        let isotropic = 1.5 * (u[0] * u[0] + u[1] * u[1]);
        std::array::from_fn(|i| {
            let [cx, cy] = C[i].map(f64::from);
            let strain = (cx * cx - cy * cy) * (d_dx[0] - d_dy[1]) / 2.0 + cx * cy * (d_dx[1] + d_dy[0]);
            let flow = 3.0 * along(i, u) + 4.5 * along(i, u).powi(2) - isotropic + 1.5 * along(i, force);
            W[i] * (excess + inertia * (flow + 3.0 * (1.0 - self.physics.flow().tau) * strain))
        })
    }
}

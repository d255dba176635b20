//! Moves a flow's populations to the solver of another case that has the same cells.
//!
//! It is several times as quick as going by way of an imprint, and changes no site that need not change.

use rayon::prelude::*;

use super::imprint::{SAFE_EXCESS_DENSITY, SAFE_SPEED, bearable_share};
use crate::case::Plan;
use crate::error::Result;
use crate::expr::Moment;
use crate::geometry::GeometryRow;
use crate::geometry::shape::Bounds;
use crate::lattice::{OPPOSITE, Q, W, along, momentum};
use crate::motion::MovingBody;
use crate::physics::SCALAR_PLANES;
use crate::problem::Problem;
use crate::solver::Solver;
use crate::units::Units;

/// A band of so many stays in the cache on its way, and needs no fresh memory.
const BAND_SITES: usize = 1 << 15;

/// What a change of the time step does to the populations.
#[derive(Clone, Copy)]
pub struct Transplant {
    /// What a velocity and an excess density on the old lattice become on the new one.
    velocity_gain: f64,
    density_gain: f64,
}

/// Sites under a body that moves hold nothing, so each such body must be just where it was.
fn has_same_movers(old: &Plan, new: &Plan, now: Moment) -> bool {
    let (Some(before), Some(after)) = (&old.motion, &new.motion) else {
        return old.motion.is_none() && new.motion.is_none();
    };
    let bounds = |plan: &Plan, body: &MovingBody| {
        Bounds::around(plan.boundaries.parts.iter().filter(|part| part.body == body.body).map(|part| &part.shape))
    };
    let is_same = |(one, other): (&MovingBody, &MovingBody)| {
        bounds(old, one) == bounds(new, other) && one.prescribed_pose(now) == other.prescribed_pose(now.t.into())
    };
    before.coupling_steps == after.coupling_steps
        && old.moving_block == new.moving_block
        && old.moving_names() == new.moving_names()
        && before.bodies.iter().zip(&after.bodies).all(is_same)
}

impl Transplant {
    /// `None` if the populations of the flow of `old` would not fit. `now` and `peak_speed` are on its lattice.
    pub fn between(old: &Plan, new: &Plan, now: Moment, peak_speed: f64) -> Option<Transplant> {
        let scalar = |plan: &Plan| plan.physics.scalar().map(|model| (model.weight, model.bounds));
        let has_same_cells = old.nest == new.nest && old.units == Units { dt: old.units.dt, ..new.units };
        let has_same_planes = old.physics.width() == new.physics.width() && scalar(old) == scalar(new);
        // Exchanges between levels and couplings of bodies count steps.
        let may_change_step = !old.nest.is_refined() && old.motion.is_none();
        let fits = has_same_cells && has_same_planes && (may_change_step || old.units.dt == new.units.dt);

        let velocities = [old.units, new.units].map(Units::velocity);
        let gain = new.units.dt / old.units.dt;
        let slowing = bearable_share(peak_speed * velocities[0], SAFE_SPEED, velocities);
        let velocity_gain = if gain == 1.0 { 1.0 } else { gain * slowing };
        (fits && has_same_movers(old, new, now)).then_some(Transplant { velocity_gain, density_gain: gain * gain })
    }

    /// For one block. `to` must be started again afterwards.
    pub fn carry(self, from: &mut dyn Solver, old: &Problem, to: &mut dyn Solver, new: &Problem) -> Result<()> {
        let grid = new.grid();
        let width = new.physics.width();
        let height = (BAND_SITES / grid.nx).max(1);
        for first in (0..grid.ny).step_by(height) {
            let rows = first..(first + height).min(grid.ny);
            let mut state = from.read_rows(rows.clone())?;
            if self.density_gain != 1.0 {
                state.par_chunks_mut(width).with_min_len(grid.nx).for_each(|site| self.rescale(site, new));
            }
            for (y, row) in rows.zip(state.chunks_mut(grid.nx * width)) {
                follow_bodies(row, width, &old.geometry.rows[y], &new.geometry.rows[y]);
            }
            to.write_rows(first, &state)?;
        }
        Ok(())
    }

    /// What is not in equilibrium goes with the gradients, and so with the velocity.
    fn rescale(self, site: &mut [f64], problem: &Problem) {
        let gain = self.velocity_gain;
        let density: f64 = site[..Q].iter().sum();
        let [jx, jy] = momentum(site);
        let most_density = density.abs().max(SAFE_EXCESS_DENSITY);
        let new_density = (self.density_gain * density).clamp(-most_density, most_density);
        for i in 0..Q {
            let along = along(i, [jx, jy]);
            let quadratic = 4.5 * along * along - 1.5 * (jx * jx + jy * jy);
            site[i] = gain * site[i] + W[i] * (new_density - gain * density + (gain * gain - gain) * quadratic);
        }
        if problem.physics.scalar().is_some() {
            let g = &mut site[SCALAR_PLANES];
            for forward in [1, 3] {
                let change = (gain - 1.0) * (g[forward] - g[OPPOSITE[forward]]) / 2.0;
                g[forward] += change;
                g[OPPOSITE[forward]] -= change;
            }
        }
        if let Some(plane) = problem.physics.viscosity_plane() {
            site[plane] *= self.density_gain.sqrt();
        }
    }
}

/// Empties what a body now covers. What one has left is at rest, and otherwise like the nearest fluid in its row.
fn follow_bodies(row: &mut [f64], width: usize, old: &GeometryRow, new: &GeometryRow) {
    let columns = row.len() / width;
    let live = |geometry: &GeometryRow, x: usize| Problem::live_planes(geometry, x, width);
    let changed = Vec::from_iter((0..columns).filter(|x| live(old, *x) != live(new, *x)));
    for &x in &changed {
        let beside = |distance: usize| [x.checked_sub(distance), Some(x + distance).filter(|right| *right < columns)];
        let Some(nearest) = (0..columns).flat_map(beside).flatten().find(|other| !old.is_solid(*other)) else {
            continue;
        };
        for plane in live(new, x).filter(|plane| !live(old, x).contains(plane)) {
            let of_nearest = &row[nearest * width..][..width];
            row[x * width + plane] =
                if plane < Q { W[plane] * of_nearest[..Q].iter().sum::<f64>() } else { of_nearest[plane] };
        }
    }
    for x in changed {
        for plane in live(old, x).filter(|plane| !live(new, x).contains(plane)) {
            row[x * width + plane] = 0.0;
        }
    }
}

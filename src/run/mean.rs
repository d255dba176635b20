//! What a run keeps of whole fields: the velocity that a steady flow is judged against, and the mean.

use std::ops::Range;

use ndarray::{Array3, Zip, s};
use serde::{Deserialize, Serialize};

use crate::case::{Every, Plan};
use crate::error::Result;
use crate::fields::Fields;
use crate::grid::Grid;
use crate::solver::{Solver, transfer_bands};

const MAX_RESIDUALS: usize = 2000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SteadyRecord {
    /// The step of the velocity that is kept.
    pub step: Option<u64>,
    /// The time and the change of each check.
    pub residuals: Vec<[f64; 2]>,
}

pub struct Steady {
    pub every: Every,
    pub record: SteadyRecord,
    /// Indexed `[y, x, component]`.
    pub velocity: Array3<f64>,
    reference_steps: f64,
}

impl Steady {
    pub fn new(plan: &Plan) -> Steady {
        let (grid, reference_steps) = (plan.grid(), plan.scales.time() / plan.units.dt);
        // Whole passes, and an even number of steps, as the lattice can flicker with a period of two.
        let every = Every::steps((reference_steps / 24.0).round().max(1.0) * 24.0);
        Steady {
            every,
            record: SteadyRecord::default(),
            velocity: Array3::zeros((grid.ny, grid.nx, 2)),
            reference_steps,
        }
    }

    /// The velocity's relative change per reference time since the one that is kept. With `keep`, the present one replaces it.
    pub fn change(&mut self, solver: &mut dyn Solver, step: u64, time: f64, keep: bool) -> Result<Option<f64>> {
        let (ny, nx, _) = self.velocity.dim();
        let (mut difference, mut size) = (0.0, 0.0);
        for rows in transfer_bands(nx, 0..ny) {
            let band = solver.fields(rows.clone())?;
            for (component, now) in [band.ux, band.uy].iter().enumerate() {
                Zip::from(self.velocity.slice_mut(s![rows.clone(), .., component])).and(now).for_each(|before, now| {
                    (difference, size) = (difference + (now - *before).powi(2), size + now * now);
                    *before = if keep { *now } else { *before };
                });
            }
        }
        let relative = if difference == 0.0 { 0.0 } else { (difference / size).sqrt().min(f64::MAX.sqrt()) };
        let change = self
            .record
            .step
            .filter(|before| *before < step)
            .map(|before| relative * self.reference_steps / (step - before) as f64);
        if keep {
            if self.record.residuals.len() >= MAX_RESIDUALS {
                self.record.residuals = self.record.residuals.iter().copied().step_by(2).collect();
            }
            self.record.residuals.extend(change.map(|change| [time, change]));
            self.record.step = Some(step);
        }
        Ok(change)
    }
}

pub struct Mean {
    pub count: u64,
    /// Of ux, uy and pressure, indexed `[y, x, component]`.
    pub sums: Array3<f64>,
}

impl Mean {
    pub fn new(grid: Grid) -> Mean {
        Mean { count: 0, sums: Array3::zeros((grid.ny, grid.nx, 3)) }
    }

    pub fn add(&mut self, solver: &mut dyn Solver) -> Result<()> {
        let (ny, nx, _) = self.sums.dim();
        for rows in transfer_bands(nx, 0..ny) {
            for (component, plane) in solver.fields(rows.clone())?.planes().into_iter().enumerate() {
                self.sums.slice_mut(s![rows.clone(), .., component]).scaled_add(1.0, plane);
            }
        }
        self.count += 1;
        Ok(())
    }

    /// Replaces the values of `band`, which holds `rows`, by their means.
    pub fn fill(&self, rows: Range<usize>, band: &mut Fields) {
        for (component, plane) in band.planes_mut().into_iter().enumerate() {
            *plane = &self.sums.slice(s![rows.clone(), .., component]) / self.count as f64;
        }
    }
}

//! The steady flow on one grid, and the guess that such flows give of it on a finer one.

use ndarray::{Array2, Zip};
use rayon::prelude::*;

use crate::error::Result;
use crate::geometry::{Boundaries, Geometry};
use crate::grid::{Grid, Point, centre};
use crate::problem::Locator;
use crate::run::Run;

/// Of the change between the last two grids. A longer step beyond them would mostly magnify their other errors.
const LONGEST_EXTRAPOLATION: f64 = 1.0;
/// A thread interpolates to about this many sites at a time. Each such share resolves the geometry around it again.
const SITES_A_TASK: usize = 1 << 14;

/// The velocity's two components and the pressure above its level, in the case's units, which all grids share.
pub type SiteFlow = [f64; 3];

pub struct SteadyFlow {
    boundaries: Boundaries,
    /// Indexed `[y, x]`.
    sites: Array2<SiteFlow>,
}

impl SteadyFlow {
    pub fn of(run: &mut Run) -> Result<SteadyFlow> {
        let fields = run.fields()?;
        let units = run.plan.units;
        let level = run.plan.level.at(run.time());
        let sites = Zip::indexed(&fields.pressure).map_collect(|(y, x), pressure| {
            let above_level = pressure - level.pressure(units.to_case(centre([x, y])));
            [fields.ux[[y, x]], fields.uy[[y, x]], above_level]
        });
        Ok(SteadyFlow { boundaries: run.plan.boundaries.clone(), sites })
    }

    /// At some `sites` of a finer `grid`. It is `None` where this grid has no fluid nearby.
    ///
    /// These are the stencils of probes, so they take nothing from inside a body or from behind a thin wall.
    fn at(&self, grid: Grid, sites: &[[usize; 2]]) -> Vec<Option<SiteFlow>> {
        let scale = self.boundaries.grid.nx as f64 / grid.nx as f64;
        let points: Vec<Point> = sites.iter().map(|site| centre(*site).map(|cells| cells * scale)).collect();
        Locator::each(&self.boundaries, &points, |locator, point| {
            let stencil = locator.stencil(point);
            (!stencil.is_empty()).then(|| stencil.apply(|[x, y]| self.sites[[y, x]]))
        })
    }
}

/// The flows of the last grids, as far back as all were steady.
pub struct CoarserFlows {
    last: SteadyFlow,
    before_last: Option<SteadyFlow>,
}

impl CoarserFlows {
    pub fn after(earlier: Option<CoarserFlows>, last: SteadyFlow) -> CoarserFlows {
        CoarserFlows { last, before_last: earlier.map(|earlier| earlier.last) }
    }

    /// The flow that they lead one to expect on `grid`, indexed `[y, x]`. It is zero in the solids of its `geometry`.
    pub fn guess(&self, grid: Grid, geometry: &Geometry) -> Array2<SiteFlow> {
        let mut guess = Array2::from_elem((grid.ny, grid.nx), [0.0; 3]);
        let rows_a_task = SITES_A_TASK.div_ceil(grid.nx);
        let tasks = guess.axis_chunks_iter_mut(ndarray::Axis(0), rows_a_task).into_par_iter();
        tasks.enumerate().for_each(|(task, mut band)| {
            let first_row = task * rows_a_task;
            let all_sites = band.indexed_iter().map(|((y, x), _)| [x, first_row + y]);
            let fluid: Vec<[usize; 2]> = all_sites.filter(|site| !geometry.is_solid(*site)).collect();
            let flows = self.extrapolated(grid, &fluid);
            // A crevice that only this grid resolves starts at rest, under the pressure of the site before it.
            let mut pressure = flows.iter().flatten().next().map_or(0.0, |[.., pressure]| *pressure);
            for ([x, y], flow) in fluid.into_iter().zip(flows) {
                let flow = flow.unwrap_or([0.0, 0.0, pressure]);
                [_, _, pressure] = flow;
                band[[y - first_row, x]] = flow;
            }
        });
        guess
    }

    /// The error of a grid goes with the square of its cell, so two grids tell most of the change to the third.
    fn extrapolated(&self, grid: Grid, sites: &[[usize; 2]]) -> Vec<Option<SiteFlow>> {
        let mut flows = self.last.at(grid, sites);
        let Some(before_last) = &self.before_last else { return flows };
        let [coarse, medium, fine] =
            [before_last.boundaries.grid, self.last.boundaries.grid, grid].map(|grid| (grid.nx as f64).powi(-2));
        let share = ((fine - medium) / (medium - coarse)).min(LONGEST_EXTRAPOLATION);
        for (flow, earlier) in flows.iter_mut().zip(before_last.at(grid, sites)) {
            if let (Some(flow), Some(earlier)) = (flow, earlier) {
                *flow = std::array::from_fn(|part| flow[part] + share * (flow[part] - earlier[part]));
            }
        }
        flows
    }
}

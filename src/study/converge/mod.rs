//! Repeats a case on finer grids, and gives each result an error bar.

mod doubt;

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Outcome, quiet_plan};
use crate::analysis::extrapolation::{Doubt, Estimate, estimate};
use crate::case::{Case, Plan};
use crate::error::{Error, Result};
use crate::geometry::shape::Shape;
use crate::render::chart::{Chart, Mark};
use crate::results::{Lattice, Status, Summary};
use crate::run::{Engine, Observer, compute};
use crate::text::{rounded, short};
use crate::warning::{Code, Warning};

const MAX_CHARTS: usize = 60;

#[derive(Serialize)]
pub struct GridRun {
    pub refinement: f64,
    pub lattice: Lattice,
    pub status: Status,
    pub steps: u64,
}

#[derive(Serialize)]
pub struct Convergence {
    pub grids: Vec<GridRun>,
    pub quantities: BTreeMap<String, Estimate>,
    #[serde(flatten, serialize_with = "crate::warning::as_lists")]
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub outcome: Outcome,
}

/// The cheapest refinements that keep whole cells, and the pixels of a picture and the spans of a side on them.
fn usual_refinements(plan: &Plan) -> Vec<f64> {
    let has_picture = plan.boundaries.parts.iter().any(|part| matches!(part.shape, Shape::Mask(_)));
    let ends_are_even = plan.boundaries.sides.iter().flatten().all(|span| span.end.round() % 2.0 == 0.0);
    if ends_are_even && !has_picture { vec![1.0, 1.5, 2.0] } else { vec![1.0, 2.0, 3.0] }
}

/// The same flow with `factor` times the cells along a side. The time step shrinks with the square
/// of the cell, so tau stays and the Mach number falls: the error of compressibility is then of
/// second order, like the rest.
fn refined(base: &Plan, factor: f64) -> Result<Plan> {
    let (size, scales) = (base.grid().size(), base.scales);
    let cells = size.map(|count| count * factor);
    if cells.iter().any(|count| (count - count.round()).abs() > 1e-6) {
        return Err(Error::input(format!("a refinement of {factor} gives {} x {} cells", cells[0], cells[1]))
            .help("use factors that give whole numbers of cells"));
    }
    let rows = base.outputs.series_every.interval() * base.units.dt;
    let changes = [
        ("domain.size", format!("{:?}", size.map(|count| count * base.units.dx))),
        ("domain.cells", format!("{:?}", cells.map(f64::round))),
        ("fluid.viscosity", format!("{:?}", scales.viscosity)),
        ("reference", format!("{{ length = {:?}, velocity = {:?} }}", scales.length, scales.velocity)),
        ("run.time", format!("{:?}", base.units.time(base.steps))),
        ("output.series_every", format!("{rows:?}")),
        ("solver.lattice_velocity", format!("{:?}", base.lattice_velocity() / factor)),
        ("solver.collision", base.physics.flow().collision.to_string()),
        ("solver.equilibrium", base.physics.flow().equilibrium.to_string()),
    ];
    let mut plan = quiet_plan(&base.case.with(&changes)?)?;
    // Only the grid may differ.
    plan.boundaries.interpolation = base.boundaries.interpolation;
    Ok(plan)
}

/// `refinements` start at 1 and rise.
pub fn converge(case: &Case, refinements: Option<Vec<f64>>, observer: &dyn Observer) -> Result<Convergence> {
    let base = quiet_plan(case)?;
    let refinements = refinements.unwrap_or_else(|| usual_refinements(&base));
    if refinements.len() < 3
        || refinements[0] != 1.0
        || !refinements.windows(2).all(|pair| pair[1] >= 1.1 * pair[0] && pair[1] <= 1024.0)
    {
        return Err(Error::input(
            "--refine needs at least three factors that start at 1, each a tenth or more above the last, up to 1024",
        )
        .help("for example --refine 1,2,4"));
    }
    let finer = refinements[1..].iter().map(|factor| refined(&base, *factor)).collect::<Result<Vec<Plan>>>()?;
    finer.last().map_or(Ok(()), |finest| Engine::for_plan(&mut finest.clone(), 1).map(drop))?;
    let mut summaries: Vec<Summary> = Vec::new();
    let mut doubts = Vec::new();
    for (index, plan) in [base].into_iter().chain(finer).enumerate() {
        observer.note(&format!(
            "grid {} of {}: {} x {} cells",
            index + 1,
            refinements.len(),
            plan.grid().nx,
            plan.grid().ny
        ));
        let (course, summary) = compute(plan, observer)?;
        doubts.push(doubt::doubts(&course, &summary));
        summaries.push(summary);
        if Outcome::of(&summaries[index]) > Outcome::Missed {
            break;
        }
    }
    Ok(compare(&refinements, &summaries, &doubts))
}

/// Those of every grid, the finest first. What a finer grid has warned of already is not said again.
fn warnings_of_grids(summaries: &[Summary]) -> Vec<Warning> {
    let mut warnings: Vec<Warning> = Vec::new();
    for (index, summary) in summaries.iter().rev().enumerate() {
        let is_new = |new: &Warning| warnings.iter().all(|known| known.code != new.code || known.fix != new.fix);
        let grid = format!("on {} x {} cells", summary.lattice.nx, summary.lattice.ny);
        let new = summary.doubts().into_iter().filter(is_new);
        let new: Vec<Warning> = new.map(|warning| if index == 0 { warning } else { warning.about(&grid) }).collect();
        warnings.extend(new);
    }
    warnings
}

fn compare(refinements: &[f64], summaries: &[Summary], doubts: &[BTreeMap<String, Doubt>]) -> Convergence {
    let outcome = summaries.iter().map(Outcome::of).fold(Outcome::Met, Outcome::max);
    let mut values: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    for (name, value) in summaries.iter().flat_map(Summary::quantities) {
        values.entry(name).or_default().push(value);
    }
    values.retain(|_, values| values.len() == refinements.len() && outcome <= Outcome::Missed);
    let with_bar = |(name, values): (String, Vec<f64>)| {
        let doubts: Vec<Doubt> = doubts.iter().map(|of_grid| of_grid[&name]).collect();
        (name, estimate(refinements, &values).widened(&doubts))
    };
    let quantities: BTreeMap<String, Estimate> = values.into_iter().map(with_bar).collect();
    let finest = &summaries[summaries.len() - 1];
    let mut warnings = warnings_of_grids(summaries);
    if finest.bodies.values().any(|body| body.strouhal.is_some()) {
        warnings.push(Warning::new(
            Code::Convergence,
            "the flow is unsteady, so a final value depends on its phase",
            "use cd_mean, cl_max, strouhal and the like",
        ));
    }
    let erratic: Vec<&str> = quantities
        .iter()
        .filter(|(_, found)| found.order.is_none() && found.is_moved_by_the_grid())
        .map(|(name, _)| name.as_str())
        .collect();
    if !erratic.is_empty() {
        let names = erratic[..erratic.len().min(12)].join(", ");
        warnings.push(Warning::new(
            Code::Convergence,
            format!("convergence is not monotone for {names}, so each has its finest value and a wider bar"),
            "start from a finer grid, or add one with --refine",
        ));
    }
    let grid = |(refinement, summary): (&f64, &Summary)| GridRun {
        refinement: *refinement,
        lattice: summary.lattice,
        status: summary.status,
        steps: summary.steps,
    };
    Convergence { grids: refinements.iter().zip(summaries).map(grid).collect(), quantities, warnings, outcome }
}

impl Convergence {
    /// Each quantity against the cell size, with its error bar at zero.
    pub fn charts(&self) -> Vec<(String, Chart)> {
        let chart = |(name, found): (&String, &Estimate)| {
            let points = self.grids.iter().zip(&found.values).map(|(grid, value)| [grid.lattice.dx, *value]);
            let bar = [-1.0, 0.0, 1.0].map(|side| [0.0, found.extrapolated + side * found.uncertainty]);
            let order =
                found.order.map_or("not monotone".to_owned(), |order| format!("order {}", short(rounded(order, 3))));
            let chart = Chart::new(&format!("{name}: {order}"), "cell size", name).curve(
                "on each grid",
                Mark::LineAndDots,
                points,
            );
            (name.clone(), chart.curve("extrapolated, with its bar", Mark::LineAndDots, bar))
        };
        self.quantities.iter().take(MAX_CHARTS).map(chart).collect()
    }
}

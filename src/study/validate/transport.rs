//! The scalar against exact solutions: how fast its error falls with the spacing, and how well its total is kept.

use super::checks::Expected;
use super::trial::{ByRigour, EndedRun, Trial, largest};
use crate::error::Result;
use crate::grid::Point;
use crate::physics::quantities::SCALAR_TOTAL;
use crate::render::chart::{Chart, Mark};

const GAUSSIAN: &str = include_str!("../../../validation/gaussian.toml");
const ANNULUS: &str = include_str!("../../../validation/annulus.toml");
const CLOSED_BOX: &str = include_str!("../../../validation/closed_box.toml");

/// The root mean square of a run's error in the fluid, on each of several grids.
#[derive(Default)]
struct Errors {
    /// Against the cells along a side.
    points: Vec<[f64; 2]>,
}

impl Errors {
    fn add(&mut self, ended: &mut EndedRun, exact: fn(Point) -> f64) -> Result<()> {
        let fields = ended.run.fields()?;
        let units = ended.run.plan.units;
        let mut squares = Vec::new();
        for ((y, x), value) in fields.scalar.iter().flat_map(|scalar| scalar.indexed_iter()) {
            if !fields.solid[[y, x]] {
                squares.push((value - exact(units.to_case([x as f64 + 0.5, y as f64 + 0.5]))).powi(2));
            }
        }
        let mean = squares.iter().sum::<f64>() / squares.len() as f64;
        self.points.push([fields.solid.ncols() as f64, mean.sqrt()]);
        Ok(())
    }

    /// By least squares, since the error at a curved wall wanders with how the grid cuts it.
    fn order(&self) -> f64 {
        let logs = Vec::from_iter(self.points.iter().map(|point| point.map(f64::ln)));
        let mean_x = logs.iter().map(|[x, _]| x).sum::<f64>() / logs.len() as f64;
        let covariance: f64 = logs.iter().map(|[x, y]| (x - mean_x) * y).sum();
        let variance: f64 = logs.iter().map(|[x, _]| (x - mean_x).powi(2)).sum();
        -covariance / variance
    }
}

/// The lattice velocity is `pace` over the `cells` along a side, so the relaxation times are the same on every grid.
fn run_on_grid(trial: &mut Trial, case: &str, cells: usize, pace: f64, changes: &[(&str, &str)]) -> Result<EndedRun> {
    let square = format!("[{cells}, {cells}]");
    let lattice_velocity = format!("{pace}/{cells}");
    let grid = [("domain.cells", square.as_str()), ("solver.lattice_velocity", &lattice_velocity)];
    trial.run(case, &[&grid, changes].concat())
}

fn error_chart(title: &str) -> Chart {
    Chart::new(title, "cells along a side", "error").logarithmic_x().logarithmic_y()
}

/// At the end of that case, with the spot's periodic images.
fn exact_gaussian([x, y]: Point) -> f64 {
    let first_variance = 0.08f64.powi(2);
    let variance = first_variance + 2.0 * 0.002;
    let along = |distance: f64| -> f64 {
        let images = (-2..=2).map(|period| distance + f64::from(period));
        images.map(|distance| (-distance.powi(2) / (2.0 * variance)).exp()).sum()
    };
    first_variance / variance * along(x - 1.0) * along(y - 0.5)
}

pub fn gaussian(trial: &mut Trial) -> Result<()> {
    let mut errors = Errors::default();
    let mut finest = None;
    for cells in trial.pick(ByRigour { quick: [32, 64, 128], full: [64, 128, 256] }) {
        let mut ended = run_on_grid(trial, GAUSSIAN, cells, 3.2, &[])?;
        errors.add(&mut ended, exact_gaussian)?;
        finest = Some(ended);
    }
    if let Some(finest) = finest {
        trial.check(&finest, "order", errors.order(), Expected::order_from(1.8));
    }
    trial.plot(error_chart("A carried Gaussian").curve("Ninefold", Mark::Dots, errors.points));
    Ok(())
}

fn exact_annulus([x, y]: Point) -> f64 {
    x.hypot(y).ln() + x / (x * x + y * y) / 2.0
}

const ANNULUS_CELLS: ByRigour<&[usize]> =
    ByRigour { quick: &[20, 28, 40, 56, 80], full: &[20, 28, 40, 56, 80, 112, 160] };

/// What the inner circle is given.
struct InnerWall {
    name: &'static str,
    changes: &'static [(&'static str, &'static str)],
    least_order: f64,
}

const INNER_WALLS: [InnerWall; 2] = [
    InnerWall { name: "a held value", changes: &[], least_order: 1.8 },
    InnerWall {
        name: "a flux",
        changes: &[(
            "body.0",
            r#"{ name = "inner", shape = "circle", center = [0, 0], radius = 0.5, scalar_flux = "4*x - 2" }"#,
        )],
        least_order: 0.8,
    },
];

pub fn curved_walls(trial: &mut Trial) -> Result<()> {
    let mut chart = error_chart("Conduction between two circles");
    for InnerWall { name, changes, least_order } in INNER_WALLS {
        let mut errors = Errors::default();
        let mut finest = None;
        for &cells in trial.pick(ANNULUS_CELLS) {
            let mut ended = run_on_grid(trial, ANNULUS, cells, 0.11, changes)?;
            errors.add(&mut ended, exact_annulus)?;
            finest = Some(ended);
        }
        if let Some(finest) = finest {
            trial.check(&finest, &format!("order with {name}"), errors.order(), Expected::order_from(least_order));
        }
        chart = chart.curve(name, Mark::Dots, errors.points);
    }
    trial.plot(chart);
    Ok(())
}

pub fn closed_box(trial: &mut Trial) -> Result<()> {
    let ended = trial.run_in_f64(CLOSED_BOX)?;
    let series = &ended.run.series;
    let totals = series.domain.of(SCALAR_TOTAL);
    let drifts = Vec::from_iter(totals.iter().map(|total| total / totals[0] - 1.0));
    trial.check(&ended, "drift of the total", largest(drifts.iter().copied()), Expected::error_up_to(1e-9));
    let history = series.time().iter().zip(drifts).map(|(time, drift)| [*time, drift]);
    trial.plot(Chart::new("A closed box", "time", "drift of the total").curve("Ninefold", Mark::Line, history));
    Ok(())
}

//! The benchmarks of velocity along lines.

use super::published::{Table, published};
use super::{ToleranceSource, Trial};
use crate::analysis::points::sample;
use crate::error::Result;
use crate::grid::Point;
use crate::render::chart::{Chart, Mark};
use crate::run::Run;

/// One component of the velocity at points in the case's units.
fn velocities(course: &mut Run, axis: usize, points: impl Iterator<Item = Point>) -> Result<Vec<f64>> {
    let points: Vec<Point> = points.map(|point| course.plan.units.to_lattice(point)).collect();
    Ok(sample(course.solver.as_mut(), &course.plan.boundaries, &points)?
        .into_iter()
        .map(|flow| flow.velocity[axis])
        .collect())
}

/// `tables` have u on the vertical centre line and v on the horizontal one, in the columns with `suffix`.
fn cavity(
    trial: &mut Trial,
    reynolds: u32,
    cells: usize,
    tables: [Table; 2],
    suffix: &str,
    tolerance: f64,
) -> Result<()> {
    let changes = [("fluid.reynolds", reynolds.to_string()), ("domain.cells", format!("[{cells}, {cells}]"))];
    let (mut course, _) = trial.run(include_str!("../../../validation/cavity.toml"), &changes)?;
    let mut chart = Chart::new(&format!("Cavity at Re {reynolds}"), "y for u, and x for v", "velocity / lid speed");
    for (axis, table) in tables.into_iter().enumerate() {
        let (component, along) = (["u", "v"][axis], ["y", "x"][axis]);
        let on_line = |at: f64| if axis == 0 { [0.5, at] } else { [at, 0.5] };
        // The ends are the boundary conditions themselves, and NaN marks a known misprint.
        let entries = table.column(along).into_iter().zip(table.column(&format!("{component}{suffix}")));
        let entries: Vec<[f64; 2]> =
            entries.filter(|(at, value)| *at > 0.0 && *at < 1.0 && !value.is_nan()).map(<[f64; 2]>::from).collect();
        let found = velocities(&mut course, axis, entries.iter().map(|entry| on_line(entry[0])))?;
        let worst = found
            .iter()
            .zip(&entries)
            .map(|(found, entry)| (found - entry[1]).abs())
            .reduce(f64::max)
            .unwrap_or(f64::NAN);
        trial.check(&format!("largest error of {component}"), worst, 0.0, [0.0, tolerance], ToleranceSource::Ours);
        let places = (0..cells).map(|cell| (cell as f64 + 0.5) / cells as f64);
        let profile = places.clone().zip(velocities(&mut course, axis, places.map(on_line))?).map(<[f64; 2]>::from);
        chart = chart.curve(&format!("{component}, Ninefold"), Mark::Line, profile).curve(
            &format!("{component}, published"),
            Mark::Dots,
            entries,
        );
    }
    trial.plot(chart);
    Ok(())
}

pub fn ghia(trial: &mut Trial, reynolds: u32, cells: [usize; 2], tolerance: f64) -> Result<()> {
    cavity(
        trial,
        reynolds,
        trial.pick(cells),
        [published!("ghia1982_u"), published!("ghia1982_v")],
        &format!("_re{reynolds}"),
        tolerance,
    )
}

pub fn botella(trial: &mut Trial) -> Result<()> {
    let tables = [published!("botella1998_re1000_u"), published!("botella1998_re1000_v")];
    cavity(trial, 1000, trial.pick([160, 384]), tables, "", trial.pick([0.01, 0.005]))
}

pub fn step(trial: &mut Trial) -> Result<()> {
    let (mut course, _) = trial.run(
        include_str!("../../../validation/step.toml"),
        &[("domain.spacing", trial.pick(["1/48", "1/128"]).into())],
    )?;
    let (fields, dx) = (course.fields()?, course.plan.units.dx);
    let (ny, nx) = fields.ux.dim();
    // The slope at the wall of the parabola through it and the first two cells.
    let shear = |[first, second]: [usize; 2]| -> Vec<[f64; 2]> {
        (0..nx / 2)
            .map(|x| [(x as f64 + 0.5) * dx, (9.0 * fields.ux[[first, x]] - fields.ux[[second, x]]) / (3.0 * dx)])
            .collect()
    };
    let [lower, upper] = [[0, 1], [ny - 1, ny - 2]].map(shear);
    let last_zero = |wall: &[[f64; 2]], rising: bool| {
        let pair = wall.windows(2).rfind(|pair| (pair[0][1] < 0.0) == rising && (pair[1][1] < 0.0) != rising);
        pair.map_or(f64::NAN, |pair| pair[0][0] + dx * pair[0][1] / (pair[0][1] - pair[1][1]))
    };
    let (table, mut marks) = (published!("gartling1990_lengths"), Vec::new());
    for (name, found) in [
        ("lower_reattach", last_zero(&lower, true)),
        ("upper_separate", last_zero(&upper, false)),
        ("upper_reattach", last_zero(&upper, true)),
    ] {
        trial.check_near(name, found, &table.column(name), trial.pick([0.06, 0.03]));
        marks.extend(table.column(name).into_iter().map(|x| [x, 0.0]));
    }
    let chart = Chart::new("Backward-facing step at Re 800", "x", "shear rate at the wall").y_range([-10.0, 15.0]);
    trial.plot(chart.curve("lower wall", Mark::Line, lower).curve("upper wall", Mark::Line, upper).curve(
        "Gartling's zeros",
        Mark::Dots,
        marks,
    ));
    Ok(())
}

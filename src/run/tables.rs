//! What is written once, at the end: lines, surfaces and the mean.

use super::flow_run::Run;
use crate::analysis::points::values_at;
use crate::analysis::surfaces::{SurfacePoint, surfaces};
use crate::case::Plan;
use crate::error::Result;
use crate::geometry::shape::distance;
use crate::grid::Point;
use crate::output::{Cell, FieldsDescription, FieldsWriter, Folder, write_csv};
use crate::physics::quantities::SurfaceStress;
use crate::solver::transfer_bands;
use crate::text::rounded;

/// Points were moved by up to 2^-25 of a cell to lie exactly on the grid. This many digits hide that.
const POSITION_DIGITS: usize = 9;

pub fn write_lines(folder: &Folder, run: &mut Run) -> Result<()> {
    let plan = &run.plan;
    let quantities = &plan.physics.quantities.fields;
    let mut header = vec!["x", "y"];
    header.extend(quantities.iter().map(|quantity| quantity.name));
    header.push("distance");

    // All lines are sampled at once, so that the fields leave the solver only once.
    let points: Vec<Point> = plan.outputs.lines.iter().flat_map(|line| line.points()).collect();
    let samples = values_at(run.solver.as_mut(), &plan.boundaries, quantities, &points)?;
    let mut indices = 0..points.len();
    for line in &plan.outputs.lines {
        let rows = line.points().zip(&mut indices).map(|(point, index)| {
            let mut row = plan.units.to_case(point).map(|at| rounded(at, POSITION_DIGITS)).to_vec();
            row.extend(quantities.iter().map(|quantity| samples.value(*quantity, index)));
            row.push(rounded(distance(line.ends[0], point) * plan.units.dx, POSITION_DIGITS));
            row.into_iter().map(Cell::Number)
        });
        write_csv(&folder.line_file(&line.name), &header, rows)?;
    }
    Ok(())
}

fn surface_row(point: &SurfacePoint, plan: &Plan) -> Vec<f64> {
    let dynamic_pressure = plan.unit_force() / plan.scales.length;
    let stress = SurfaceStress {
        pressure: point.pressure,
        shear: point.shear,
        dynamic_pressure,
        scalar: point.scalar,
        unit_flux: plan.scalar.as_ref().and_then(|scalar| scalar.unit_flux()),
    };
    let mut row = [point.at, point.normal].concat();
    for quantity in &plan.physics.quantities.surfaces {
        row.push((quantity.value)(&stress).unwrap_or(f64::NAN));
    }
    row
}

pub fn write_surfaces(folder: &Folder, run: &mut Run) -> Result<()> {
    let plan = &run.plan;
    if !plan.outputs.surface {
        return Ok(());
    }
    let mut header = vec!["x", "y", "nx", "ny"];
    header.extend(plan.physics.quantities.surfaces.iter().map(|quantity| quantity.name));
    let mut points = surfaces(run.solver.as_mut(), &plan.boundaries, plan.units, plan.physics.flow(), run.step)?;
    points.sort_by_key(|point| point.body);
    for of_body in points.chunk_by(|a, b| a.body == b.body) {
        let name = &plan.boundaries.bodies[of_body[0].body];
        let rows = of_body.iter().map(|point| surface_row(point, plan).into_iter().map(Cell::Number));
        write_csv(&folder.surface_file(name), &header, rows)?;
    }
    Ok(())
}

/// Writes nothing if no moment has gone into the mean.
pub fn write_mean(folder: &Folder, description: FieldsDescription, run: &mut Run) -> Result<()> {
    let Some(mean) = run.mean.as_ref().filter(|mean| mean.count > 0) else { return Ok(()) };
    let grid = description.grid;
    let mut writer = FieldsWriter::open(&folder.file("mean.h5"), description, 1, 0)?;
    for rows in transfer_bands(grid.nx, 0..grid.ny) {
        let band = mean.fields(run.solver.as_mut(), rows.clone())?;
        writer.write_band(rows.start, &band)?;
    }
    writer.commit(run.step)
}

//! What is written once, at the end: lines, surfaces and the mean.

use super::course::Run;
use crate::analysis::points::{sample, surfaces};
use crate::error::Result;
use crate::geometry::shape::distance;
use crate::grid::Point;
use crate::output::{Cell, Description, FieldsWriter, Folder, write_csv};
use crate::solver::transfer_bands;
use crate::text::rounded;

pub fn write_lines(folder: &Folder, course: &mut Run) -> Result<()> {
    let (plan, units) = (&course.plan, course.plan.units);
    let points: Vec<Point> = plan.outputs.lines.iter().flat_map(|line| line.points()).collect();
    let mut samples = sample(course.solver.as_mut(), &plan.boundaries, &points)?.into_iter();
    for line in &plan.outputs.lines {
        let rows = line.points().zip(&mut samples).map(|(point, flow)| {
            // Points were moved by up to 2^-25 of a cell to lie exactly on the grid.
            let [x, y] = units.to_case(point).map(|at| rounded(at, 9));
            [
                x,
                y,
                flow.velocity[0],
                flow.velocity[1],
                flow.pressure,
                rounded(distance(line.ends[0], point) * units.dx, 9),
            ]
            .map(Cell::Number)
        });
        write_csv(&folder.table("lines", &line.name), &["x", "y", "ux", "uy", "pressure", "distance"], rows)?;
    }
    Ok(())
}

pub fn write_surfaces(folder: &Folder, course: &mut Run) -> Result<()> {
    let plan = &course.plan;
    if !plan.outputs.surface {
        return Ok(());
    }
    let mut points = surfaces(course.solver.as_mut(), &plan.boundaries, plan.units, plan.physics.flow())?;
    points.sort_by_key(|point| point.body);
    let dynamic = plan.unit_force() / plan.scales.length;
    for body in points.chunk_by(|a, b| a.body == b.body) {
        let rows = body.iter().map(|p| {
            [p.at[0], p.at[1], p.normal[0], p.normal[1], p.pressure, p.shear, p.pressure / dynamic, p.shear / dynamic]
                .map(Cell::Number)
        });
        write_csv(
            &folder.table("surfaces", &plan.boundaries.bodies[body[0].body]),
            &["x", "y", "nx", "ny", "pressure", "shear", "cp", "cf"],
            rows,
        )?;
    }
    Ok(())
}

pub fn write_mean(folder: &Folder, description: Description, course: &mut Run) -> Result<()> {
    let Some(mean) = course.mean.as_ref().filter(|mean| mean.count > 0) else { return Ok(()) };
    let grid = description.grid;
    let mut writer = FieldsWriter::open(&folder.file("mean.h5"), description, 1, 0)?;
    for rows in transfer_bands(grid.nx, 0..grid.ny) {
        let mut band = course.solver.fields(rows.clone())?;
        mean.fill(rows.clone(), &mut band);
        writer.write_band(rows.start, &band)?;
    }
    writer.commit(course.step)
}
